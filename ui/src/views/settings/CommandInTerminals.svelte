<script lang="ts">
  import { commandInTerminals } from "../../api/calls";
  import { Loaded, type Task } from "../../api/state.svelte";
  import Setting from "../../parts/Setting.svelte";

  const { task }: { task: Task } = $props();
  const found = new Loaded(() => commandInTerminals(null));
</script>

{#if typeof found.value === "boolean"}
  <Setting
    label="Add the askfirst command to terminals"
    help="Some messages name a command. With this on, a new terminal finds it."
    on={found.value}
    onchange={(on) => task.run(async () => (found.value = await commandInTerminals(on)))}
  />
{/if}
