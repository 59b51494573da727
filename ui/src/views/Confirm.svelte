<!-- Shows what a request leads to, and carries it out. -->
<script lang="ts">
  import { Task } from "../api/state.svelte";
  import Button from "../parts/Button.svelte";
  import Dialog from "../parts/Dialog.svelte";
  import Message from "../parts/Message.svelte";
  import Note from "../parts/Note.svelte";
  import Progress from "../parts/Progress.svelte";
  import Raw from "../parts/Raw.svelte";
  import { pending, type Confirmation } from "./confirm.svelte";

  const { confirmation }: { confirmation: Confirmation } = $props();
  const task = new Task();

  function dismiss(): void {
    pending.confirmation = undefined;
  }
</script>

<Dialog title={confirmation.title} decides={confirmation.id} error={task.error} onclose={dismiss}>
  <Note tone="warn">
    <ul class="stack">
      {#each confirmation.warnings as text, index (index)}<li><Raw {text} /></li>{/each}
    </ul>
  </Note>
  {#each confirmation.notes ?? [] as text, index (index)}<div class="muted">
      <Message {text} />
    </div>{/each}

  {#snippet actions()}
    <Button
      approves
      look={confirmation.erases ? "danger" : "plain"}
      busy={task.busy}
      onclick={() => task.run(() => confirmation.run().then(dismiss))}
    >
      {confirmation.action}
    </Button>
    <div class="grow">
      {#if task.busy}<Progress text="Working…" />{/if}
    </div>
    <Button aria-keyshortcuts="Escape" onclick={dismiss}>Cancel</Button>
  {/snippet}
</Dialog>
