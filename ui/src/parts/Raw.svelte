<!-- Text from a server or a model: inert, with its hidden characters spelt out and marked. -->
<script lang="ts">
  import { count, pieces } from "../window/text";
  import Button from "./Button.svelte";

  const { text }: { text: string } = $props();

  // Laying out megabytes at once would freeze the window, and its Deny button with it.
  let most = $state(50_000);
  const left = $derived(text.length - most);
</script>

<span class="raw">
  {#each pieces(text.slice(0, most)) as piece, index (index)}{#if piece.hidden}<mark
        title="Hidden characters"
      >
        {piece.text}
      </mark>{:else}{piece.text}{/if}{/each}
</span>{#if left > 0}<Button look="quiet" onclick={() => (most *= 4)}>
    Show more ({count(left, "character")} left)
  </Button>{/if}

<style>
  .raw {
    direction: ltr;
    unicode-bidi: isolate;
    white-space: pre-wrap;
    font-variant-ligatures: none;
    cursor: text;
    -webkit-user-select: text;
    user-select: text;
  }

  mark {
    padding: 0 2px;
    border: 1px dashed var(--bad);
    border-radius: 4px;
    background: var(--bad-soft);
    color: var(--bad);
    font: 0.82em var(--mono);
  }
</style>
