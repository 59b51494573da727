<!-- What is protected and what is not, with a switch for each host. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import type { HostView, Overview } from "../../api/generated";
  import { Loaded } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Details from "../../parts/Details.svelte";
  import Empty from "../../parts/Empty.svelte";
  import Message from "../../parts/Message.svelte";
  import Problem from "../../parts/Problem.svelte";
  import Setting from "../../parts/Setting.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { count, list } from "../../window/text";
  import { stay } from "../place.svelte";
  import { coveredOf, serversOf, type Target } from "./edit.svelte";
  import HostFiles from "./HostFiles.svelte";
  import HostsDialog from "./HostsDialog.svelte";
  import SparedProjects from "./SparedProjects.svelte";

  const { overview }: { overview: Overview } = $props();

  const hosts = new Loaded(() => (void overview, ask("get_hosts", { origin: null })));
  let target = $state.raw<Target>();

  function protect({ host }: HostView, moveKeys: boolean): void {
    target = { action: "protect", host, moveKeys };
  }

  function summary(host: HostView): string {
    const all = serversOf(host).length - serversOf(host, "off").length;
    const covered = coveredOf(host).length;
    const isUnread = host.files.some((file) => file.error);
    if (all === 0 && !isUnread && host.gaps.length > 0) return "None of its servers is in reach.";
    if (all === 0) return isUnread ? "Its settings cannot be read." : "It has no servers yet.";
    return `${covered} of ${count(all, "server")} protected${isUnread ? ", and some settings cannot be read" : ""}`;
  }
</script>

<Sheet
  icon="shield"
  title="AI apps"
  subtitle="The apps that use your servers. You see each change to their settings first."
  onescape={stay}
>
  <Awaited data={hosts}>
    {#snippet children(all)}
      {const absent = $derived(all.filter((host) => !host.found).map((host) => host.name))}
      {#each all.filter((host) => host.found) as host (host.host)}
        {const covered = $derived(coveredOf(host).length)}
        {const hasHook = $derived(
          !!host.hook && !["missing", "unreadable"].includes(host.hook.state),
        )}
        {const isOn = $derived(covered > 0 || hasHook)}
        {const bare = $derived(serversOf(host, "unprotected").length)}
        <article class="card" aria-label={host.name}>
          <Setting
            label={host.name}
            help={summary(host)}
            on={isOn}
            onchange={(on) => (target = { action: on ? "protect" : "unprotect", host: host.host })}
          />
          {#if isOn && bare > 0}
            <div>
              <Problem
                tone="warn"
                text="{count(bare, 'server')} can still run tools without asking you."
                fix={{ label: "Protect the rest…", run: () => protect(host, false) }}
              />
            </div>
          {/if}
          {#if serversOf(host, "hooked").some(({ protection: it }) => "reason" in it && !it.reason)}
            <div class="row">
              <p class="hint grow">
                A server that is protected itself is also checked for changes.
              </p>
              <Button look="quiet" onclick={() => protect(host, false)}>Protect fully…</Button>
            </div>
          {/if}
          <HostFiles
            {host}
            onprotect={(moveKeys) => protect(host, moveKeys)}
            onunprotect={(server) => (target = { action: "unprotect", host: host.host, server })}
          />
          {#if covered > 0}
            <Details label="If it asks you too">
              <p class="hint"><Message text={host.own_prompts} /></p>
            </Details>
          {/if}
        </article>
      {:else}
        <Empty
          icon="shield"
          title="No AI app found"
          text="Install one and give it a server. It will then appear here."
        />
      {/each}
      <SparedProjects hosts={all} />
      {#if absent.length > 0}<p class="hint">Not on this computer: {list(absent)}.</p>{/if}
    {/snippet}
  </Awaited>

  {#snippet actions()}
    <div class="row">
      <Button onclick={() => (target = { action: "protect", host: null })}>
        Protect everything…
      </Button>
      <span class="grow"></span>
      <Button look="danger" onclick={() => (target = { action: "unprotect", host: null })}>
        Unprotect everything…
      </Button>
    </div>
  {/snippet}
</Sheet>

{#if target}
  {const isFirst = $derived(
    target.action === "protect" && !hosts.value?.some((host) => coveredOf(host).length > 0),
  )}
  <HostsDialog {overview} target={{ ...target, isFirst }} onclose={() => (target = undefined)} />
{/if}
