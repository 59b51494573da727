<!-- The frame of a page: a heading, a body that scrolls, and actions that stay in sight. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import type { Tone } from "../style/tones";
  import { guard } from "../window/guard.svelte";
  import Icon from "./Icon.svelte";
  import type { IconName } from "./icons";
  import Problem from "./Problem.svelte";

  interface Props {
    icon: IconName;
    tone?: Tone;
    title: string;
    subtitle?: string;
    error?: string;
    onescape: () => unknown;
    corner?: Snippet;
    children?: Snippet;
    actions?: Snippet;
  }

  const {
    icon,
    tone = "accent",
    title,
    subtitle,
    error,
    onescape,
    corner,
    children,
    actions,
  }: Props = $props();

  function escape(event: KeyboardEvent): void {
    if (event.key === "Escape" && !event.repeat) onescape();
  }
</script>

<svelte:window onkeydown={escape} />

<div class="sheet" data-ready={guard.ready}>
  <header>
    <div class="badge" data-tone={tone}><Icon name={icon} size={22} /></div>
    <div class="grow">
      <!-- The focus starts here: a screen reader reads it, and a stray key presses nothing. -->
      <h1 tabindex="-1" aria-describedby="subtitle" {@attach (heading) => heading.focus()}>
        {title}
      </h1>
      <p id="subtitle" class="muted">{subtitle}</p>
    </div>
    {@render corner?.()}
  </header>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
  <main tabindex="0">{@render children?.()}</main>
  {#if actions || error}
    <footer class="stack">
      {#if error}<Problem alert text={error} />{/if}
      {@render actions?.()}
    </footer>
  {/if}
</div>

<style>
  .sheet {
    display: grid;
    grid-template: auto minmax(80px, 1fr) auto / minmax(0, 1fr);
    height: 100%;
    overflow-y: auto;
  }

  header {
    display: flex;
    align-items: flex-start;
    gap: 14px;
    padding: 20px var(--gap-5) var(--gap-3);
  }

  header p {
    margin-top: 2px;
  }

  .badge {
    display: grid;
    flex: none;
    place-items: center;
    width: 42px;
    height: 42px;
    border-radius: var(--radius-large);
    background: var(--tone-soft);
    color: var(--tone);
  }

  main {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: var(--gap-3);
    padding: var(--gap-1) var(--gap-3) var(--gap-4) var(--gap-5);
    overflow-y: scroll;
  }

  main:focus-visible {
    outline-offset: -2px;
  }

  /* A scroll bar that hides itself would hide that there is more to read. */
  main::-webkit-scrollbar {
    width: var(--gap-3);
  }

  main::-webkit-scrollbar-thumb {
    border: 3px solid var(--page);
    border-radius: 6px;
    background: var(--line-strong);
  }

  footer {
    padding: 14px var(--gap-5);
    border-top: 1px solid var(--line);
    background: var(--surface);
  }
</style>
