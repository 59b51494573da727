<!-- Starts a server that was just added, and lets the person pick the tools that hosts may see. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import type { TypedServer } from "../../api/generated";
  import { Loaded, Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Empty from "../../parts/Empty.svelte";
  import Note from "../../parts/Note.svelte";
  import Problem from "../../parts/Problem.svelte";
  import Progress from "../../parts/Progress.svelte";
  import Raw from "../../parts/Raw.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { guardDeciding } from "../../window/guard.svelte";
  import { count } from "../../window/text";
  import { editProfile } from "../confirm.svelte";
  import { go, showServer } from "../place.svelte";
  import ToolSummary from "./ToolSummary.svelte";

  interface Props {
    profile: string;
    server: string;
    /** For an entry of the catalog, the folder that its sandbox lets it read, or null. */
    folder?: string | null;
    /** What was typed for it, to go back to. */
    typed?: TypedServer;
  }

  const { profile, server, folder, typed }: Props = $props();

  let attempt = $state(0);
  const listed = new Loaded(() => (void attempt, ask("test_server", { profile, server })));
  const tools = $derived(listed.value?.tools ?? []);
  let picked = $derived(
    tools.filter((tool) => tool.effects.every((it) => it === "read")).map((tool) => tool.name),
  );
  const mayWrite = $derived(
    !!folder && tools.some((it) => picked.includes(it.name) && !it.effects.includes("read")),
  );
  const task = new Task();

  const show = (): void => showServer(profile, server);
  const keep = (): Promise<void> =>
    ask("pick_tools", { profile, server, tools: picked, may_write: mayWrite }).then(show);
  const undo = (): Promise<void> =>
    ask("undo_add", { profile, server }).then(() => go({ view: "servers" }));
  const edit = (): Promise<void> =>
    ask("undo_add", { profile, server }).then(() =>
      go({ view: "servers", page: "add", profile, typed }),
    );
  guardDeciding(() => ["undo_add", ...(listed.value ? ["pick_tools"] : [])]);

  function keepUnfiltered(): Promise<void> {
    const title = `Offer the AI every tool of ${server}?`;
    const all = { kind: "acknowledge", server, tool: null } as const;
    return editProfile(profile, all, { title, action: "Keep them all" }, show);
  }

  function again(): void {
    listed.error = undefined;
    attempt++;
  }
</script>

<Sheet
  icon="server"
  title="Pick the tools of {server}"
  subtitle="The AI sees only those that you tick. The ones that only read are ticked already."
  error={task.error}
  onescape={show}
>
  {#if listed.error}
    <Problem alert text={listed.error} />
  {:else if !listed.value}
    <Progress text="Starting {server}. If it needs a key or a sign-in, Askfirst asks you first." />
  {:else if tools.length === 0}
    <Empty
      icon="server"
      title="It has no tools"
      text="It may still offer documents or ready-made prompts."
    />
  {:else}
    <ul class="card">
      {#each tools as tool (tool.name)}
        <li>
          <label class="row">
            <input type="checkbox" aria-label={tool.name} value={tool.name} bind:group={picked} />
            <ToolSummary {tool} />
          </label>
        </li>
      {/each}
    </ul>
  {/if}

  {#snippet actions()}
    {#if mayWrite}
      <Note tone="warn">
        Some of these make changes, so it will be able to change <Raw text={folder ?? ""} />.
      </Note>
    {/if}
    <div class="row wrap">
      {#if listed.value}
        <Button approves busy={task.busy} onclick={() => task.run(keep)}>
          Keep {count(picked.length, "tool")}
        </Button>
        <Button look="quiet" onclick={() => (picked = tools.map((tool) => tool.name))}>
          Tick all
        </Button>
        <Button look="quiet" onclick={() => (picked = [])}>Tick none</Button>
        {#if folder === undefined}
          <Button
            look="quiet"
            title="Tools that it adds later then come up for review, instead of staying hidden."
            busy={task.busy}
            onclick={() => task.run(keepUnfiltered)}
          >
            Keep all, and later ones…
          </Button>
        {/if}
      {:else if listed.error}
        <Button onclick={again}>Try again</Button>
      {/if}
      <span class="grow"></span>
      <div class="row">
        {#if typed}<Button busy={task.busy} onclick={() => task.run(edit)}>Edit</Button>{/if}
        <Button look="danger" busy={task.busy} onclick={() => task.run(undo)}>Do not add it</Button>
      </div>
    </div>
  {/snippet}
</Sheet>

<style>
  label {
    gap: var(--gap-3);
  }
</style>
