<!-- A tool's name, what it can do, and the start of what its server says of it. -->
<script lang="ts">
  import type { ToolView } from "../../api/generated";
  import Chip from "../../parts/Chip.svelte";
  import EffectChips from "../../parts/EffectChips.svelte";
  import Raw from "../../parts/Raw.svelte";

  const { tool }: { tool: ToolView } = $props();
</script>

<div class="grow stack tight summary">
  <div class="row wrap">
    <h2 class="mono"><Raw text={tool.name} /></h2>
    {#if tool.standing === "new" || tool.standing === "changed"}<Chip tone="bad">
        {tool.standing}
      </Chip>{/if}
    <EffectChips effects={tool.effects} />
  </div>
  {#if tool.description}
    <p class="hint brief"><q><Raw text={tool.description.trim().slice(0, 400)} /></q></p>
  {/if}
</div>

<style>
  /* In a narrow window, what stands beside it goes below. */
  .summary {
    flex-basis: 260px;
  }
</style>
