<!-- Which AI apps have a server that was added here, and the buttons that change that. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import type { HostView, ServerView } from "../../api/generated";
  import { Loaded } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Note from "../../parts/Note.svelte";
  import { serversOf, type Target } from "../hosts/edit.svelte";

  interface Props {
    server: ServerView;
    /** Shows nothing once some app has it. */
    reminds?: boolean;
    onchoose: (target: Target) => unknown;
  }

  const { server, reminds = false, onchoose }: Props = $props();

  const hosts = new Loaded(() => (void server, ask("get_hosts", { origin: null })));
  const found = $derived(hosts.value?.filter((host) => host.found) ?? []);
  const has = (host: HostView): boolean =>
    serversOf(host).some(
      ({ protection: it }) =>
        it.state === "protected" && it.profile === server.profile && it.server === server.name,
    );
</script>

{#snippet buttons()}
  <div class="row wrap">
    {#each found as host (host.host)}
      {const action = $derived(has(host) ? "take_out" : "add")}
      <Button onclick={() => onchoose({ action, host: host.host, server })}>
        {action === "add" ? "Add to" : "Take out of"}
        {host.name}…
      </Button>
    {/each}
  </div>
{/snippet}

{#if !reminds}
  {#if found.length > 0}
    <div class="stack">
      <h2>Your AI apps</h2>
      {@render buttons()}
    </div>
  {/if}
{:else if hosts.value && !found.some(has) && server.hosts.every((name) => name === "Askfirst")}
  <Note tone="accent">
    {found.length > 0
      ? "One step is left: no AI app has this server yet."
      : "No AI app was found to add it to. The Connection tab has its settings, to paste into one."}
  </Note>
  {@render buttons()}
{/if}
