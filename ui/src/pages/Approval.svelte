<!-- One question: who wants to do what to which thing, and every answer. -->
<script lang="ts">
  import { untrack } from "svelte";

  import { ask, open } from "../api/calls";
  import { type Choice, EFFECTS, type Queued } from "../api/generated";
  import { Loaded, Task } from "../api/state.svelte";
  import Button from "../parts/Button.svelte";
  import DiffView from "../parts/DiffView.svelte";
  import EffectChips from "../parts/EffectChips.svelte";
  import Findings from "../parts/Findings.svelte";
  import Fold from "../parts/Fold.svelte";
  import Icon from "../parts/Icon.svelte";
  import Quote from "../parts/Quote.svelte";
  import Raw from "../parts/Raw.svelte";
  import Sheet from "../parts/Sheet.svelte";
  import Unavailable from "../parts/Unavailable.svelte";
  import { toneOf } from "../style/tones";
  import { guardShowing } from "../window/guard.svelte";
  import Answers from "./question/Answers.svelte";
  import Arguments from "./question/Arguments.svelte";
  import Deadline from "./question/Deadline.svelte";
  import FileChange from "./question/FileChange.svelte";
  import Targets from "./question/Targets.svelte";

  const { id, queue }: { id: string; queue: Queued[] } = $props();

  // What one id shows never changes, so it is loaded once.
  const detail = new Loaded(() => untrack(() => ask("get_detail", { id })));
  // The disk may be slow, and the question must not wait for it.
  const file = new Loaded(() => untrack(() => ask("get_file_change", { id })));
  const task = new Task();
  const position = $derived(queue.findIndex((queued) => queued.id === id));
  const queued = $derived(queue[position]);
  guardShowing(() => (detail.value ? [id] : detail.error ? [] : undefined));

  function answer(choice: Choice): Promise<void> {
    return task.run(() => ask("decide", { id, decision: { kind: "answer", ...choice } }));
  }

  function denyAll(): Promise<void> {
    const others = queue.map((queued) => queued.id).filter((other) => other !== id);
    return task.run(() => ask("deny_all", { ids: [id, ...others] }));
  }

  function turn(step: number): void {
    const next = queue.at((position + step) % queue.length);
    if (next) void open({ page: "question", id: next.id });
  }
</script>

{#if detail.value}
  {const { prompt, description, why, fields, raw_arguments, diff } = $derived(detail.value)}
  {const launch = $derived(prompt.kind === "launch")}
  {const origin = $derived({
    "AI app": prompt.host,
    Server: prompt.server,
    ...(prompt.profile !== "default" && { "Set-up": prompt.profile }),
  })}
  {const gravest = $derived(
    prompt.effects.find((effect) => EFFECTS[effect].consequential) ?? prompt.effects[0],
  )}
  <Sheet
    icon={launch || !gravest ? "launch" : gravest}
    tone={launch ? "warn" : toneOf(prompt.effects)}
    title={prompt.headline}
    subtitle={prompt.why}
    error={task.error}
    onescape={() => answer({ answer: "deny", always: false })}
  >
    {#snippet corner()}
      {#if queue.length > 1}
        <nav class="caption" aria-label="Waiting questions">
          <Button look="quiet" aria-label="Previous question" onclick={() => turn(-1)}>
            <Icon name="previous" size={14} />
          </Button>
          {position + 1} of {queue.length}
          <Button look="quiet" aria-label="Next question" onclick={() => turn(1)}>
            <Icon name="next" size={14} />
          </Button>
          <Button look="quiet" busy={task.busy} onclick={denyAll}>Deny all</Button>
        </nav>
      {/if}
    {/snippet}

    {#if prompt.targets.length > 0}<Targets targets={prompt.targets} />{/if}
    <Findings title="Flagged" findings={detail.value.findings} />
    <!-- The first finding is enough to keep the call itself in view. -->
    <Findings title="The model has just read this" findings={detail.value.read.slice(0, 1)} />

    {#if file.value}<FileChange change={file.value} />{/if}

    <div class="card">
      <div class="row wrap">
        <h2 class="mono tool">
          <span class="unseen">{launch ? "Server" : "Tool"}</span>
          <Raw text={prompt.tool ?? prompt.server} />
        </h2>
        <EffectChips effects={prompt.effects} />
      </div>
      <Arguments title={launch ? "How it starts" : "Details"} {fields} json={raw_arguments} />
      <dl class="row wrap origin">
        {#each Object.entries(origin) as [name, text] (name)}
          <div>
            <dt class="muted">{name}</dt>
            <dd><Raw {text} /></dd>
          </div>
        {/each}
      </dl>
    </div>

    {#if diff}
      <section class="card">
        <h2>What changed</h2>
        <DiffView {diff} />
      </section>
    {/if}
    {#if description && !diff?.prose.some((prose) => prose.label === "description")}
      <Quote label="description"><Fold height={60}><Raw text={description} /></Fold></Quote>
    {/if}
    {#if why}
      <p class="caption">How Askfirst judged what it can do: <Raw text={why} /></p>
    {/if}

    {#snippet actions()}
      {#if queued && !launch}<Deadline host={prompt.host} {queued} />{/if}
      <Answers {prompt} busy={task.busy} onanswer={answer} />
    {/snippet}
  </Sheet>
{:else if detail.error}
  <Unavailable cause={detail.error} />
{/if}

<style>
  nav {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    justify-content: center;
    max-width: 112px;
    margin-right: -8px;
  }

  .tool {
    margin-right: auto;
    font-size: 0.9rem;
  }

  .origin {
    gap: 2px 20px;
    padding-block: var(--gap-2);
    font-size: var(--small);
  }

  .origin div {
    display: flex;
    gap: 6px;
  }

  dt {
    flex: none;
  }

  dd {
    font-weight: 560;
  }

  p.caption {
    font-weight: 400;
  }
</style>
