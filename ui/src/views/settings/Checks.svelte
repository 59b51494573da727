<!-- What Askfirst needs from this computer, with a button for each thing that it lacks. -->
<script lang="ts">
  import type { Task } from "../../api/state.svelte";
  import Icon from "../../parts/Icon.svelte";
  import Problem from "../../parts/Problem.svelte";
  import type { Readiness } from "./readiness.svelte";

  const { readiness, task }: { readiness: Readiness; task: Task } = $props();
</script>

<section class="stack tight" aria-label="This computer">
  {#each readiness.checks as { text, isFine, fix }, index (index)}
    {#if isFine}
      <p class="row muted"><span data-tone="good"><Icon name="check" /></span>{text}</p>
    {:else}
      <Problem tone="warn" {text} fix={fix && { ...fix, run: () => task.run(fix.run) }} />
    {/if}
  {/each}
</section>

<style>
  span {
    display: flex;
    color: var(--tone);
  }
</style>
