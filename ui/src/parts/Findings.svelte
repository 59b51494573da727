<!-- Why a text is flagged, with the words that did it highlighted. -->
<script lang="ts">
  import type { Finding } from "../api/generated";
  import Note from "./Note.svelte";
  import Quote from "./Quote.svelte";
  import Raw from "./Raw.svelte";

  const { title, findings }: { title: string; findings: Finding[] } = $props();
</script>

{#if findings.length > 0}
  <section class="stack" aria-label={title}>
    {#each findings as { reason, place, before, found, after }, index (index)}
      <Note tone="bad"><strong>{title}.</strong> {reason}</Note>
      <Quote label={place}>
        <Raw text={before} /><mark class="found"><Raw text={found} /></mark><Raw text={after} />
      </Quote>
    {/each}
  </section>
{/if}

<style>
  .found {
    border-bottom: 2px solid var(--bad);
    background: var(--bad-soft);
    color: inherit;
    font-weight: 600;
  }
</style>
