<!-- A modal question. Nothing in it takes input until the guard has passed. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import { guardDeciding } from "../window/guard.svelte";
  import Problem from "./Problem.svelte";
  import Raw from "./Raw.svelte";

  interface Props {
    title: string;
    /** The id of what it decides, once that is drawn. */
    decides: string | undefined;
    error?: string;
    onclose: () => unknown;
    children: Snippet;
    actions: Snippet;
  }

  const { title, decides, error, onclose, children, actions }: Props = $props();
  const id = $props.id();
  guardDeciding(() => (decides ? [decides] : []));

  function show(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    dialog.querySelector("h2")?.focus();
    return () =>
      queueMicrotask(() => {
        const stays = opener instanceof HTMLElement && opener.isConnected;
        (stays ? opener : document.querySelector("h1"))?.focus();
      });
  }

  function keep(event: KeyboardEvent): void {
    event.stopPropagation();
    if (event.key !== "Escape") return;
    event.preventDefault();
    onclose();
  }
</script>

<dialog aria-labelledby={id} onkeydown={keep} {onclose} {@attach show}>
  <h2 {id} tabindex="-1"><Raw text={title} /></h2>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
  <div class="stack body" tabindex="0">{@render children()}</div>
  <div class="stack foot">
    {#if error}<Problem alert text={error} />{/if}
    <div class="row">{@render actions()}</div>
  </div>
</dialog>

<style>
  dialog {
    display: flex;
    flex-direction: column;
    width: min(620px, 100% - 48px);
    max-height: calc(100% - 48px);
    margin: auto;
    padding: 0;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-large);
    background: var(--page);
    box-shadow: 0 18px 50px rgb(0 0 0 / 30%);
    color: inherit;
  }

  dialog::backdrop {
    background: rgb(10 12 24 / 45%);
  }

  h2 {
    padding: 20px var(--gap-5) var(--gap-2);
    font-size: var(--large);
  }

  .body {
    align-content: start;
    gap: var(--gap-3);
    padding: var(--gap-1) var(--gap-5) 20px;
    overflow-y: auto;
    outline-offset: -2px;
  }

  .foot {
    padding: 14px var(--gap-5);
    border-top: 1px solid var(--line);
    background: var(--surface);
  }
</style>
