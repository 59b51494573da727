<!-- Lets the person choose a text file, in the system's own dialog. -->
<script lang="ts">
  import { decodeText } from "../api/calls";
  import type { Task } from "../api/state.svelte";
  import Button from "./Button.svelte";

  const { label, task, ontext }: { label: string; task: Task; ontext: (text: string) => unknown } =
    $props();

  const MOST_MIB = 64;
  let input: HTMLInputElement;

  async function read(): Promise<void> {
    const file = input.files?.[0];
    if (!file) return;
    try {
      if (file.size > MOST_MIB << 20) throw new Error(`The file is larger than ${MOST_MIB} MiB.`);
      await ontext(await decodeText(await file.arrayBuffer()));
    } finally {
      // Otherwise choosing the same file again would be no change.
      input.value = "";
    }
  }
</script>

<Button busy={task.busy} onclick={() => input.click()}>{label}</Button>
<input hidden type="file" aria-label={label} bind:this={input} onchange={() => task.run(read)} />
