<!-- One row of the audit log, which opens to show the rest. -->
<script lang="ts">
  import type { AuditRow } from "../../api/generated";
  import Chip from "../../parts/Chip.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { moment } from "../../window/text";

  const { row }: { row: AuditRow } = $props();

  let open = $state(false);
  const isCall = $derived(row.kind === "call");
  const subject = $derived([row.server, row.tool].filter(Boolean).join(" › ") || row.profile);
  const facts = $derived({
    Why: row.reason,
    Host: row.host,
    Profile: row.profile,
    Outcome: isCall ? (row.outcome?.replaceAll("_", " ") ?? "none yet") : null,
    Took: row.duration_ms === null ? null : `${row.duration_ms.toFixed(1)} ms`,
    Arguments: row.arguments,
  });
</script>

<details bind:open>
  <summary class="row">
    <span class="hint time">{moment(row.time)}</span>
    <span class="subject"><Raw text={subject.slice(0, 200)} /></span>
    <span class="hint grow reason">
      <Raw text={(isCall ? (row.host ?? "") : row.kind).slice(0, 200)} />
    </span>
    <Chip tone={!isCall ? "plain" : row.decision === "allowed" ? "good" : "bad"}>
      {row.decision.replaceAll("_", " ")}
    </Chip>
  </summary>
  {#if open}
    <dl>
      {#each Object.entries(facts) as [name, text] (name)}
        {#if text}
          <dt class="muted">{name}</dt>
          <dd class={{ mono: name === "Arguments" }}><Raw {text} /></dd>
        {/if}
      {/each}
    </dl>
  {/if}
</details>

<style>
  details {
    padding: 0;
  }

  summary {
    gap: var(--gap-3);
    padding: 7px 14px;
    outline-offset: -2px;
  }

  summary::-webkit-details-marker {
    display: none;
  }

  .time {
    flex: none;
    width: 116px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  .subject,
  .reason {
    max-height: 1.5em;
    overflow: hidden;
  }

  .subject {
    font-weight: 560;
  }

  dl {
    display: grid;
    grid-template-columns: 116px minmax(0, 1fr);
    gap: var(--gap-1) var(--gap-3);
    padding: 2px 14px var(--gap-3);
  }
</style>
