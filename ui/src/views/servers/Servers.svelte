<!-- Chooses among the pages of the Servers view. -->
<script lang="ts">
  import type { Overview } from "../../api/generated";
  import Catalog from "../evidence/Catalog.svelte";
  import { place } from "../place.svelte";
  import Import from "./Import.svelte";
  import Picker from "./Picker.svelte";
  import Server from "./Server.svelte";
  import ServerForm from "./ServerForm.svelte";
  import ServerList from "./ServerList.svelte";

  const { overview }: { overview: Overview } = $props();
  const now = $derived(place.now);
  const server = $derived(
    overview.servers.find(
      (it) => now.page === "server" && it.profile === now.profile && it.name === now.server,
    ),
  );
</script>

{#key now}
  {#if now.page === "add" || now.page === "edit"}
    <ServerForm profiles={overview.profiles} editing={now.page === "edit"} start={now} />
  {:else if now.page === "import"}
    <Import profiles={overview.profiles} />
  {:else if now.page === "catalog"}
    <Catalog profiles={overview.profiles} />
  {:else if now.page === "pick"}
    <Picker profile={now.profile} server={now.server} folder={now.folder} typed={now.typed} />
  {:else if server}
    <Server {overview} {server} />
  {:else}
    <ServerList {overview} />
  {/if}
{/key}
