<!-- Chooses the view, and says whether Askfirst is on. -->
<script lang="ts">
  import { tour } from "../api/calls";
  import type { Overview } from "../api/generated";
  import { troubles, waiting } from "../pages/waiting";
  import Button from "../parts/Button.svelte";
  import Chip from "../parts/Chip.svelte";
  import Icon from "../parts/Icon.svelte";
  import { go, place, type View, VIEWS } from "./place.svelte";

  const { overview }: { overview: Overview } = $props();
  const waits = $derived(waiting(overview).length);
  const [tone, status] = $derived.by(() => {
    if (overview.paused) return ["warn", "Paused"];
    return troubles(overview).length > 0 ? ["bad", "Needs attention"] : ["good", "On"];
  });
</script>

<nav aria-label="Views">
  <div class="brand">
    <strong>Askfirst</strong>
    <p class="row caption" role="status"><span class="dot" data-tone={tone}></span>{status}</p>
  </div>
  {#each Object.keys(VIEWS) as View[] as view, index (view)}
    <Button
      aria-current={place.now.view === view ? "page" : "false"}
      aria-keyshortcuts="Control+{index + 1}"
      onclick={() => go({ view })}
    >
      <Icon name={VIEWS[view].icon} size={17} />
      <span class="grow">{VIEWS[view].title}</span>
      {#if view === "waiting" && waits > 0}<Chip tone="warn">{waits}</Chip>{/if}
    </Button>
  {/each}
  <span class="grow"></span>
  <Button look="quiet" onclick={tour}>Try it: a short tour</Button>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    gap: 2px;
    padding: 20px 10px var(--gap-4);
    border-right: 1px solid var(--line);
    background: var(--surface);
    overflow-y: auto;
  }

  .brand {
    padding: 0 11px 18px;
  }

  strong {
    font-size: var(--large);
    font-weight: 680;
    letter-spacing: -0.015em;
  }

  .dot {
    width: 8px;
    height: 8px;
    border-radius: 50%;
    background: var(--tone);
  }

  nav > :global(button[aria-current]) {
    gap: 10px;
    min-height: 35px;
    padding-inline: 10px 6px;
    border-color: transparent;
    box-shadow: none;
    text-align: left;
  }

  nav > :global(button[aria-current="page"]:not(.quiet)) {
    background: var(--accent-soft);
    color: var(--accent);
  }

  @media (max-height: 420px) {
    nav {
      padding-block: var(--gap-3) var(--gap-2);
    }

    .brand {
      padding-bottom: var(--gap-2);
    }

    nav > :global(button[aria-current]) {
      min-height: 30px;
    }
  }
</style>
