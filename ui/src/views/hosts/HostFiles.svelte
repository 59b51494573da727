<!-- The rows of a host's card: each of its servers, with whether it is protected, and what cannot be. -->
<script lang="ts">
  import type { HostView } from "../../api/generated";
  import Button from "../../parts/Button.svelte";
  import Chip from "../../parts/Chip.svelte";
  import Message from "../../parts/Message.svelte";
  import Problem from "../../parts/Problem.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { baseName, count } from "../../window/text";

  interface Props {
    host: HostView;
    onprotect?: (moveKeys: boolean) => unknown;
    onunprotect?: (server: { profile: string; name: string }) => unknown;
  }

  const { host, onprotect, onunprotect }: Props = $props();

  const STATES = {
    protected: { words: "protected", tone: "good" },
    hooked: { words: "protected by hook", tone: "good" },
    off: { words: "switched off", tone: "plain" },
    unprotected: { words: "not protected", tone: "warn" },
    uncoverable: { words: "cannot be protected", tone: "plain" },
  } as const;
</script>

{#each host.files as { error, warnings, servers }, index (index)}
  {#if error}<div><Problem text={error} /></div>{/if}
  {#each warnings as text, index (index)}<div><Problem tone="warn" {text} /></div>{/each}
  {#each servers as { name, project, source, remote, protection, plain_keys, problem, stranded }, index (index)}
    <div class="stack tight">
      <div class="row">
        <Raw text={name} />
        <div class="hint grow">
          {#if project}<span title={project}>in <Raw text={baseName(project)} /></span>{/if}
          {#if source}from <Raw text={source} />{/if}
          {#if "reason" in protection && protection.reason}
            <div><Message text={protection.reason} /></div>
          {/if}
          {#if plain_keys.length > 0}
            has {count(plain_keys.length, "key")} that other programs can read
          {/if}
        </div>
        {#if onprotect && plain_keys.length > 0 && protection.state === "protected"}
          <Button look="quiet" onclick={() => onprotect(true)}>Lock away…</Button>
        {/if}
        {#if onunprotect && remote && protection.state === "protected"}
          {const server = $derived({ profile: protection.profile, name: protection.server })}
          <Button look="quiet" onclick={() => onunprotect(server)}>Unprotect…</Button>
        {/if}
        <Chip tone={STATES[protection.state].tone}>{STATES[protection.state].words}</Chip>
      </div>
      {#if problem}
        {const fix = $derived({ label: "Protect again…", run: () => onprotect?.(false) })}
        <Problem text={problem} fix={onprotect && stranded ? fix : undefined} />
      {/if}
    </div>
  {/each}
{/each}
{#if host.hook?.state === "on"}
  <p class="hint">
    The hook also asks for tools that are not listed here. It cannot see a tool change.
  </p>
{:else if host.hook?.state === "missing" && onprotect}
  <div class="row">
    <p class="hint grow">The hook is not installed. It asks for tools that have no entry here.</p>
    <Button look="quiet" onclick={() => onprotect(false)}>Install the hook…</Button>
  </div>
{/if}
{#each host.hook?.problems ?? [] as text, index (index)}
  {const fix = $derived({ label: "Protect again…", run: () => onprotect?.(false) })}
  <div>
    <Problem
      tone="warn"
      {text}
      fix={onprotect && host.hook?.state === "damaged" ? fix : undefined}
    />
  </div>
{/each}
{#if host.out_of_reach.length > 0}
  <p class="hint"><Raw text={host.out_of_reach.join(" ")} /></p>
{/if}
