<!-- Carries a profile's acknowledgements to another computer, and checks for drift. -->
<script lang="ts">
  import { ask, saveLock } from "../../api/calls";
  import type { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import FileButton from "../../parts/FileButton.svelte";
  import Progress from "../../parts/Progress.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { count, inSetUp, list } from "../../window/text";
  import { confirm } from "../confirm.svelte";

  const { profile, task }: { profile: string; task: Task } = $props();

  let result = $state("");
  let checking = $state(false);

  async function save(): Promise<void> {
    result = `Saved as ${await saveLock(profile)}`;
  }

  async function take(text: string): Promise<void> {
    const holds = await ask("describe_lock", { text });
    if (holds.length === 0) throw new Error("That list names no server.");
    confirm({
      id: "import_lock",
      title: `Accept the tools in this list${inSetUp(profile)}?`,
      warnings: ["These tools, and how their servers start, will count as accepted by you."],
      notes: holds,
      action: "Accept",
      run: async () => (result = `Accepted ${list(await ask("import_lock", { profile, text }))}.`),
    });
  }

  async function check(text: string): Promise<void> {
    [result, checking] = ["", true];
    const drift = await ask("check_lock", { profile, text, origin: null }).finally(
      () => (checking = false),
    );
    const lines = drift.map(
      ({ server, tool, change }) =>
        `\n${server}: ${tool === "(launch line)" ? "a way to start it" : tool} ${change}`,
    );
    result =
      drift.length > 0
        ? `${count(drift.length, "difference")} from the list:${lines.join("")}`
        : "The servers match the list.";
  }
</script>

<section class="stack">
  <h2 class="caption">The tools that you have accepted</h2>
  <div class="card">
    <div class="stack">
      <div class="row">
        <p class="grow hint">Save them as a list, for another computer or to compare with later.</p>
        <Button busy={task.busy} onclick={() => task.run(save)}>Save the list</Button>
        <FileButton label="Load a list…" {task} ontext={take} />
        <FileButton label="Compare…" {task} ontext={check} />
      </div>
      {#if checking}<Progress text="Asking each server…" />{/if}
      {#if result}<p role="status"><Raw text={result} /></p>{/if}
    </div>
  </div>
</section>
