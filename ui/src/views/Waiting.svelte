<!-- What is broken and what waits. Each thing is decided in its own guarded window. -->
<script lang="ts">
  import { open } from "../api/calls";
  import type { Overview } from "../api/generated";
  import { troubles, waiting } from "../pages/waiting";
  import Button from "../parts/Button.svelte";
  import Empty from "../parts/Empty.svelte";
  import Icon from "../parts/Icon.svelte";
  import Note from "../parts/Note.svelte";
  import Problem from "../parts/Problem.svelte";
  import Raw from "../parts/Raw.svelte";
  import Sheet from "../parts/Sheet.svelte";
  import { resume } from "./confirm.svelte";
  import { showServer, stay } from "./place.svelte";
  import RulesProblem from "./settings/RulesProblem.svelte";

  const { overview }: { overview: Overview } = $props();
  const items = $derived(waiting(overview));
</script>

<Sheet
  icon="question"
  title="Waiting"
  subtitle="Questions, and changes for you to look at. Nothing here runs until you decide."
  onescape={stay}
>
  {#if overview.paused}
    <Note tone="warn">
      <div class="row">
        <span class="grow">Askfirst is paused, and refuses every call.</span>
        <Button look="quiet" onclick={resume}>End the pause…</Button>
      </div>
    </Note>
  {/if}
  {#each troubles(overview) as { text, server, profile }, index (index)}
    {#if profile}<RulesProblem {profile} {text} />{:else}
      <Problem
        {text}
        fix={server && { label: "Open it", run: () => showServer(server.profile, server.name) }}
      />{/if}
  {/each}

  {#if items.length > 0}
    <ul class="card">
      {#each items as { icon, title, detail, page }, index (index)}
        <li class="row item">
          <Icon name={icon} size={18} />
          <div class="grow">
            <h2 id="item-{index}">{title}</h2>
            <p class="hint brief"><Raw text={detail} /></p>
          </div>
          <Button aria-describedby="item-{index}" onclick={() => open(page)}>Review</Button>
        </li>
      {/each}
    </ul>
  {:else}
    <Empty
      icon="check"
      tone="good"
      title="Nothing waits for you"
      text="Askfirst will ask before a tool first runs, and when a server changes."
    />
  {/if}
</Sheet>

<style>
  .item {
    gap: var(--gap-3);
  }

  .item > :global(svg) {
    color: var(--warn);
  }
</style>
