<!-- What to do or to know before an edit of hosts' files is made. -->
<script lang="ts">
  import Problem from "../../parts/Problem.svelte";
  import { list } from "../../window/text";
  import type { HostsEdit } from "./edit.svelte";

  const { edit }: { edit: HostsEdit } = $props();
</script>

{#if edit.toQuit.length > 0}
  <Problem
    tone="warn"
    text="Quit {list(
      edit.toQuit,
    )} first, from its menu. Closing its window is not enough. While it runs, it can put its old settings back."
  />
{/if}
{#each edit.planned.value?.plan.cautions ?? [] as text, index (index)}
  <Problem tone="warn" {text} />
{/each}
