<!-- Something that is wrong, with the button that mends it if there is one. -->
<script lang="ts">
  import type { Tone } from "../style/tones";
  import Button from "./Button.svelte";
  import Message from "./Message.svelte";
  import Note from "./Note.svelte";

  interface Props {
    text: string;
    tone?: Tone;
    alert?: boolean;
    fix?: { label: string; run: () => unknown };
  }

  const { text, tone = "bad", alert = false, fix }: Props = $props();
</script>

<Note {tone} {alert}>
  <div class="row">
    <div class="grow"><Message {text} /></div>
    {#if fix}<Button look="quiet" onclick={fix.run}>{fix.label}</Button>{/if}
  </div>
</Note>

<style>
  .row {
    align-items: baseline;
  }
</style>
