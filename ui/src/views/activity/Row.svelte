<!-- One row of the audit log, which opens to show the rest, and the approval that let it run. -->
<script lang="ts">
  import type { AuditRow } from "../../api/generated";
  import Button from "../../parts/Button.svelte";
  import Chip from "../../parts/Chip.svelte";
  import Fold from "../../parts/Fold.svelte";
  import Icon from "../../parts/Icon.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { moment } from "../../window/text";
  import Grant from "../approvals/Grant.svelte";
  import type { Revoking } from "../approvals/revoking.svelte";
  import Rule from "../approvals/Rule.svelte";
  import { go } from "../place.svelte";
  import { DECISIONS, KINDS, OUTCOMES, REASONS, said } from "./words";

  interface Props {
    row: AuditRow;
    revoking: Revoking;
    brief: boolean;
    namesProfile: boolean;
  }

  const { row, revoking, brief, namesProfile }: Props = $props();

  let open = $state(false);
  const isCall = $derived(row.kind === "call");
  const hasFailed = $derived(row.decision === "allowed" && row.outcome === "error");
  const subject = $derived(
    [!brief && row.server, row.tool].filter(Boolean).join(" › ") || "Askfirst",
  );
  const whom = $derived.by(() => {
    const more = row.targets.length + row.more_targets - 1;
    const first = row.targets[0]?.label ?? "";
    return first && more > 0 ? `${first} and ${more.toLocaleString("en")} more` : first;
  });
  const facts = $derived({
    Why: Object.hasOwn(REASONS, row.reason) ? REASONS[row.reason] : row.reason,
    "AI app": brief ? null : row.app,
    "Set-up": namesProfile ? row.profile : null,
    Result: isCall ? said(OUTCOMES, row.outcome ?? "None yet.") : null,
    Took: row.duration_ms === null ? null : `${row.duration_ms.toFixed(1)} ms`,
    Details: row.arguments,
  });
  const letItRun = ({ logged_as }: { logged_as: string[] }): boolean =>
    logged_as.some((id) => row.approvals.includes(id));
</script>

<div class="entry">
  <Button aria-expanded={open} onclick={() => (open = !open)}>
    <span class={["hint time", { brief }]}>
      {brief ? new Date(row.time).toLocaleTimeString("en-GB") : moment(row.time)}
    </span>
    <span class="subject"><Raw text={subject.slice(0, 200)} /></span>
    <span class="hint grow whom"><Raw text={isCall ? whom : said(KINDS, row.kind)} /></span>
    <Chip
      tone={!isCall ? "plain" : hasFailed ? "warn" : row.decision === "allowed" ? "good" : "bad"}
    >
      {hasFailed ? "failed" : said(DECISIONS, row.decision)}
    </Chip>
  </Button>
  {#if open}
    <dl>
      {#if row.targets.length > 0}
        <dt class="muted">For</dt>
        <dd class="row wrap targets">
          {#each row.targets as target, index (index)}
            <Button
              look="quiet"
              title="Show all activity for this"
              onclick={() => go({ view: "activity", page: "target", target })}
            >
              <Raw text={target.label} /><Icon name="next" size={12} />
            </Button>
          {/each}
          {#if row.more_targets > 0}<span class="hint">and {row.more_targets} more</span>{/if}
        </dd>
      {/if}
      {#each Object.entries(facts) as [name, text] (name)}
        {#if text}
          <dt class="muted">{name}</dt>
          <dd class={{ mono: name === "Details" }}><Fold><Raw {text} /></Fold></dd>
        {/if}
      {/each}
    </dl>
    {#if row.approvals.length > 0 && revoking.approvals.value}
      {const grants = $derived(revoking.approvals.value.grants.filter(letItRun))}
      {const rules = $derived(revoking.approvals.value.rules.filter(letItRun))}
      <div class="stack tight allowed">
        {#if grants.length + rules.length === 0}
          <p class="muted">The approval that allowed it has ended.</p>
        {:else}
          <p class="muted">Allowed by</p>
          <div class="card">
            {#each grants as grant, index (index)}<Grant {grant} {revoking} />{/each}
            {#each rules as rule, index (index)}<Rule {rule} {revoking} />{/each}
          </div>
        {/if}
      </div>
    {/if}
  {/if}
</div>

<style>
  .entry {
    padding: 0;
  }

  .entry > :global(button[aria-expanded]) {
    gap: var(--gap-3);
    width: 100%;
    padding: 6px 13px;
    border-color: transparent;
    background: none;
    box-shadow: none;
    outline-offset: -2px;
    text-align: left;
  }

  .time {
    flex: none;
    width: 108px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  .time.brief {
    width: auto;
  }

  .subject,
  .whom {
    max-height: 1.5em;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .entry .subject :global(.raw),
  .entry .whom :global(.raw) {
    white-space: inherit;
    cursor: inherit;
  }

  dl {
    display: grid;
    grid-template-columns: 64px minmax(0, 1fr);
    gap: var(--gap-1) var(--gap-3);
    padding: 2px 14px var(--gap-3);
  }

  .targets {
    gap: 0;
    margin: -2px 0 0 -7px;
  }

  .targets > :global(button) {
    max-width: 100%;
    overflow-wrap: anywhere;
    text-align: left;
  }

  .allowed {
    padding: 0 14px var(--gap-3);
  }
</style>
