<!-- What the last revocation did and left running, with the way back. -->
<script lang="ts">
  import Button from "../../parts/Button.svelte";
  import Note from "../../parts/Note.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { count } from "../../window/text";
  import type { Revoking } from "./revoking.svelte";

  const { revoking }: { revoking: Revoking } = $props();
  const canUndo = $derived(Boolean(revoking.approvals.value?.undo));
  const left = $derived(revoking.endedAll ? revoking.rulesLeft.length : 0);
</script>

{#if revoking.notes.length > 0 || canUndo}
  <Note tone={left > 0 || revoking.notes.length > 1 ? "warn" : "accent"} alert>
    <div class="row">
      <p class="grow">
        <Raw text={revoking.notes.join(" ") || "You have just revoked something."} />
        {#if left > 0}That leaves {count(left, "rule")} under which tools run without asking.{/if}
      </p>
      {#if left > 0}
        <Button look="quiet" busy={revoking.task.busy} onclick={() => revoking.rule(null)}>
          End the rules too
        </Button>
      {/if}
      {#if canUndo}<Button look="quiet" onclick={() => revoking.undo()}>Undo…</Button>{/if}
    </div>
  </Note>
{/if}
