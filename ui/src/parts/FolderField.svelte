<!-- A folder, chosen in the system's own dialog or typed. -->
<script lang="ts">
  import { chooseFolder } from "../api/calls";
  import type { Task } from "../api/state.svelte";
  import Button from "./Button.svelte";
  import Field from "./Field.svelte";

  let { label, task, value = $bindable() }: { label: string; task: Task; value: string } = $props();

  const choose = (): Promise<void> =>
    task.run(async () => (value = (await chooseFolder()) ?? value));
</script>

<div class="row form">
  <Field {label} placeholder="No folder chosen" bind:value />
  <Button busy={task.busy} onclick={choose}>Choose a folder…</Button>
</div>
