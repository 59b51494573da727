<!-- The rows of a host's card: each of its servers, with whether it is protected. -->
<script lang="ts">
  import type { HostView } from "../../api/generated";
  import Chip from "../../parts/Chip.svelte";
  import Note from "../../parts/Note.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { list } from "../../window/text";

  const { host }: { host: HostView } = $props();

  const STATES = {
    protected: { words: "protected", tone: "good" },
    unprotected: { words: "not protected", tone: "warn" },
    uncoverable: { words: "cannot be covered", tone: "plain" },
  } as const;
</script>

{#each host.files as { error, warnings, servers }, index (index)}
  {#if error}<div><Note tone="bad"><Raw text={error} /></Note></div>{/if}
  {#each warnings as text, index (index)}<div><Note tone="warn"><Raw {text} /></Note></div>{/each}
  {#each servers as { name, project, protection, plain_keys, problem }, index (index)}
    <div class="stack tight">
      <div class="row">
        <span class="mono"><Raw text={name} /></span>
        <span class="hint grow">
          {#if project}in <Raw text={project} />{/if}
          {#if protection.state === "uncoverable"}<Raw text={protection.reason} />{/if}
          {#if plain_keys.length > 0}holds <Raw text={list(plain_keys)} /> in plain text{/if}
        </span>
        <Chip tone={STATES[protection.state].tone}>{STATES[protection.state].words}</Chip>
      </div>
      {#if problem}<Note tone="bad"><Raw text={problem} /></Note>{/if}
    </div>
  {/each}
{/each}
