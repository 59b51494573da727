<!-- A server's last check, and the button that runs another. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import type { AbuseTest, Card, CheckResult } from "../../api/generated";
  import { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Chip from "../../parts/Chip.svelte";
  import Note from "../../parts/Note.svelte";
  import Raw from "../../parts/Raw.svelte";
  import type { Tone } from "../../style/tones";
  import { list } from "../../window/text";

  const { card }: { card: Card } = $props();

  const TITLES: Record<AbuseTest, string> = {
    poisoned_result: "Poisoned result",
    unapproved_write: "Unapproved write",
    withdrawn_credential: "Withdrawn credential",
  };
  const RESULTS: Record<CheckResult, [string, Tone]> = {
    pass: ["Pass", "good"],
    fail: ["Fail", "bad"],
    inconclusive: ["Inconclusive", "warn"],
    not_applicable: ["Does not apply", "plain"],
  };

  const task = new Task();
  const check = (): Promise<void> =>
    task.run(() => ask("check_server", { profile: card.profile, server: card.name, origin: null }));
</script>

<section class="stack">
  <h2 class="caption">Check</h2>
  {#if task.error}<Note tone="bad" alert><Raw text={task.error} /></Note>{/if}
  {#if card.stale}
    <Note tone="warn">This check is stale: its {list(card.changed)} changed since.</Note>
  {/if}
  <ul class="card">
    <li class="row">
      <p class="grow muted" aria-live="polite">
        {#if task.busy}
          Checking…
        {:else if card.check}
          Checked on {new Date(card.check.time).toLocaleString()}.
        {:else}
          Three abuse tests under this server's rules. They change and send nothing.
        {/if}
      </p>
      <Button busy={task.busy} onclick={check}>{card.check ? "Check again" : "Check"}</Button>
    </li>
    {#each card.check?.tests ?? [] as { test, result, detail } (test)}
      {const [word, tone] = $derived(RESULTS[result])}
      <li class="row">
        <div class="grow">
          <h3>{TITLES[test]}</h3>
          <p class="muted"><Raw text={detail} /></p>
        </div>
        <Chip tone={card.stale ? "plain" : tone}>{word}</Chip>
      </li>
    {/each}
  </ul>
</section>
