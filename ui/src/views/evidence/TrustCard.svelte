<!-- The evidence on one server, and what can be done about it. -->
<script lang="ts">
  import { ask, saveCard } from "../../api/calls";
  import type { Fix, ServerView } from "../../api/generated";
  import { Loaded, Task } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Problem from "../../parts/Problem.svelte";
  import Raw from "../../parts/Raw.svelte";
  import CardNotes from "./CardNotes.svelte";
  import CardView from "./CardView.svelte";
  import CheckView from "./CheckView.svelte";
  import FixButton from "./FixButton.svelte";
  import Pin from "./Pin.svelte";

  const { server, onfix }: { server: ServerView; onfix: (fix: Fix) => unknown } = $props();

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
      <CardView {card} {onfix} />
      <CheckView {card} />
      <CardNotes {card} />
      <section class="stack">
        <h2 class="caption">If you stop trusting it</h2>
        <ol class="card">
          {#each card.rollback as { text, button }, index (index)}
            <li class="row">
              <span class="muted">{index + 1}.</span>
              <span class="grow"><Raw {text} /></span>
              {#if button}<FixButton fix={button} {onfix} />{/if}
            </li>
          {/each}
        </ol>
      </section>
      {#if saving.error}<Problem alert text={saving.error} />{/if}
      <div class="row">
        <Button busy={saving.busy} onclick={() => saving.run(save)}>Save this page</Button>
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
    list-style: none;
  }
</style>
