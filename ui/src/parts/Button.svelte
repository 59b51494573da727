<!-- Every button. One that approves takes a click or Space, never Enter. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { HTMLButtonAttributes } from "svelte/elements";

  import { guard } from "../window/guard.svelte";

  interface Props extends Omit<HTMLButtonAttributes, "onclick"> {
    onclick: () => unknown;
    approves?: boolean;
    look?: "plain" | "quiet" | "danger";
    /** Unlike `disabled`, this keeps the focus. */
    busy?: boolean;
    children: Snippet;
  }

  const {
    onclick,
    approves = false,
    look = "plain",
    busy = false,
    children,
    ...rest
  }: Props = $props();

  function refuseEnter(event: KeyboardEvent): void {
    if (approves && event.key === "Enter") event.preventDefault();
  }
</script>

<button
  type="button"
  class={[look, { approves }]}
  aria-disabled={busy || !guard.ready}
  onclick={() => busy || onclick()}
  onkeydown={refuseEnter}
  {...rest}
>
  {@render children()}
</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    min-height: 32px;
    padding: 4px 14px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--surface);
    box-shadow: var(--shadow);
    color: inherit;
    font: inherit;
    font-weight: 560;
    overflow-wrap: normal;
    transition: opacity 120ms;
  }

  button:hover {
    background: var(--sunken);
  }

  .approves {
    border-color: transparent;
    color: var(--accent);
  }

  .approves,
  .approves:hover {
    background: var(--accent-soft);
  }

  .approves:hover {
    border-color: var(--accent);
  }

  .quiet,
  .danger {
    border-color: transparent;
    background: none;
    box-shadow: none;
  }

  .quiet {
    min-height: 24px;
    padding: 2px 6px;
    color: var(--accent);
    font-size: var(--small);
  }

  .danger {
    padding-inline: var(--gap-2);
    color: var(--bad);
  }

  .danger:hover {
    background: var(--bad-soft);
  }

  .approves.danger {
    padding-inline: 14px;
    background: var(--bad-soft);
  }

  .approves.danger:hover {
    border-color: var(--bad);
  }

  button:disabled,
  [aria-disabled="true"] {
    opacity: 0.5;
  }
</style>
