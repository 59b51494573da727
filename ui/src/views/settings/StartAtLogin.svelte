<script lang="ts">
  import { startAtLogin } from "../../api/calls";
  import { Loaded, type Task } from "../../api/state.svelte";
  import Setting from "../../parts/Setting.svelte";

  const { task }: { task: Task } = $props();
  const starts = new Loaded(() => startAtLogin(null));
</script>

<Setting
  label="Start at login"
  help={starts.error ??
    (starts.value
      ? "Askfirst is ready before your AI apps are."
      : "While this is off, the first AI app that needs Askfirst has to start it.")}
  on={starts.value ?? false}
  onchange={(on) => task.run(async () => (starts.value = await startAtLogin(on)))}
/>
