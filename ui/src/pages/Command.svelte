<!-- A command from a terminal that would widen access. -->
<script lang="ts">
  import { ask } from "../api/calls";
  import { Loaded, Task } from "../api/state.svelte";
  import Button from "../parts/Button.svelte";
  import Note from "../parts/Note.svelte";
  import Raw from "../parts/Raw.svelte";
  import Sheet from "../parts/Sheet.svelte";
  import Unavailable from "../parts/Unavailable.svelte";
  import { guardShowing } from "../window/guard.svelte";

  const { id }: { id: string } = $props();

  const overview = new Loaded(() => ask("get_overview", {}));
  const command = $derived(overview.value?.commands.find((held) => held.id === id));
  const task = new Task();
  guardShowing(() => (command ? [id] : overview.error ? [] : undefined));

  function decide(accept: boolean): Promise<void> {
    return task.run(() => ask("decide", { id, decision: { kind: accept ? "accept" : "reject" } }));
  }
</script>

{#if command}
  <Sheet
    icon="execute"
    tone="warn"
    title={command.title}
    subtitle="An AI can run commands too. Carry it out only if you typed it, or asked for it."
    error={task.error}
    onescape={() => decide(false)}
  >
    {#if command.details.length > 0}
      <ul class="card">
        {#each command.details as text, index (index)}<li><Raw {text} /></li>{/each}
      </ul>
    {/if}
    <Note tone="plain">The command has ended, and has changed nothing so far.</Note>

    {#snippet actions()}
      <div class="row">
        <Button approves busy={task.busy} onclick={() => decide(true)}>Carry it out</Button>
        <span class="grow"></span>
        <Button busy={task.busy} aria-keyshortcuts="Escape" onclick={() => decide(false)}>
          Deny
        </Button>
      </div>
    {/snippet}
  </Sheet>
{:else if overview.error}
  <Unavailable cause={overview.error} />
{/if}
