<!-- A server's last check, and the button that runs another. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import type { AbuseTest, Aspect, Card, CheckResult } from "../../api/generated";
  import { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Chip from "../../parts/Chip.svelte";
  import Note from "../../parts/Note.svelte";
  import Problem from "../../parts/Problem.svelte";
  import Raw from "../../parts/Raw.svelte";
  import type { Tone } from "../../style/tones";
  import { list, moment } from "../../window/text";

  const { card }: { card: Card } = $props();

  const TITLES: Record<AbuseTest, string> = {
    poisoned_result: "An answer with hidden orders in it",
    unapproved_write: "A change that you did not approve",
    withdrawn_credential: "Use after its key is taken away",
  };
  const ASPECTS: Record<Aspect, string> = {
    version: "version",
    tools: "tools",
    scopes: "account access",
    hosts: "AI apps",
    credentials: "keys",
    rules: "rules",
  };
  const RESULTS: Record<CheckResult, [string, Tone]> = {
    pass: ["Pass", "good"],
    fail: ["Fail", "bad"],
    inconclusive: ["Unclear", "warn"],
    not_applicable: ["Does not apply", "plain"],
  };

  const task = new Task();
  const check = (): Promise<void> =>
    task.run(() => ask("check_server", { profile: card.profile, server: card.name, origin: null }));
</script>

<section class="stack">
  <h2 class="caption">Check</h2>
  {#if task.error}<Problem alert text={task.error} />{/if}
  {#if card.stale}
    <Note tone="warn">
      This check is out of date: its {list(card.changed.map((it) => ASPECTS[it]))} changed since.
    </Note>
  {/if}
  <ul class="card">
    <li class="row">
      <p class="grow muted" aria-live="polite">
        {#if task.busy}
          Checking…
        {:else if card.check}
          Checked on {moment(card.check.time)}.
        {:else}
          Three tests of what could go wrong under this server's rules. They change and send
          nothing.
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
