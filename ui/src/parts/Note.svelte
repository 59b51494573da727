<!-- A sentence or two that must not be missed. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import type { Tone } from "../style/tones";
  import Icon from "./Icon.svelte";

  const {
    tone,
    alert = false,
    children,
  }: { tone: Tone; alert?: boolean; children: Snippet } = $props();
</script>

<div class="note" data-tone={tone} role={alert ? "alert" : undefined}>
  <Icon name={tone === "bad" || tone === "warn" ? "alert" : "info"} />
  <div class="grow">{@render children()}</div>
</div>

<style>
  .note {
    display: grid;
    grid-template-columns: 16px 1fr;
    align-items: start;
    gap: 10px;
    padding: 9px var(--gap-3);
    border-radius: var(--radius);
    background: var(--tone-soft);
    color: var(--tone);
    -webkit-user-select: text;
    user-select: text;
  }

  .note > :global(svg) {
    margin-top: 2px;
  }

  /* A button must not push its line away from the icon. */
  .note :global(button) {
    margin-block: -3px;
  }
</style>
