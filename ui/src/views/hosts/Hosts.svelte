<!-- What is protected and what is not, with a switch for each host. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import type { HostView, Overview } from "../../api/generated";
  import { Loaded } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Empty from "../../parts/Empty.svelte";
  import Raw from "../../parts/Raw.svelte";
  import Setting from "../../parts/Setting.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { count, list } from "../../window/text";
  import { stay } from "../place.svelte";
  import { serversOf, type Target } from "./edit.svelte";
  import HostFiles from "./HostFiles.svelte";
  import HostsDialog from "./HostsDialog.svelte";

  const { overview }: { overview: Overview } = $props();

  const hosts = new Loaded(() => (void overview, ask("get_hosts", { origin: null })));
  let target = $state.raw<Target>();

  function summary(host: HostView): string {
    const [all, covered] = [serversOf(host).length, serversOf(host, "protected").length];
    return all === 0 ? "No servers found." : `${covered} of ${count(all, "server")} protected`;
  }
</script>

<Sheet
  icon="shield"
  title="Hosts"
  subtitle="The apps that use your servers. You see each change to their files first."
  onescape={stay}
>
  <Awaited data={hosts}>
    {#snippet children(all)}
      {const absent = $derived(all.filter((host) => !host.found).map((host) => host.name))}
      {#each all.filter((host) => host.found) as host (host.host)}
        {const covered = $derived(serversOf(host, "protected").length)}
        {const bare = $derived(serversOf(host, "unprotected").length)}
        <article class="card" aria-label={host.name}>
          <Setting
            label={host.name}
            help={summary(host)}
            on={covered > 0 && bare === 0}
            onchange={(on) => (target = { action: on ? "protect" : "unprotect", host: host.host })}
          />
          <HostFiles {host} />
          {#each host.out_of_reach as text, index (index)}<p class="hint"><Raw {text} /></p>{/each}
          {#if covered > 0}
            <details>
              <summary class="caption">Restarting it, and turning off its own prompts</summary>
              <p class="hint"><Raw text="{host.restart} {host.own_prompts}" /></p>
              <Button
                look="quiet"
                onclick={() => (target = { action: "unprotect", host: host.host })}
              >
                Unprotect {host.name}…
              </Button>
            </details>
          {/if}
        </article>
      {:else}
        <Empty
          icon="shield"
          title="No host found"
          text="Install one and give it a server. It will then appear here."
        />
      {/each}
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

{#if target}<HostsDialog {overview} {target} onclose={() => (target = undefined)} />{/if}
