<!-- The audit log: a chart of its calls, and its rows, live and searchable. -->
<script lang="ts">
  import { untrack } from "svelte";

  import { ask } from "../../api/calls";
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
  import Chart from "./Chart.svelte";
  import Export from "./Export.svelte";
  import { Feed } from "./feed.svelte";
  import Row from "./Row.svelte";

  const TYPING_MS = 200;

  let text = $state("");
  let only = $state<"all" | "refused">("all");
  let feed = $state.raw(new Feed("", false));
  let verified = $state<string>();
  let exporting = $state(false);
  const task = new Task();
  const tick = ticks();

  $effect(() => {
    const next = new Feed(text, only === "refused");
    const timer = setTimeout(() => (feed = next), text ? TYPING_MS : 0);
    return () => (clearTimeout(timer), next.stop());
  });
  $effect(() => {
    const followed = (tick(), feed);
    void untrack(() => followed.follow());
  });

  async function verify(): Promise<void> {
    verified = undefined;
    verified = await ask("verify_audit", {});
  }
</script>

<Sheet
  icon="chart"
  title="Activity"
  subtitle="Every call and decision, as it happens. Secrets are masked."
  error={task.error}
  onescape={() => (text = "")}
>
  <Chart {tick} />
  <div class="row">
    <Field
      bare
      type="search"
      label="Search the log"
      placeholder="Search servers, tools, hosts and arguments"
      bind:value={text}
    />
    <Segments
      label="Rows"
      options={{ all: "Everything", refused: "Refusals" }}
      value={only}
      onchoose={(chosen) => (only = chosen)}
    />
  </div>
  {#if feed.error}<Note tone="bad" alert><Raw text={feed.error} /></Note>{/if}
  {#if feed.rows.length > 0}
    <div class="card">
      {#each feed.rows as row (row.row)}<Row {row} />{/each}
    </div>
  {:else if feed.older === null && (text || only === "refused")}
    <Empty icon="chart" title="No row matches" text="The whole log was searched." />
  {:else if feed.older === null}
    <Empty
      icon="chart"
      title="Nothing has happened yet"
      text="Calls, approvals and changes will be listed here."
    />
  {/if}
  <div class="row">
    {#if feed.older}<Button busy={feed.busy} onclick={() => feed.more()}>Show older</Button>{/if}
    {#if feed.busy}<Progress text="Searching…" />{/if}
  </div>

  {#snippet actions()}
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

{#if exporting}
  <Export {text} refused={only === "refused"} onclose={() => (exporting = false)} />
{/if}
