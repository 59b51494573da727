<!-- Keeps what only a programmer needs out of sight, until it is asked for. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  const { label = "Details", children }: { label?: string; children: Snippet } = $props();
</script>

<details>
  <summary>{label}</summary>
  <div class="stack">{@render children()}</div>
</details>

<style>
  summary {
    width: fit-content;
    color: var(--muted);
    font-size: var(--small);
    font-weight: 500;
  }

  :global(.note) summary {
    color: inherit;
  }

  div {
    margin-top: var(--gap-2);
  }
</style>
