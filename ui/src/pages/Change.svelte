<!-- One added, removed or changed tool, with what accepting it leads to. -->
<script lang="ts">
  import type { ChangeView, ReviewVerdict } from "../api/generated";
  import Button from "../parts/Button.svelte";
  import Chip from "../parts/Chip.svelte";
  import DiffView from "../parts/DiffView.svelte";
  import EffectChips from "../parts/EffectChips.svelte";
  import Findings from "../parts/Findings.svelte";
  import Raw from "../parts/Raw.svelte";
  import { list } from "../window/text";

  interface Props {
    change: ChangeView;
    busy: boolean;
    onverdict: (verdict: ReviewVerdict) => unknown;
  }

  const { change, busy, onverdict }: Props = $props();
  const PARTS = new Map([
    ["(launch line)", "How it starts"],
    ["(instructions)", "Its instructions for the AI"],
  ]);
  const part = $derived(change.effects.length > 0 ? undefined : PARTS.get(change.tool));
  const id = $props.id();
  const described = $derived({ busy, "aria-describedby": `${id}-tool ${id}-consequence` });
</script>

<article class="card" aria-labelledby="{id}-tool">
  <div class="row wrap">
    <h2 id="{id}-tool" class={{ mono: !part }}><Raw text={part ?? change.tool} /></h2>
    <Chip tone="plain">{change.change}</Chip>
    {#if change.harmless}<Chip tone="good">harmless</Chip>{/if}
    <span class="grow"></span>
    {#if change.change !== "removed"}
      <EffectChips effects={change.effects} fresh={change.new_effects} />
    {/if}
  </div>
  <div class="stack">
    <Findings title="Flagged" findings={change.findings} />
    <DiffView diff={change.diff} />
    {#if change.why && change.new_effects.length > 0}
      <p class="caption">How Askfirst judged what it can do: <Raw text={change.why} /></p>
    {/if}
  </div>
  <div class="row">
    <p id="{id}-consequence" class="caption grow">
      {change.consequence}
      {#if change.restart.length > 0}{list(change.restart)} will need a restart.{/if}
    </p>
    {#if change.can_block}
      <Button look="danger" {...described} onclick={() => onverdict("block")}>Block</Button>
    {/if}
    {#if change.prose_only}
      <Button
        approves
        {...described}
        title="The AI goes on reading the text that you accepted, and later rewordings stop asking."
        onclick={() => onverdict("keep_wording")}
      >
        Keep the old text
      </Button>
    {/if}
    <Button approves {...described} onclick={() => onverdict("accept")}>Accept</Button>
  </div>
</article>

<style>
  h2 {
    font-size: 0.9rem;
  }

  .caption {
    font-weight: 400;
  }
</style>
