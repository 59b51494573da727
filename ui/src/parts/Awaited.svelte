<!-- Loaded data, or why it could not be loaded, or that it is on its way. -->
<script lang="ts" generics="Value">
  import type { Snippet } from "svelte";

  import type { Loaded } from "../api/state.svelte";
  import Problem from "./Problem.svelte";
  import Progress from "./Progress.svelte";

  const { data, children }: { data: Loaded<Value>; children: Snippet<[Value]> } = $props();
</script>

{#if data.value !== undefined}
  {@render children(data.value)}
{:else if data.error}
  <Problem alert text={data.error} />
{:else}
  <Progress text="Loading…" />
{/if}
