<!-- The evidence on one server, and what can be done about it. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import type { Pinned, ServerView } from "../../api/generated";
  import { Loaded } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { confirm } from "../confirm.svelte";
  import CardNotes from "./CardNotes.svelte";
  import CardView from "./CardView.svelte";
  import CheckView from "./CheckView.svelte";
  import Remedy from "./Remedy.svelte";

  const { server }: { server: ServerView } = $props();

  const key = $derived({ profile: server.profile, server: server.name, origin: null });
  const cards = new Loaded(() => ask("get_cards", key));
  let pinned = $state.raw<Pinned>();

  function pin(version: string, defined: boolean): void {
    const request = { ...key, version };
    confirm({
      id: "pin_server",
      title: `Pin ${server.name} to ${version}?`,
      warnings: ["It will run only this version, and get no fixes until you change that."],
      notes: defined ? [] : ["Its host starts it, so you will be shown what to change there."],
      action: "Pin",
      run: async () => (pinned = await ask("pin_server", request)),
    });
  }
</script>

<Awaited data={cards}>
  {#snippet children([card])}
    {#if card}
      {#if card.pin}
        {const version = $derived(card.pin)}
        <div class="card">
          <div class="row">
            <p class="grow" role="status">
              {#if pinned && !pinned.applied}
                In your host's config, replace <span class="mono"><Raw text={pinned.from} /></span>
                with <span class="mono"><Raw text={pinned.to} /></span>, and restart the host.
              {:else}
                It runs version <Raw text={version} /> now, and may run another at its next start.
              {/if}
            </p>
            <Button onclick={() => pin(version, card.defined)}>Pin this version…</Button>
          </div>
        </div>
      {/if}
      <CardView {card} />
      <CheckView {card} />
      <CardNotes {card} />
      <section class="stack">
        <h2 class="caption">To roll back</h2>
        <ol class="card">
          {#each card.rollback as remedy, index (index)}<li><Remedy {remedy} /></li>{/each}
        </ol>
      </section>
    {/if}
  {/snippet}
</Awaited>

<style>
  ol {
    padding: 0;
    list-style: decimal inside;
  }
</style>
