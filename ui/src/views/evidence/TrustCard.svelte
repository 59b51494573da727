<!-- The evidence on one server, and what can be done about it. -->
<script lang="ts">
  import { ask, saveCard } from "../../api/calls";
  import type { ServerView } from "../../api/generated";
  import { Loaded, Task } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Note from "../../parts/Note.svelte";
  import Raw from "../../parts/Raw.svelte";
  import CardNotes from "./CardNotes.svelte";
  import CardView from "./CardView.svelte";
  import CheckView from "./CheckView.svelte";
  import Pin from "./Pin.svelte";
  import Remedy from "./Remedy.svelte";

  const { server }: { server: ServerView } = $props();

  const key = $derived({ profile: server.profile, server: server.name, origin: null });
  const cards = new Loaded(() => ask("get_cards", key));
  const saving = new Task();
  let saved = $state<string>();

  const save = async (): Promise<string> => (saved = await saveCard(server.profile, server.name));
</script>

<Awaited data={cards}>
  {#snippet children([card])}
    {#if card}
      {#if card.pinned === false}<Pin {card} />{/if}
      <CardView {card} />
      <CheckView {card} />
      <CardNotes {card} />
      <section class="stack">
        <h2 class="caption">To roll back</h2>
        <ol class="card">
          {#each card.rollback as remedy, index (index)}<li><Remedy {remedy} /></li>{/each}
        </ol>
      </section>
      {#if saving.error}<Note tone="bad" alert><Raw text={saving.error} /></Note>{/if}
      <div class="row">
        <Button busy={saving.busy} onclick={() => saving.run(save)}>Save as Markdown</Button>
        <p class="hint grow" role="status">
          {#if saved}Saved as <Raw text={saved} />{/if}
        </p>
      </div>
    {/if}
  {/snippet}
</Awaited>

<style>
  ol {
    padding: 0;
    list-style: decimal inside;
  }
</style>
