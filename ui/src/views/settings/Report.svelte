<!-- Saves what a maintainer needs to look into a fault. -->
<script lang="ts">
  import { saveReport } from "../../api/calls";
  import type { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Raw from "../../parts/Raw.svelte";

  const { task }: { task: Task } = $props();

  let saved = $state("");

  async function save(): Promise<void> {
    saved = `Saved as ${await saveReport()}`;
  }
</script>

<section class="stack">
  <h2 class="caption">If something goes wrong</h2>
  <div class="card">
    <div class="stack">
      <div class="row">
        <p class="grow muted">
          A report names your servers and what failed. It holds no keys, and nothing that a tool was
          given or answered.
        </p>
        <Button busy={task.busy} onclick={() => task.run(save)}>Save a report</Button>
      </div>
      {#if saved}<p role="status"><Raw text={saved} /></p>{/if}
    </div>
  </div>
</section>
