<!-- A trust card: the facts, then the ten lines of review. -->
<script lang="ts">
  import type { Card, Fact, Fix, Status } from "../../api/generated";
  import Chip from "../../parts/Chip.svelte";
  import Details from "../../parts/Details.svelte";
  import Raw from "../../parts/Raw.svelte";
  import type { Tone } from "../../style/tones";
  import FixButton from "./FixButton.svelte";
  import Remedy from "./Remedy.svelte";

  /** The card of a server that is not added yet has nothing to mend. */
  const { card, onfix }: { card: Card; onfix?: (fix: Fix) => unknown } = $props();

  const STATUSES: Record<Status, [string, Tone]> = {
    pass: ["Good", "good"],
    gap: ["Risk", "warn"],
    unknown: ["Unknown", "plain"],
  };
</script>

{#snippet facts(shown: Fact[])}
  {#each shown as { label, title, lines } (label)}
    <div class="line">
      <dt class="muted">{title ?? label}</dt>
      <dd>
        {#each lines as text, index (index)}<p><Raw {text} /></p>{/each}
      </dd>
    </div>
  {/each}
{/snippet}

<section class="stack">
  <h2 class="caption">What it is and does</h2>
  <dl class="card">{@render facts(card.facts.filter((fact) => fact.title))}</dl>
  <Details>
    <dl class="card">{@render facts(card.facts.filter((fact) => !fact.title))}</dl>
  </Details>
</section>

<section class="stack">
  <h2 class="caption">How safe it is</h2>
  <dl class="card">
    {#each card.review as { topic, title, status, finding, fix } (topic)}
      {const [word, tone] = $derived(STATUSES[status])}
      <div class="line judged">
        <dt class="muted">{title}</dt>
        <dd class="stack tight">
          <p><Raw text={finding} /></p>
          <!-- Settings has many things to do, so its button needs the sentence too. -->
          {#if fix && (!fix.button || fix.button === "settings")}
            <p class="muted"><Raw text={fix.text} /></p>
          {/if}
          {#if fix?.button && onfix}
            <div><FixButton fix={fix.button} {onfix} /></div>
          {/if}
        </dd>
        <dd><Chip {tone}>{word}</Chip></dd>
      </div>
    {/each}
  </dl>
  {#if card.review.some(({ fix }) => fix)}
    <Details>
      {#each card.review as { topic, fix } (topic)}
        {#if fix}<p class="muted">{topic}: <Remedy remedy={fix} /></p>{/if}
      {/each}
    </Details>
  {/if}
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
