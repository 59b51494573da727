<!-- Lines of a file, with those that an edit adds or removes marked. -->
<script lang="ts">
  import type { Span } from "../api/generated";
  import Raw from "./Raw.svelte";

  const { lines }: { lines: Span[] } = $props();

  const SIGNS = { same: "", added: "+", removed: "−" };
  const TONES = { same: undefined, added: "good", removed: "bad" };
</script>

<div class="lines mono">
  {#each lines as { kind, text }, index (index)}
    <div class="line" data-tone={TONES[kind]}>
      <span>{SIGNS[kind]}</span>
      <Raw text={text.replace(/\r?\n$/, "")} />
    </div>
  {/each}
</div>

<style>
  .lines {
    padding-inline: 0;
  }

  .line {
    display: grid;
    grid-template-columns: 16px minmax(0, 1fr);
    min-height: 1.45em;
    padding: 0 14px;
  }

  .line[data-tone] {
    background: var(--tone-soft);
    color: var(--tone);
  }
</style>
