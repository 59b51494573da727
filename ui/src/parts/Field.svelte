<!-- A labelled box for text: one line, or with `rows` several. -->
<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";

  interface Props {
    label: string;
    value: string;
    help?: string;
    placeholder?: string;
    type?: HTMLInputAttributes["type"];
    rows?: number;
    /** Leaves the label to screen readers. */
    bare?: boolean;
    onenter?: () => unknown;
  }

  let {
    label,
    value = $bindable(),
    help,
    placeholder,
    type = "text",
    rows,
    bare,
    onenter,
  }: Props = $props();
  const id = $props.id();
  const shared = $derived({
    id,
    placeholder,
    spellcheck: false,
    autocomplete: "off",
    autocapitalize: "off",
    "aria-describedby": help && `${id}-help`,
  } as const);
</script>

<div class="field grow">
  <label for={id} class={{ unseen: bare }}>{label}</label>
  {#if rows}
    <textarea class="control mono" {rows} {...shared} bind:value></textarea>
  {:else}
    <input
      class="control"
      {type}
      {...shared}
      bind:value
      onkeydown={(event) => event.key === "Enter" && onenter?.()}
    />
  {/if}
  {#if help}<p id="{id}-help" class="hint">{help}</p>{/if}
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--gap-1);
  }

  label {
    font-weight: 560;
  }

  textarea {
    resize: vertical;
  }
</style>
