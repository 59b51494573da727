<!-- What was done in a day, in sentences, by AI app and server. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import type { DayLine, Overview } from "../../api/generated";
  import { Loaded } from "../../api/state.svelte";
  import { troubles, waiting } from "../../pages/waiting";
  import Button from "../../parts/Button.svelte";
  import Empty from "../../parts/Empty.svelte";
  import Icon from "../../parts/Icon.svelte";
  import Problem from "../../parts/Problem.svelte";
  import Progress from "../../parts/Progress.svelte";
  import Raw from "../../parts/Raw.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { count, day } from "../../window/text";
  import { ticks } from "../../window/ticks.svelte";
  import { midnight } from "../activity/periods";
  import Revoked from "../approvals/Revoked.svelte";
  import { Revoking } from "../approvals/revoking.svelte";
  import { resume } from "../confirm.svelte";
  import { go } from "../place.svelte";
  import Line from "./Line.svelte";

  const { overview }: { overview: Overview } = $props();
  const tick = ticks();
  const revoking = new Revoking(() => [overview, tick()]);

  let back = $state(0);
  let rounds = $state(0);
  const since = $derived((tick(), midnight(-back)));
  const until = $derived((tick(), midnight(1 - back)));
  const loaded = new Loaded(async () => {
    const asked = (tick(), void rounds, { since, until });
    const told = await ask("get_day", { ...asked, at_once: true });
    return { ...told, ...asked };
  });
  // The gate goes on counting from where it stopped.
  $effect(() => {
    if (loaded.value?.is_whole !== false) return;
    const timer = setTimeout(() => rounds++);
    return () => clearTimeout(timer);
  });

  const told = $derived(loaded.value?.since === since ? loaded.value : undefined);
  const hosts = $derived([...new Set(told?.servers.map((server) => server.host))]);
  const waits = $derived(waiting(overview).length);
  const broken = $derived(troubles(overview).length);
  const showWaiting = (): void => go({ view: "waiting" });

  /** It stays the same while the line's numbers grow, so that an open line stays open. */
  const keyOf = ({ kind, calls }: DayLine): string =>
    JSON.stringify([since, kind, calls.host, calls.decision, kind === "used" && calls.tools]);
</script>

{#snippet revoked()}<Revoked {revoking} />{/snippet}

<Sheet
  icon="day"
  title={["Today", "Yesterday"][back] ?? day(since)}
  subtitle="What your AI apps did on {day(since)}."
  error={revoking.task.error}
  onescape={() => (back = 0)}
  actions={revoking.notes.length > 0 ? revoked : undefined}
>
  {#snippet corner()}
    <div class="row">
      {#if back > 1}<Button look="quiet" onclick={() => (back = 0)}>Back to today</Button>{/if}
      <Button onclick={() => back++}><Icon name="previous" size={14} />Earlier</Button>
      <Button busy={back === 0} onclick={() => back--}>Later<Icon name="next" size={14} /></Button>
    </div>
  {/snippet}

  {#if overview.paused}
    <Problem
      tone="warn"
      text="Askfirst is paused, and refuses everything."
      fix={{ label: "End the pause…", run: resume }}
    />
  {/if}
  {#if broken > 0}
    <Problem text="Something needs your attention." fix={{ label: "See what", run: showWaiting }} />
  {/if}
  {#if waits > 0}
    <Problem
      tone="warn"
      text="{count(waits, 'thing')} {waits === 1 ? 'waits' : 'wait'} for you."
      fix={{ label: "Show", run: showWaiting }}
    />
  {/if}

  {#if loaded.error}<Problem alert text={loaded.error} />{/if}
  {#if told}
    {#each hosts as host (host)}
      <section class="stack">
        <h2 class="caption"><Raw text={host} /></h2>
        <div class="card">
          {#each told.servers.filter((it) => it.host === host) as { profile, server, lines } (`${profile}/${server}`)}
            <div class="server">
              <div class="name">
                <h3>{server}</h3>
                {#if overview.profiles.length > 1}<p class="hint">Set-up: {profile}</p>{/if}
              </div>
              <div>
                {#each lines as line (keyOf(line))}
                  <Line {line} {since} {until} {revoking} {tick} />
                {/each}
              </div>
            </div>
          {/each}
        </div>
      </section>
    {/each}
    {#if told.is_whole && hosts.length === 0}
      <Empty
        icon="day"
        title={back === 0 ? "Nothing yet today" : "Nothing on this day"}
        text="What your AI apps do through Askfirst is told here, line by line."
      />
    {/if}
  {/if}
  {#if !loaded.error && !told?.is_whole}<Progress
      text={told ? "Still counting…" : "Loading…"}
    />{/if}
</Sheet>

<style>
  .server {
    display: grid;
    grid-template-columns: 96px minmax(0, 1fr);
    gap: var(--gap-2);
    padding-block: 6px;
  }

  .name {
    padding-top: 6px;
  }
</style>
