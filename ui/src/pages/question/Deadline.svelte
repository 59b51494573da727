<!-- How long the app that asked will wait, and what an answer does after that. -->
<script lang="ts">
  import type { Queued } from "../../api/generated";
  import Note from "../../parts/Note.svelte";
  import { count } from "../../window/text";

  const { host, queued }: { host: string; queued: Queued } = $props();

  let now = $state(Date.now());
  $effect(() => {
    const timer = setInterval(() => (now = Date.now()), 1000);
    return () => clearInterval(timer);
  });

  const seconds = $derived(Math.max(0, Math.ceil(((queued.deadline ?? now) - now) / 1000)));
  const left = $derived(
    seconds < 120 ? count(seconds, "more second") : count(Math.floor(seconds / 60), "more minute"),
  );
</script>

{#if queued.waiting === 0}
  <Note tone="warn" alert>
    Too late: {host} has stopped waiting, and this did not run. Approving now runs nothing by itself.
    It lets this through when you ask {host} to try again: within two minutes, if you approve it once.
  </Note>
{:else}
  <p class="hint" role="timer">
    {host} will wait {left}.
    {#if queued.waiting > 1}{queued.waiting} calls wait for this answer. The first is shown.{/if}
  </p>
{/if}
