<!-- Defines the servers of another program's config. -->
<script lang="ts">
  import type { ProfileView } from "../../api/generated";
  import { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Field from "../../parts/Field.svelte";
  import FileButton from "../../parts/FileButton.svelte";
  import ProfileMenu from "../../parts/ProfileMenu.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { editProfile } from "../confirm.svelte";
  import { go, showServer } from "../place.svelte";

  const { profiles }: { profiles: ProfileView[] } = $props();

  const task = new Task();
  let profile = $state("default");
  let text = $state("");
  let names = $state("");
  const back = (): void => go({ view: "servers" });

  function copy(): Promise<void> {
    const only = names.split(",").flatMap((name) => name.trim() || []);
    const words = { title: "Import these servers?", action: "Import" };
    return editProfile(
      profile,
      { kind: "import", text, only },
      words,
      ({ added: [first, more] }) => (first && !more ? showServer(profile, first) : back()),
    );
  }

  const next = (): Promise<void> => task.run(copy);
</script>

<Sheet
  icon="plus"
  title="Paste settings"
  subtitle="Copies the servers in them into Askfirst. None is started."
  error={task.error}
  onescape={back}
>
  <div class="card">
    <div class="stack">
      <ProfileMenu {profiles} bind:value={profile} />
      <Field
        label="Settings to copy"
        help="Paste the block that a server's instructions give, or choose an AI app's settings file."
        rows={12}
        bind:value={text}
      />
      <Field
        label="Only these servers (optional)"
        help="Their names, with commas between."
        bind:value={names}
        onenter={next}
      />
    </div>
  </div>

  {#snippet actions()}
    <div class="row">
      <Button busy={task.busy} onclick={next}>Continue…</Button>
      <FileButton label="Choose a file…" {task} ontext={(read) => (text = read)} />
      <span class="grow"></span>
      <Button onclick={back}>Cancel</Button>
    </div>
  {/snippet}
</Sheet>
