<!-- Marks prose as the server's own, so that it cannot pass for Askfirst's. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import Raw from "./Raw.svelte";

  interface Props {
    label: string;
    /** False for text that is not the server's own, and no more Askfirst's. */
    own?: boolean;
    children: Snippet;
  }

  const { label, own = true, children }: Props = $props();
</script>

<figure>
  <figcaption class="caption">
    <Raw text={label} />{own ? ", in the server's words" : ""}
  </figcaption>
  <blockquote>{@render children()}</blockquote>
</figure>

<style>
  figcaption::first-letter {
    text-transform: uppercase;
  }

  blockquote {
    margin-top: var(--gap-1);
    padding: 1px 0 1px 10px;
    border-left: 3px solid var(--line-strong);
    /* Stacked accents must not reach the text around it. */
    overflow: hidden;
  }
</style>
