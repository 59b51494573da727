<!-- Keeps a long text to a few lines, so that it cannot push what follows it out of sight. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import Button from "./Button.svelte";

  const { height = 100, children }: { height?: number; children: Snippet } = $props();

  let fullHeight = $state(0);
  let open = $state(false);
  const long = $derived(fullHeight > height);
</script>

<div class={["fold", { faded: long && !open }]} style:max-height={open ? null : `${height}px`}>
  <div bind:offsetHeight={fullHeight}>{@render children()}</div>
</div>
{#if long}
  <div class="switch">
    <Button look="quiet" aria-expanded={open} onclick={() => (open = !open)}>
      {open ? "Show less" : "Show all"}
    </Button>
  </div>
{/if}

<style>
  .fold {
    overflow: hidden;
  }

  .faded {
    -webkit-mask-image: linear-gradient(black 75%, transparent);
    mask-image: linear-gradient(black 75%, transparent);
  }

  .switch {
    margin-left: -7px;
  }
</style>
