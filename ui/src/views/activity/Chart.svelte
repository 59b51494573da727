<!-- Calls that ran and calls that were refused, by hour or by day. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import { Loaded } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Segments from "../../parts/Segments.svelte";
  import { count } from "../../window/text";
  import { edges, label, type Period, PERIODS } from "./periods";

  const { tick }: { tick: () => number } = $props();

  let period = $state<Period>("day");
  const bars = new Loaded(async () => {
    const [shown, times] = (tick(), [period, edges(period)]);
    const counts = await ask("count_calls", { edges: times });
    return counts.map((counted, index) => ({ ...counted, when: label(shown, times[index] ?? 0) }));
  });
  const total = (key: "ran" | "refused"): number =>
    bars.value?.reduce((sum, bar) => sum + bar[key], 0) ?? 0;
</script>

<section class="card" aria-label="Requests over time">
  <div class="stack chart">
    <div class="row">
      <p class="row key"><span class="ran"></span>{count(total("ran"), "request")} ran</p>
      <p class="row key grow">
        <span class="refused"></span>{total("refused").toLocaleString("en")} refused
      </p>
      <Segments
        label="Period"
        options={PERIODS}
        value={period}
        onchoose={(chosen) => (period = chosen)}
      />
    </div>
    <Awaited data={bars}>
      {#snippet children(all)}
        {const peak = $derived(Math.max(1, ...all.map((bar) => bar.ran + bar.refused)))}
        {const said = $derived(
          all.map((bar) => `${bar.when}: ${bar.ran} ran, ${bar.refused} refused`),
        )}
        {const active = $derived(said.filter((_, index) => all[index]?.ran || all[index]?.refused))}
        <div class="bars" role="img" aria-label={active.join("; ") || "No requests"}>
          <span class="hint peak">{peak.toLocaleString("en")}</span>
          {#each all as { ran, refused }, index (index)}
            <div class="bar" title={said[index]}>
              {#if refused}<span class="refused" style:height="{(100 * refused) / peak}%"
                ></span>{/if}
              {#if ran}<span class="ran" style:height="{(100 * ran) / peak}%"></span>{/if}
            </div>
          {/each}
        </div>
        <div class="row hint axis" aria-hidden="true">
          {#each [0, all.length >> 1, all.length - 1] as index (index)}<span>
              {all[index]?.when}
            </span>{/each}
        </div>
      {/snippet}
    </Awaited>
  </div>
</section>

<style>
  .chart {
    align-content: start;
    min-height: 172px;
  }

  .key {
    margin-right: var(--gap-2);
    font-weight: 560;
  }

  .key span {
    width: 9px;
    height: 9px;
    border-radius: 2px;
  }

  .ran {
    background: var(--accent);
  }

  /* Striped, so that the two differ by more than their colour. */
  .refused {
    background: repeating-linear-gradient(135deg, var(--bad) 0 3px, var(--bad-soft) 3px 4px);
  }

  .bars {
    position: relative;
    display: flex;
    gap: 3px;
    height: 86px;
    border-top: 1px dashed var(--line);
    border-bottom: 1px solid var(--line-strong);
  }

  .peak {
    position: absolute;
    padding-right: var(--gap-1);
    background: var(--surface);
  }

  .bar {
    display: flex;
    flex: 1;
    flex-direction: column;
    justify-content: flex-end;
    gap: 1px;
  }

  .bar:hover {
    background: var(--sunken);
  }

  .bar span {
    min-height: 2px;
    border-radius: 2px;
  }

  .axis {
    justify-content: space-between;
  }

  /* In a small window the rows matter more. */
  @media (max-height: 640px) {
    .chart {
      gap: var(--gap-1);
      min-height: 0;
      padding-block: 6px;
    }

    .bars {
      height: 22px;
    }

    .axis {
      display: none;
    }
  }

  @media (max-height: 480px) {
    section {
      display: none;
    }
  }
</style>
