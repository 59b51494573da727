<!-- Fixes an open launch line to the version in use, or to another. -->
<script lang="ts">
  import { untrack } from "svelte";

  import { ask } from "../../api/calls";
  import type { Card, Pinned } from "../../api/generated";
  import Button from "../../parts/Button.svelte";
  import Field from "../../parts/Field.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { confirm } from "../confirm.svelte";

  const { card }: { card: Card } = $props();

  let typed = $state(untrack(() => card.pin ?? ""));
  let pinned = $state.raw<Pinned>();

  function pin(): void {
    const version = typed.trim();
    const request = { profile: card.profile, server: card.name, version, origin: null };
    confirm({
      id: "pin_server",
      title: `Pin ${card.name} to ${version}?`,
      warnings: ["It will run only this version, and get no fixes until you change that."],
      notes: card.defined
        ? []
        : ["An AI app starts it, so you will be shown what to change there."],
      action: "Pin",
      run: async () => (pinned = await ask("pin_server", request)),
    });
  }
</script>

<div class="card">
  <div class="row">
    <p class="grow" role="status">
      {#if pinned && !pinned.applied}
        In your AI app's settings, replace <span class="mono"><Raw text={pinned.from} /></span>
        with <span class="mono"><Raw text={pinned.to} /></span>, and restart the app.
      {:else if card.pin}
        It runs version <Raw text={card.pin} /> now, and may run another at its next start.
      {:else}
        It may run another version at each start. The one in use was not found on this computer.
      {/if}
    </p>
    <div><Field bare label="Version" placeholder="Version" bind:value={typed} /></div>
    <Button disabled={!typed.trim()} onclick={pin}>Pin…</Button>
  </div>
</div>
