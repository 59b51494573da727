<!-- A trust card: the facts, then the ten lines of review. -->
<script lang="ts">
  import type { Card, Status } from "../../api/generated";
  import Chip from "../../parts/Chip.svelte";
  import Raw from "../../parts/Raw.svelte";
  import type { Tone } from "../../style/tones";
  import Remedy from "./Remedy.svelte";

  const { card }: { card: Card } = $props();

  const STATUSES: Record<Status, [string, Tone]> = {
    pass: ["Pass", "good"],
    gap: ["Gap", "warn"],
    unknown: ["Unknown", "plain"],
  };
</script>

<section class="stack">
  <h2 class="caption">What it is and does</h2>
  <dl class="card">
    {#each card.facts as { label, lines } (label)}
      <div class="line">
        <dt class="muted">{label}</dt>
        <dd>
          {#each lines as text, index (index)}<p><Raw {text} /></p>{/each}
        </dd>
      </div>
    {/each}
  </dl>
</section>

<section class="stack">
  <h2 class="caption">Review</h2>
  <dl class="card">
    {#each card.review as { topic, status, finding, fix } (topic)}
      {const [word, tone] = $derived(STATUSES[status])}
      <div class="line judged">
        <dt class="muted">{topic}</dt>
        <dd>
          <p><Raw text={finding} /></p>
          {#if fix}<p class="muted"><Remedy remedy={fix} /></p>{/if}
        </dd>
        <dd><Chip {tone}>{word}</Chip></dd>
      </div>
    {/each}
  </dl>
</section>

<style>
  .line {
    display: grid;
    grid-template-columns: 124px minmax(0, 1fr);
    gap: var(--gap-3);
    padding-block: 7px;
  }

  .judged {
    grid-template-columns: 124px minmax(0, 1fr) auto;
  }
</style>
