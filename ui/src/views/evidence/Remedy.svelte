<!-- Something to do, as the gate words it, with the command that does it. -->
<script lang="ts">
  import type { Remedy } from "../../api/generated";
  import Raw from "../../parts/Raw.svelte";

  const { remedy }: { remedy: Remedy } = $props();
</script>

<Raw text={remedy.text} />
{#if remedy.command}<code class="mono"><Raw text={remedy.command} /></code>{/if}

<style>
  code {
    padding: 1px 5px;
    border-radius: 4px;
    background: var(--sunken);
  }
</style>
