<script lang="ts">
  import type { Snippet } from "svelte";

  import type { Tone } from "../style/tones";

  const { tone, children }: { tone: Tone; children: Snippet } = $props();
</script>

<span data-tone={tone}>{@render children()}</span>

<style>
  span {
    display: inline-flex;
    align-items: center;
    gap: 5px;
    padding: 2px 9px;
    border-radius: 99px;
    background: var(--tone-soft);
    color: var(--tone);
    font-size: var(--small);
    font-weight: 560;
    white-space: nowrap;
  }
</style>
