<!-- Makes and deletes profiles, and sets how the chosen one asks. -->
<script lang="ts">
  import { ask, open } from "../../api/calls";
  import type { Mode, ProfileEdit, ProfileView } from "../../api/generated";
  import type { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Field from "../../parts/Field.svelte";
  import Note from "../../parts/Note.svelte";
  import ProfileMenu from "../../parts/ProfileMenu.svelte";
  import Raw from "../../parts/Raw.svelte";
  import Segments from "../../parts/Segments.svelte";
  import Setting from "../../parts/Setting.svelte";
  import { confirm, editProfile } from "../confirm.svelte";
  import StrayRules from "../servers/StrayRules.svelte";
  import LockFile from "./LockFile.svelte";
  import Secrets from "./Secrets.svelte";

  const { profiles, task }: { profiles: ProfileView[]; task: Task } = $props();

  const MODES = { ask: "Ask", trust: "Trust", unattended: "Unattended" };
  const MEANINGS: Record<Mode, string> = {
    ask: "A tool asks until you approve it.",
    trust: "An acknowledged tool runs. New and changed tools ask.",
    unattended: "Nothing asks. Readers and allowed tools run, and the rest is refused.",
  };

  let profile = $state("default");
  let name = $state("");
  const view = $derived(profiles.find((it) => it.name === profile));

  function edit(change: ProfileEdit): Promise<void> {
    return task.run(() =>
      editProfile(profile, change, {
        title: `Let the profile ${profile} allow more?`,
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
      title: `Delete the profile ${profile}?`,
      warnings: ["Its servers, rules, approvals, blocks and secrets are deleted."],
      action: "Delete",
      erases: true,
      run: () => ask("delete_profile", { profile }).then(() => (profile = "default")),
    });
  }
</script>

<div class="row">
  <ProfileMenu {profiles} bind:value={profile} />
  <Field
    bare
    label="Name of a new profile"
    placeholder="Name of a new profile"
    bind:value={name}
    onenter={create}
  />
  <Button busy={task.busy} onclick={create}>Create</Button>
</div>

{#if view}
  {#if view.error}<Note tone="bad"><Raw text={view.error} /></Note>{/if}
  <StrayRules watch={profiles} {profile} />
  {#if view.edit}
    <Note tone="warn">
      <div class="row">
        <span class="grow">
          An edit of its file waits for you. Decide on that before you change more.
        </span>
        <Button look="quiet" onclick={() => open({ page: "rule_edit", profile })}>Review</Button>
      </div>
    </Note>
  {/if}
  <section class="stack">
    <h2 class="caption">Profile: {profile}</h2>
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
        label="Strict"
        help="A tool set to “Ask always” returns a preview first, and runs only when confirmed."
        on={view.strict}
        onchange={(strict) => edit({ kind: "strict", strict })}
      />
    </div>
  </section>
  {#key profile}
    <Secrets {profile} {task} />
    <LockFile {profile} {task} />
  {/key}
  <div><Button look="danger" onclick={remove}>Delete this profile…</Button></div>
{/if}
