<script lang="ts">
  import { startAtLogin } from "../../api/calls";
  import { Loaded, type Task } from "../../api/state.svelte";
  import Setting from "../../parts/Setting.svelte";

  const { task }: { task: Task } = $props();
  const starts = new Loaded(() => startAtLogin(null));
</script>

<Setting
  label="Start at login"
  help={starts.error ?? "Otherwise Askfirst starts when an AI app first needs it."}
  on={starts.value ?? false}
  onchange={(on) => task.run(async () => (starts.value = await startAtLogin(on)))}
/>
