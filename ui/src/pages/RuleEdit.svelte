<!-- An outside edit of a profile's file that widens access. -->
<script lang="ts">
  import { ask, close } from "../api/calls";
  import { Loaded, Task } from "../api/state.svelte";
  import Button from "../parts/Button.svelte";
  import Lines from "../parts/Lines.svelte";
  import Note from "../parts/Note.svelte";
  import Sheet from "../parts/Sheet.svelte";
  import Unavailable from "../parts/Unavailable.svelte";
  import { guardShowing } from "../window/guard.svelte";
  import { inSetUp } from "../window/text";

  const { profile, changes }: { profile: string; changes: number } = $props();

  const overview = new Loaded(() => (void changes, ask("get_overview", {})));
  const edit = $derived(overview.value?.profiles.find((view) => view.name === profile)?.edit);
  const task = new Task();
  guardShowing(() => (edit ? [edit.id] : overview.error ? [] : undefined));

  function decide(id: string, accept: boolean): Promise<void> {
    return task.run(() => ask("decide", { id, decision: { kind: accept ? "accept" : "reject" } }));
  }
</script>

{#if edit}
  <Sheet
    icon="file"
    tone="warn"
    title="Your rules{inSetUp(profile)} were edited to allow more"
    subtitle="Accept this only if you made the edit, or asked for it."
    error={task.error}
    onescape={close}
  >
    <Note tone="warn">
      <ul>
        {#each edit.widens as sentence, index (index)}<li>{sentence}</li>{/each}
      </ul>
    </Note>
    <details class="card" open>
      <summary>The edit, in the file <span class="mono">{profile}.toml</span></summary>
      <Lines lines={edit.lines} />
    </details>

    {#snippet actions()}
      <div class="row">
        <Button approves busy={task.busy} onclick={() => decide(edit.id, true)}>
          Accept the edit
        </Button>
        <span class="grow"></span>
        <Button look="danger" busy={task.busy} onclick={() => decide(edit.id, false)}>
          Undo the edit
        </Button>
        <Button onclick={close}>Later</Button>
      </div>
    {/snippet}
  </Sheet>
{:else if overview.error}
  <Unavailable cause={overview.error} />
{/if}
