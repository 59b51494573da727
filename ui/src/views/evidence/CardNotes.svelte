<!-- What the person adds to a card: an owner, notes and the example call. -->
<script lang="ts">
  import { untrack } from "svelte";

  import { ask } from "../../api/calls";
  import type { Card } from "../../api/generated";
  import { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Field from "../../parts/Field.svelte";
  import Note from "../../parts/Note.svelte";
  import Problem from "../../parts/Problem.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { pieces } from "../../window/text";
  import { confirm } from "../confirm.svelte";

  const { card }: { card: Card } = $props();

  // The card is loaded again at every change, which must not undo what is being typed.
  const saved = untrack(() => card);
  let owner = $state(saved.owner);
  let notes = $state(saved.notes);
  const example = $state({ tool: "", arguments: "{}", expect: "", ...saved.example });

  const key = $derived({ profile: card.profile, server: card.name });
  const readers = $derived(card.reads.filter((tool) => tool.access !== "hidden"));
  const [noting, trying] = [new Task(), new Task()];
  let outcome = $state.raw<{ ok: boolean; detail: string } | null>(null);

  async function run(): Promise<void> {
    outcome = null;
    outcome = await ask("try_example", { ...key, origin: null });
  }

  function save(): void {
    const call = { ...example };
    confirm({
      id: "set_example",
      title: "Save this example call?",
      warnings: [`Each test and check will call ${call.tool} with ${call.arguments}, unasked.`],
      notes: ["This approves nothing for an AI app."],
      action: "Save and try",
      run: () => ask("set_example", { ...key, example: call }).then(() => void trying.run(run)),
    });
  }

  async function remove(): Promise<void> {
    await ask("set_example", { ...key, example: null });
    [example.tool, outcome] = ["", null];
  }

  const spelt = (name: string): string =>
    pieces(name)
      .map((piece) => piece.text)
      .join("");
</script>

<section class="stack">
  <h2 class="caption">Your notes</h2>
  <div class="card">
    <div class="stack">
      <Field label="Who looks after it" bind:value={owner} />
      <Field label="Notes" rows={3} bind:value={notes} />
      {#if noting.error}<Problem alert text={noting.error} />{/if}
      <div class="row">
        <span class="grow"></span>
        <Button
          busy={noting.busy}
          disabled={owner.trim() === card.owner && notes.trim() === card.notes}
          onclick={() => noting.run(() => ask("set_notes", { ...key, owner, notes }))}
        >
          Save notes
        </Button>
      </div>
    </div>
    <div class="stack">
      <label class="stack tight">
        <h3>Example call</h3>
        <select class="control" bind:value={example.tool}>
          <option value="">None</option>
          {#each readers as { name } (name)}<option value={name}>{spelt(name)}</option>{/each}
        </select>
      </label>
      {#if example.tool}
        <Field label="Details of the call, as JSON" bind:value={example.arguments} />
        <Field label="The result must contain" bind:value={example.expect} />
      {/if}
      {#if trying.error}<Problem alert text={trying.error} />{/if}
      {#if outcome}
        <Note tone={outcome.ok ? "good" : "bad"} alert><Raw text={outcome.detail} /></Note>
      {/if}
      <div class="row">
        <span class="grow hint">One call that only reads, for tests and checks to make.</span>
        {#if card.example}
          <Button look="danger" onclick={() => trying.run(remove)}>Delete</Button>
          <Button busy={trying.busy} onclick={() => trying.run(run)}>Try it</Button>
        {/if}
        <Button disabled={!example.tool} onclick={save}>Save…</Button>
      </div>
    </div>
  </div>
</section>
