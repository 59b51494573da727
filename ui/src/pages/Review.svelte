<!-- A server's unreviewed changes, to accept or block one by one. -->
<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";

  import { ask, close } from "../api/calls";
  import type { ChangeView, ReviewVerdict } from "../api/generated";
  import { Loaded, Task } from "../api/state.svelte";
  import Button from "../parts/Button.svelte";
  import Note from "../parts/Note.svelte";
  import Sheet from "../parts/Sheet.svelte";
  import Unavailable from "../parts/Unavailable.svelte";
  import { guardShowing } from "../window/guard.svelte";
  import { count, inSetUp, list } from "../window/text";
  import Change from "./Change.svelte";

  const { profile, server, changes }: { profile: string; server: string; changes: number } =
    $props();

  const open = new Loaded(() => (void changes, ask("get_changes", { profile, server })));
  const task = new Task();
  const restart = new SvelteSet<string>();
  const harmless = $derived(open.value?.filter((change) => change.harmless) ?? []);
  guardShowing(() => open.value?.map((change) => change.id) ?? (open.error ? [] : undefined));

  function review(decided: ChangeView[], verdict: ReviewVerdict): Promise<void> {
    return task.run(async () => {
      await ask("review", {
        profile,
        server,
        changes: decided.map((change) => change.id),
        verdict,
      });
      if (verdict === "accept")
        decided.flatMap((change) => change.restart).forEach((host) => restart.add(host));
      // The button that had the focus is about to go.
      document.querySelector("h1")?.focus();
    });
  }
</script>

{#if open.value}
  {const left = $derived(open.value.length)}
  <Sheet
    icon={left ? "changes" : "check"}
    tone={left ? "warn" : "good"}
    title={left ? `${server} has changed` : `${server} has nothing left to review`}
    subtitle={left
      ? `${count(left, "change")}${inSetUp(profile)}. The AI sees no new text until you accept it.`
      : "If it changes again, Askfirst will tell you."}
    error={task.error}
    onescape={close}
  >
    {#if restart.size > 0}
      <Note tone="accent" alert>Restart {list([...restart])} to use what you accepted.</Note>
    {/if}
    {#each open.value as change (change.id)}
      <Change {change} busy={task.busy} onverdict={(verdict) => review([change], verdict)} />
    {/each}

    {#snippet actions()}
      <div class="row">
        {#if harmless.length > 0}
          <Button
            approves
            busy={task.busy}
            aria-describedby="harmless"
            onclick={() => review(harmless, "accept")}
          >
            Accept all harmless
          </Button>
          <span id="harmless" class="caption">
            {harmless.length} of {left}: those marked harmless
          </span>
        {/if}
        <span class="grow"></span>
        <Button onclick={close}>{left ? "Later" : "Close"}</Button>
      </div>
    {/snippet}
  </Sheet>
{:else if open.error}
  <Unavailable cause={open.error} />
{/if}
