<!-- The audit log: a chart of its calls, and its rows, live and searchable. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import type { Only, Overview } from "../../api/generated";
  import { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Empty from "../../parts/Empty.svelte";
  import Field from "../../parts/Field.svelte";
  import Note from "../../parts/Note.svelte";
  import Progress from "../../parts/Progress.svelte";
  import Raw from "../../parts/Raw.svelte";
  import Segments from "../../parts/Segments.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { ticks } from "../../window/ticks.svelte";
  import Revoked from "../approvals/Revoked.svelte";
  import { Revoking } from "../approvals/revoking.svelte";
  import { go, place } from "../place.svelte";
  import Chart from "./Chart.svelte";
  import Export from "./Export.svelte";
  import { TIMES } from "./periods";
  import Rows from "./Rows.svelte";

  const { overview }: { overview: Overview } = $props();
  const id = $props.id();

  let text = $state("");
  let only = $state<Only>("all");
  let time = $state<keyof typeof TIMES>("Any time");
  let verified = $state<string>();
  let exporting = $state(false);
  const task = new Task();
  const tick = ticks();
  const revoking = new Revoking(() => [overview, tick()]);

  const target = $derived(place.now.page === "target" ? place.now.target : undefined);
  const [since, until] = $derived(TIMES[time]());
  const search = $derived({ text, only, since, until, target: target?.value ?? null, calls: null });
  const limits = $derived([
    ...(target ? [`for ${target.label}`] : []),
    ...(since ? [`of ${time.toLowerCase()}`] : []),
  ]);

  function showAll(): void {
    [text, only, time] = ["", "all", "Any time"];
    go({ view: "activity" });
  }

  async function verify(): Promise<void> {
    verified = undefined;
    verified = await ask("verify_audit", {});
  }
</script>

<Sheet
  icon="chart"
  title="Activity"
  subtitle="Every request and decision, as it happens. Keys are masked."
  error={task.error ?? revoking.task.error}
  onescape={showAll}
>
  <Chart {tick} />
  <div class="row">
    <Field bare type="search" label="Search the log" placeholder="Search" bind:value={text} />
    <label class="unseen" for={id}>When</label>
    <select {id} class="control" bind:value={time}>
      {#each Object.keys(TIMES) as name (name)}<option>{name}</option>{/each}
    </select>
    <Segments
      label="Rows"
      options={{ all: "Everything", changes: "Changes", refused: "Refusals" }}
      value={only}
      onchoose={(chosen) => (only = chosen)}
    />
  </div>
  {#if target}
    <Note tone="accent">
      <div class="row">
        <span class="grow">Only for <Raw text={target.label} /></span>
        <Button look="quiet" onclick={() => go({ view: "activity" })}>Show the rest too</Button>
      </div>
    </Note>
  {/if}
  <Rows {search} {revoking} {tick} namesProfile={overview.profiles.length > 1}>
    {#snippet empty()}
      {#if text || only !== "all" || limits.length > 0}
        <Empty icon="chart" title="No row matches" text="The whole log was searched.">
          <Button onclick={showAll}>Show everything</Button>
        </Empty>
      {:else}
        <Empty
          icon="chart"
          title="Nothing has happened yet"
          text="Requests, approvals and changes will be listed here."
        />
      {/if}
    {/snippet}
  </Rows>

  {#snippet actions()}
    {#if revoking.notes.length > 0}<Revoked {revoking} />{/if}
    <div class="row">
      <Button busy={task.busy} onclick={() => task.run(verify)}>Verify the log</Button>
      {#if task.busy}<Progress text="Checking every row…" />{/if}
      <p class="hint grow" role="status">
        {task.busy ? "" : (verified ?? "Checks that no row was edited or removed.")}
      </p>
      <Button onclick={() => (exporting = true)}>Export…</Button>
    </div>
  {/snippet}
</Sheet>

{#if exporting}<Export {search} {limits} onclose={() => (exporting = false)} />{/if}
