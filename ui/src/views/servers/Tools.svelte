<!-- A server's tools, each with what it can do and the person's choice for it. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import type { ServerView, ToolChoice, ToolView } from "../../api/generated";
  import { Loaded, type Task } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Chip from "../../parts/Chip.svelte";
  import Empty from "../../parts/Empty.svelte";
  import Field from "../../parts/Field.svelte";
  import Segments from "../../parts/Segments.svelte";
  import { count } from "../../window/text";
  import { editProfile, unblock } from "../confirm.svelte";
  import ToolSummary from "./ToolSummary.svelte";

  interface Props {
    server: ServerView;
    choices: [string, ToolChoice][];
    task: Task;
  }

  const { server, choices, task }: Props = $props();

  const CHOICES = {
    allow: "Allow",
    ask: "Ask until approved",
    ask_always: "Ask every time",
    hide: "Hide",
  };
  const VERDICTS: Record<string, string> = {
    runs: "Runs without asking",
    asks: "Asks you first",
    previews: "Shows a preview first",
    refused: "Is refused",
    hidden: "The AI does not see it",
  };

  const listed = new Loaded(() =>
    ask("get_tools", { profile: server.profile, server: server.name, connect: null }),
  );
  const chosen = $derived(new Map(choices));
  let filter = $state("");
  let most = $state(100);

  const matches = (tool: ToolView): boolean =>
    tool.name.toLowerCase().includes(filter.trim().toLowerCase());

  function outcome({ verdict, runs_for, runs_until }: ToolView): string | undefined {
    const until = runs_until ? ` until ${runs_until} quits` : "";
    if (!runs_for) return `${VERDICTS[verdict]}${until}`;
    return `Runs without asking for ${runs_for}${until}. ${verdict === "asks" ? "Anything else asks" : "Anything else is refused"}`;
  }

  const isApproved = ({ name, verdict, runs_for }: ToolView): boolean =>
    chosen.get(name) === "ask" && (verdict === "runs" || runs_for !== null);

  function revoke(tool: string): Promise<void> {
    return task.run(() => ask("revoke", { profile: server.profile, server: server.name, tool }));
  }

  function choose(tool: string, choice: ToolChoice): Promise<void> {
    const words = { title: `Set ${tool} to “${CHOICES[choice]}”?`, action: CHOICES[choice] };
    return task.run(() =>
      editProfile(server.profile, { kind: "tool", server: server.name, tool, choice }, words),
    );
  }

  const isUnseen = (tool: ToolView): boolean =>
    tool.standing === "baseline" && tool.verdict !== "hidden";

  function acknowledge(tool: string | null): Promise<void> {
    const title = `Accept ${tool ?? `the tools of ${server.name}`}?`;
    const words = { title, action: "Accept" };
    return task.run(() =>
      editProfile(server.profile, { kind: "acknowledge", server: server.name, tool }, words),
    );
  }
</script>

<Awaited data={listed}>
  {#snippet children({ tools })}
    {const found = $derived(tools.filter(matches))}
    {const unseen = $derived(tools.filter(isUnseen).length)}
    {#if tools.length > 8}
      <Field bare type="search" label="Find a tool" placeholder="Find a tool" bind:value={filter} />
    {/if}
    {#if tools.length === 0}
      <Empty
        icon="server"
        title="No tools listed"
        text="Its tools appear here once it has been started."
      />
    {:else}
      <div class="card">
        {#each found.slice(0, most) as tool (tool.name)}
          <article class="row wrap">
            <ToolSummary {tool} />
            <div class="stack tight choice">
              {#if server.blocked.includes(tool.name)}
                <div class="row">
                  <Chip tone="bad">blocked</Chip>
                  <Button onclick={() => unblock(server.profile, server.name, tool.name)}>
                    Unblock…
                  </Button>
                </div>
              {:else}
                <Segments
                  label="Rule for {tool.name}"
                  options={CHOICES}
                  busy={task.busy}
                  value={chosen.get(tool.name) ?? "ask"}
                  onchoose={(choice) => choose(tool.name, choice)}
                />
              {/if}
              <div class="row">
                {#if isUnseen(tool)}
                  <Button
                    look="quiet"
                    busy={task.busy}
                    aria-label="Accept {tool.name}"
                    onclick={() => acknowledge(tool.name)}
                  >
                    Accept…
                  </Button>
                {/if}
                <p class="hint outcome">{outcome(tool)}</p>
                {#if isApproved(tool)}
                  <Button
                    look="quiet"
                    busy={task.busy}
                    aria-label="Revoke {tool.name}"
                    onclick={() => revoke(tool.name)}
                  >
                    Revoke
                  </Button>
                {/if}
              </div>
            </div>
          </article>
        {:else}
          <p class="muted">No tool has that in its name.</p>
        {/each}
      </div>
    {/if}
    {#if found.length > most}
      <Button onclick={() => (most *= 4)}>
        Show more ({count(found.length - most, "tool")} left)
      </Button>
    {/if}
    {#if unseen > 0}
      <div class="row">
        <p class="hint grow">
          Not accepted yet: {count(unseen, "tool")}. Such a tool asks once, whatever the mode.
        </p>
        <Button look="quiet" busy={task.busy} onclick={() => acknowledge(null)}>Accept all…</Button>
      </div>
    {/if}
  {/snippet}
</Awaited>

<style>
  article {
    gap: var(--gap-4);
  }

  .choice {
    flex: none;
    justify-items: end;
  }

  .outcome {
    max-width: 290px;
    text-align: right;
  }
</style>
