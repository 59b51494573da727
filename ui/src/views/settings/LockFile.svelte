<!-- Carries a profile's acknowledgements to another computer, and checks for drift. -->
<script lang="ts">
  import { ask, saveLock } from "../../api/calls";
  import type { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import FileButton from "../../parts/FileButton.svelte";
  import Progress from "../../parts/Progress.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { count, list } from "../../window/text";
  import { confirm } from "../confirm.svelte";

  const { profile, task }: { profile: string; task: Task } = $props();

  let result = $state("");
  let checking = $state(false);

  async function save(): Promise<void> {
    result = `Saved as ${await saveLock(profile)}`;
  }

  async function take(text: string): Promise<void> {
    const holds = await ask("describe_lock", { text });
    if (holds.length === 0) throw new Error("The lock file holds no server.");
    confirm({
      id: "import_lock",
      title: `Acknowledge this lock file in the profile ${profile}?`,
      warnings: ["These definitions and launch lines will count as reviewed by you."],
      notes: holds,
      action: "Acknowledge",
      run: async () =>
        (result = `Acknowledged ${list(await ask("import_lock", { profile, text }))}.`),
    });
  }

  async function check(text: string): Promise<void> {
    [result, checking] = ["", true];
    const drift = await ask("check_lock", { profile, text, origin: null }).finally(
      () => (checking = false),
    );
    const lines = drift.map(({ server, tool, change }) => `\n${server}: ${tool} ${change}`);
    result =
      drift.length > 0
        ? `${count(drift.length, "difference")} from the lock file:${lines.join("")}`
        : "The servers match the lock file.";
  }
</script>

<section class="stack">
  <h2 class="caption">Lock file</h2>
  <div class="card">
    <div class="stack">
      <div class="row">
        <p class="grow hint">Carries what you have acknowledged to another computer.</p>
        <Button busy={task.busy} onclick={() => task.run(save)}>Export</Button>
        <FileButton label="Import…" {task} ontext={take} />
        <FileButton label="Check…" {task} ontext={check} />
      </div>
      {#if checking}<Progress text="Asking each server…" />{/if}
      {#if result}<p role="status"><Raw text={result} /></p>{/if}
    </div>
  </div>
</section>
