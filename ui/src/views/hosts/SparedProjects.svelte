<!-- Offers to read the projects whose folders macOS would ask the person about. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import type { HostView } from "../../api/generated";
  import Problem from "../../parts/Problem.svelte";

  const { hosts }: { hosts: HostView[] } = $props();
</script>

{#if hosts.some((host) => host.spared_projects > 0)}
  <Problem
    tone="warn"
    text="Projects in Documents, Desktop, Downloads or on another drive may have servers of their own. Askfirst has not looked, because macOS will ask you about each of these places."
    fix={{ label: "Look there", run: () => ask("look_in_private_folders", {}) }}
  />
{/if}
