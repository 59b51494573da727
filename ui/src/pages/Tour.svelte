<!-- The step that the tour has reached. Its questions come as real ones do. -->
<script lang="ts">
  import { close, goOn, open } from "../api/calls";
  import type { Queued, Step } from "../api/generated";
  import Button from "../parts/Button.svelte";
  import Sheet from "../parts/Sheet.svelte";
  import { guardShowing } from "../window/guard.svelte";

  const { step, queue }: { step: Step | null; queue: Queued[] } = $props();

  const newest = $derived(queue.at(-1));
  guardShowing(() => [step?.title ?? ""]);

  function showQuestion(): void {
    if (newest) void open({ page: "question", id: newest.id });
  }
</script>

<Sheet
  icon={step?.kind === "end" ? "check" : "question"}
  tone={step?.kind === "end" ? "good" : "accent"}
  title={step?.title ?? "Getting ready…"}
  subtitle="A tour of Askfirst"
  onescape={close}
>
  <p aria-live="polite">{step?.text}</p>

  {#snippet actions()}
    <div class="row">
      {#if step?.kind !== "end"}<Button look="quiet" onclick={close}>End the tour</Button>{/if}
      <span class="grow"></span>
      {#if step?.kind === "ask"}
        <Button busy={!newest} onclick={showQuestion}>Open the question</Button>
      {:else}
        <Button busy={!step} onclick={goOn}>{step?.kind === "end" ? "Done" : "Next"}</Button>
      {/if}
    </div>
  {/snippet}
</Sheet>
