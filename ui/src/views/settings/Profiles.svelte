<!-- Makes and deletes profiles, and sets how the chosen one asks. -->
<script lang="ts">
  import { untrack } from "svelte";

  import { ask, open } from "../../api/calls";
  import type { Mode, ProfileEdit, ProfileView } from "../../api/generated";
  import type { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Details from "../../parts/Details.svelte";
  import Field from "../../parts/Field.svelte";
  import Note from "../../parts/Note.svelte";
  import ProfileMenu from "../../parts/ProfileMenu.svelte";
  import Segments from "../../parts/Segments.svelte";
  import Setting from "../../parts/Setting.svelte";
  import { inSetUp } from "../../window/text";
  import { confirm, editProfile } from "../confirm.svelte";
  import StrayRules from "../servers/StrayRules.svelte";
  import LockFile from "./LockFile.svelte";
  import RulesProblem from "./RulesProblem.svelte";
  import Secrets from "./Secrets.svelte";

  const { profiles, first, task }: { profiles: ProfileView[]; first: string; task: Task } =
    $props();

  const MODES = { ask: "Ask", trust: "Trust", unattended: "Never ask" };
  const MEANINGS: Record<Mode, string> = {
    ask: "A tool asks until you approve it.",
    trust: "A tool that you have accepted runs. New and changed tools ask.",
    unattended: "Tools that only read, and those that you allowed, run. The rest is refused.",
  };

  let profile = $state(untrack(() => first));
  let name = $state("");
  const view = $derived(profiles.find((it) => it.name === profile));

  function edit(change: ProfileEdit): Promise<void> {
    return task.run(() =>
      editProfile(profile, change, {
        title: `Let more run${inSetUp(profile)} without asking?`,
        action: "Change it",
      }),
    );
  }

  function create(): Promise<void> {
    return task.run(async () => ([profile, name] = [await ask("create_profile", { name }), ""]));
  }

  function remove(): void {
    confirm({
      id: "delete_profile",
      title: `Delete the set-up ${profile}?`,
      warnings: ["Its servers, rules, approvals, blocks and keys are deleted."],
      action: "Delete",
      erases: true,
      run: () => ask("delete_profile", { profile }).then(() => (profile = "default")),
    });
  }
</script>

<ProfileMenu {profiles} bind:value={profile} />

{#if view}
  {#if view.error}<RulesProblem {profile} text={view.error} />{/if}
  <StrayRules watch={profiles} {profile} />
  {#if view.edit}
    <Note tone="warn">
      <div class="row">
        <span class="grow">
          An edit of your rules waits for you. Decide on that before you change more.
        </span>
        <Button look="quiet" onclick={() => open({ page: "rule_edit", profile })}>Review</Button>
      </div>
    </Note>
  {/if}
  <section class="stack">
    <h2 class="caption">How Askfirst asks{inSetUp(profile)}</h2>
    <div class="card">
      <div class="row">
        <div class="grow">
          <h3>Mode</h3>
          <p class="hint">{MEANINGS[view.mode]}</p>
        </div>
        <Segments
          label="Mode"
          options={MODES}
          busy={task.busy}
          value={view.mode}
          onchoose={(mode) => edit({ kind: "mode", mode })}
        />
      </div>
      <Setting
        label="Preview first"
        help="A tool set to “Ask every time” first shows the AI what it would do, and runs only when confirmed."
        on={view.strict}
        onchange={(strict) => edit({ kind: "strict", strict })}
      />
    </div>
  </section>
  {#key profile}
    <Secrets {profile} {task} />
    <LockFile {profile} {task} />
  {/key}
{/if}

<Details label="Separate set-ups, such as for work and home">
  <p class="hint">Each set-up has its own servers, rules, approvals and keys.</p>
  <div class="row">
    <Field
      bare
      label="Name of a new set-up"
      placeholder="Name of a new set-up"
      bind:value={name}
      onenter={create}
    />
    <Button busy={task.busy} onclick={create}>Create</Button>
    <Button look="danger" onclick={remove}>Delete this set-up…</Button>
  </div>
</Details>
