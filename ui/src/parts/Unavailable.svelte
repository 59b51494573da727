<!-- Stands in for a page whose data could not be loaded. -->
<script lang="ts">
  import { close } from "../api/calls";
  import Button from "./Button.svelte";
  import Sheet from "./Sheet.svelte";

  const { cause }: { cause: string } = $props();
</script>

<Sheet icon="alert" tone="bad" title="This cannot be shown" subtitle={cause} onescape={close}>
  {#snippet actions()}
    <div class="row">
      <span class="grow muted">Nothing has been approved.</span>
      <Button onclick={close}>Close</Button>
    </div>
  {/snippet}
</Sheet>
