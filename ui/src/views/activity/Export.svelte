<!-- Saves the rows that the search finds as a file. -->
<script lang="ts">
  import { saveAudit } from "../../api/calls";
  import type { AuditSearch, ExportFormat } from "../../api/generated";
  import { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Dialog from "../../parts/Dialog.svelte";
  import Note from "../../parts/Note.svelte";
  import Progress from "../../parts/Progress.svelte";
  import Raw from "../../parts/Raw.svelte";
  import Segments from "../../parts/Segments.svelte";
  import { count } from "../../window/text";

  interface Props {
    search: AuditSearch;
    /** Whom and when the search is narrowed to, each as it follows "row". */
    limits: string[];
    onclose: () => unknown;
  }

  const { search, limits, onclose }: Props = $props();

  const FORMATS: Record<ExportFormat, string> = { csv: "CSV", json: "JSON", jsonl: "JSON lines" };
  const task = new Task();
  let format = $state<ExportFormat>("csv");
  let written = $state(0);
  let saved = $state<string>();

  const NOUNS = { all: "row", changes: "change", refused: "refusal" };
  const rows = $derived.by(() => {
    const text = search.text.trim();
    return ["Every", NOUNS[search.only], ...limits, ...(text ? [`that holds “${text}”`] : [])];
  });

  async function save(): Promise<void> {
    [written, saved] = [0, undefined];
    const [path, all] = await saveAudit({ format, search }, (rows) => (written = rows));
    saved = `Saved ${count(all, "row")} as ${path}`;
  }
</script>

<Dialog title="Export activity" decides={undefined} error={task.error} {onclose}>
  <p class="muted">
    <Raw text={rows.join(" ")} /> goes into one file in your downloads, oldest first. It includes the
    details of each request, so only you can read it.
  </p>
  <Segments
    label="Format"
    options={FORMATS}
    busy={task.busy}
    value={format}
    onchoose={(chosen) => (format = chosen)}
  />
  {#if saved}<Note tone="good" alert><Raw text={saved} /></Note>{/if}

  {#snippet actions()}
    <Button busy={task.busy} onclick={() => task.run(save)}>Export</Button>
    <div class="grow">
      {#if task.busy}
        <Progress
          text={written ? `Written so far: ${count(written, "row")}` : "Reading the log…"}
        />
      {/if}
    </div>
    <Button aria-keyshortcuts="Escape" onclick={onclose}>Close</Button>
  {/snippet}
</Dialog>
