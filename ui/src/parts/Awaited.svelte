<!-- Loaded data, or why it could not be loaded, or that it is on its way. -->
<script lang="ts" generics="Value">
  import type { Snippet } from "svelte";

  import type { Loaded } from "../api/state.svelte";
  import Note from "./Note.svelte";
  import Progress from "./Progress.svelte";
  import Raw from "./Raw.svelte";

  const { data, children }: { data: Loaded<Value>; children: Snippet<[Value]> } = $props();
</script>

{#if data.value !== undefined}
  {@render children(data.value)}
{:else if data.error}
  <Note tone="bad" alert><Raw text={data.error} /></Note>
{:else}
  <Progress text="Loading…" />
{/if}
