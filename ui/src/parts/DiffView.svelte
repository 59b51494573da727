<!-- What changed in a definition: prose word by word, the rest as tables. -->
<script lang="ts">
  import type { Diff } from "../api/generated";
  import DiffTable from "./DiffTable.svelte";
  import Quote from "./Quote.svelte";
  import Raw from "./Raw.svelte";

  const { diff }: { diff: Diff } = $props();

  const LAUNCH = "launch line";
</script>

<div class="stack diff">
  {#each diff.prose as prose, index (index)}
    <Quote
      label={prose.label === LAUNCH ? "how it starts" : prose.label}
      own={prose.label !== LAUNCH}
    >
      {#each prose.spans as { kind, text }, index (index)}
        {#if kind === "added"}
          <ins data-tone="good"><span class="unseen">added:</span><Raw {text} /></ins>
        {:else if kind === "removed"}
          <del data-tone="bad"><span class="unseen">removed:</span><Raw {text} /></del>
        {:else}
          <Raw {text} />
        {/if}
      {/each}
    </Quote>
  {/each}
  <DiffTable title="Detail it takes" rows={diff.parameters} />
  <DiffTable title="What it says of itself" rows={diff.annotations} />
  <DiffTable title="Other" rows={diff.other} />
</div>

<style>
  .diff {
    gap: var(--gap-3);
  }

  ins,
  del {
    position: relative;
    margin-inline: 2px;
    border-radius: 3px;
    background: var(--tone-soft);
    color: var(--tone);
  }

  /* Added text differs from the rest by more than its colour. */
  ins {
    font-weight: 560;
    text-decoration: none;
  }
</style>
