<!-- Sentences of the gate's, with names set as code, and commands in a fold. All of it is inert. -->
<script lang="ts">
  import { apart } from "../window/text";
  import Details from "./Details.svelte";
  import Raw from "./Raw.svelte";

  const { text }: { text: string } = $props();
  const { plain, commands } = $derived(apart(text));
</script>

{#snippet set(sentences: string)}
  {#each sentences.split(/`([^`\n]+)`/) as text, index (index)}
    {#if index % 2}<code class="mono"><Raw {text} /></code>{:else}<Raw {text} />{/if}
  {/each}
{/snippet}

{@render set(plain)}
{#if commands}<Details><p>{@render set(commands)}</p></Details>{/if}
