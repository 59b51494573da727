<!-- The main window: the welcome, or the sidebar and the view that it has chosen. -->
<script lang="ts">
  import { ask, close } from "../api/calls";
  import { Loaded } from "../api/state.svelte";
  import Unavailable from "../parts/Unavailable.svelte";
  import { guard } from "../window/guard.svelte";
  import Activity from "./activity/Activity.svelte";
  import Approvals from "./approvals/Approvals.svelte";
  import Confirm from "./Confirm.svelte";
  import { pending } from "./confirm.svelte";
  import Hosts from "./hosts/Hosts.svelte";
  import Welcome from "./hosts/Welcome.svelte";
  import { go, place, type View, VIEWS } from "./place.svelte";
  import Servers from "./servers/Servers.svelte";
  import Settings from "./settings/Settings.svelte";
  import Sidebar from "./Sidebar.svelte";
  import Today from "./today/Today.svelte";
  import Waiting from "./Waiting.svelte";

  const { changes, hostsWanted }: { changes: number; hostsWanted: number } = $props();

  const loaded = new Loaded(() => (void changes, ask("get_overview", {})));
  const welcome = new Loaded(() => ask("get_welcome", {}));
  let welcomed = $state(false);
  guard.show([]);

  const wanted = $derived(hostsWanted);
  $effect(() => {
    if (wanted === 0) return;
    welcomed = true;
    go({ view: "hosts" });
  });

  function shortcut(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    const view = (Object.keys(VIEWS) as View[])[Number(event.key) - 1];
    if (view) go({ view });
    else if (event.key === "w") void close();
  }
</script>

<svelte:window onkeydown={shortcut} />

{#if loaded.error ?? welcome.error}
  <Unavailable cause={loaded.error ?? welcome.error ?? ""} />
{:else if loaded.value && welcome.value !== undefined}
  {const overview = $derived(loaded.value)}
  {#if welcome.value && !welcomed}
    <Welcome {overview} ondone={() => (welcomed = true)} />
  {:else}
    <div class="window">
      <Sidebar {overview} />
      {#if place.now.view === "today"}
        <Today {overview} />
      {:else if place.now.view === "waiting"}
        <Waiting {overview} />
      {:else if place.now.view === "servers"}
        <Servers {overview} />
      {:else if place.now.view === "approvals"}
        <Approvals {overview} />
      {:else if place.now.view === "activity"}
        <Activity {overview} />
      {:else if place.now.view === "hosts"}
        <Hosts {overview} />
      {:else}
        <Settings {overview} />
      {/if}
    </div>
  {/if}
{/if}

{#if pending.confirmation}
  {#key pending.confirmation}<Confirm confirmation={pending.confirmation} />{/key}
{/if}

<style>
  .window {
    display: grid;
    grid-template: minmax(0, 1fr) / 192px minmax(0, 1fr);
    height: 100%;
  }
</style>
