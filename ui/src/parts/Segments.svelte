<!-- One of a few options. Arrow keys move between them, and only a press chooses. -->
<script lang="ts" generics="Value extends string">
  import Button from "./Button.svelte";

  interface Props {
    label: string;
    options: Record<Value, string>;
    value: Value;
    busy?: boolean;
    onchoose: (value: Value) => unknown;
  }

  const { label, options, value, busy, onchoose }: Props = $props();

  function move(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const { previousElementSibling, nextElementSibling } = event.currentTarget;
    const next = { ArrowLeft: previousElementSibling, ArrowRight: nextElementSibling }[event.key];
    if (next instanceof HTMLElement) next.focus();
  }
</script>

<div role="group" aria-label={label}>
  {#each Object.entries(options) as [Value, string][] as [option, words] (option)}
    <Button
      aria-pressed={option === value}
      tabindex={option === value ? 0 : -1}
      {busy}
      onkeydown={move}
      onclick={() => onchoose(option)}
    >
      {words}
    </Button>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex: none;
    justify-self: start;
    gap: 2px;
    padding: 2px;
    border: 1px solid var(--line);
    border-radius: 9px;
    background: var(--sunken);
  }

  div > :global(button[aria-pressed]) {
    min-height: 26px;
    padding: 2px 11px;
    font-size: var(--small);
  }

  div > :global(button[aria-pressed="false"]) {
    border-color: transparent;
    background: none;
    box-shadow: none;
    color: var(--muted);
  }

  div > :global(button[aria-pressed="false"]:hover) {
    color: var(--text);
  }
</style>
