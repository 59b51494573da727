<!-- Defines a server that is typed in, or changes one that was. -->
<script lang="ts">
  import { untrack } from "svelte";

  import type { ProfileView, TypedServer } from "../../api/generated";
  import { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Details from "../../parts/Details.svelte";
  import Field from "../../parts/Field.svelte";
  import ProfileMenu from "../../parts/ProfileMenu.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { editProfile } from "../confirm.svelte";
  import { go, showServer } from "../place.svelte";

  interface Props {
    profiles: ProfileView[];
    editing: boolean;
    start: { profile?: string; typed?: TypedServer };
  }

  const { profiles, editing, start }: Props = $props();

  const task = new Task();
  const typed = $state({
    server: "",
    launch: "",
    variables: "",
    timeout: "",
    connect_timeout: "",
    ca_file: "",
    allow_http: false,
    ...untrack(() => start.typed),
  });
  let profile = $state(untrack(() => start.profile ?? "default"));
  const remote = $derived(/^\s*https?:/i.test(typed.launch));
  const plain = $derived(/^\s*http:/i.test(typed.launch));
  const back = (): void => (editing ? showServer(profile, typed.server) : go({ view: "servers" }));

  function save(): Promise<void> {
    // What has been hidden since it was typed does not count.
    const shown = { ...typed, ...(plain ? { ca_file: "" } : { allow_http: false }) };
    if (editing) {
      const words = { title: `Start ${typed.server} this way from now on?`, action: "Save" };
      return editProfile(profile, { kind: "change", ...shown }, words, back);
    }
    const words = { title: `Add ${typed.server.trim()} and start it?`, action: "Add and start" };
    return editProfile(profile, { kind: "add", ...shown }, words, ({ added: [server = ""] }) =>
      go({ view: "servers", page: "pick", profile, server, typed: shown }),
    );
  }

  const next = (): Promise<void> => task.run(save);
</script>

<Sheet
  icon={editing ? "server" : "plus"}
  title={editing ? `Edit ${typed.server}` : "Add a server"}
  subtitle={editing
    ? "Its approvals, and your choices for its tools, stay as they are."
    : "Askfirst starts it once, so that you can pick its tools."}
  error={task.error}
  onescape={back}
>
  <div class="card">
    <div class="stack form">
      {#if !editing}
        <ProfileMenu {profiles} bind:value={profile} />
        <Field
          label="Name"
          help="What you and your AI apps will call it."
          bind:value={typed.server}
          onenter={next}
        />
      {/if}
      <Field
        label="Command or address"
        help="Copy it from the server's instructions. Put quotes around a folder with spaces in its name."
        bind:value={typed.launch}
        onenter={next}
      />
      <Field
        label="Keys and settings (optional)"
        placeholder={remote ? "Name: value" : "NAME=value"}
        help="One a line, if its instructions name any. What looks like a key is locked away."
        rows={3}
        bind:value={typed.variables}
      />
      {#if plain}
        <label class="row">
          <input type="checkbox" bind:checked={typed.allow_http} />
          Allow an unencrypted connection, even to another computer
        </label>
      {/if}
    </div>
    <Details>
      {#if remote && !plain}
        <Field
          label="Certificates (optional)"
          help="The full path of a PEM file to trust for this server, beside the system's."
          bind:value={typed.ca_file}
          onenter={next}
        />
      {/if}
      <div class="row pair">
        <Field
          label="Seconds to start (optional)"
          placeholder="60"
          help="How long the server may take to answer its first message."
          bind:value={typed.connect_timeout}
          onenter={next}
        />
        <Field
          label="Seconds for a call (optional)"
          placeholder="120"
          help="A call that runs longer fails."
          bind:value={typed.timeout}
          onenter={next}
        />
      </div>
    </Details>
  </div>

  {#snippet actions()}
    <div class="row">
      <Button busy={task.busy} onclick={next}>Continue…</Button>
      <span class="grow"></span>
      <Button onclick={back}>Cancel</Button>
    </div>
  {/snippet}
</Sheet>

<style>
  .form {
    gap: var(--gap-4);
    padding: var(--gap-4);
  }

  .pair {
    align-items: start;
    gap: var(--gap-4);
  }
</style>
