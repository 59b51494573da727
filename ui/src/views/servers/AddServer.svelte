<!-- Defines a server that is typed in, or those of another program's config. -->
<script lang="ts">
  import type { ProfileView } from "../../api/generated";
  import { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Field from "../../parts/Field.svelte";
  import FileButton from "../../parts/FileButton.svelte";
  import ProfileMenu from "../../parts/ProfileMenu.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { editProfile } from "../confirm.svelte";
  import { go } from "../place.svelte";

  const { profiles, importing }: { profiles: ProfileView[]; importing: boolean } = $props();

  const task = new Task();
  const typed = $state({
    server: "",
    launch: "",
    variables: "",
    timeout: "",
    connect_timeout: "",
    ca_file: "",
    allow_http: false,
  });
  let profile = $state("default");
  let text = $state("");
  let only = $state("");
  const remote = $derived(/^\s*https?:/i.test(typed.launch));
  const plain = $derived(/^\s*http:/i.test(typed.launch));
  const back = (): void => go({ view: "servers" });

  function add(): Promise<void> {
    const words = { title: `Add ${typed.server.trim()} and start it?`, action: "Add and start" };
    // What has been hidden since it was typed does not count.
    const shown = { ...typed, ...(plain ? { ca_file: "" } : { allow_http: false }) };
    return editProfile(profile, { kind: "add", ...shown }, words, ({ added: [server = ""] }) =>
      go({ view: "servers", page: "pick", profile, server }),
    );
  }

  function copy(): Promise<void> {
    return editProfile(
      profile,
      {
        kind: "import",
        text,
        only: only
          .split(",")
          .map((name) => name.trim())
          .filter(Boolean),
      },
      { title: "Import these servers?", action: "Import" },
      back,
    );
  }

  const next = (): Promise<void> => task.run(importing ? copy : add);
</script>

<Sheet
  icon="plus"
  title={importing ? "Import a config" : "Add a server"}
  subtitle={importing
    ? "Copies its servers into a profile. None is started."
    : "Askfirst starts it once, so that you can pick its tools."}
  error={task.error}
  onescape={back}
>
  <div class="card">
    <div class="stack form">
      <ProfileMenu {profiles} bind:value={profile} />
      {#if importing}
        <Field
          label="Config"
          help="Paste a host's config, in JSON, TOML or YAML, or choose its file."
          rows={12}
          bind:value={text}
        />
        <Field
          label="Only these servers (optional)"
          help="Their names in the config, with commas between."
          bind:value={only}
          onenter={next}
        />
      {:else}
        <Field
          label="Name"
          help="What hosts, approvals and rules will know it by."
          bind:value={typed.server}
          onenter={next}
        />
        <Field
          label="Command or address"
          help="A command with its arguments, or an https address. Put quotes around a path with spaces."
          bind:value={typed.launch}
          onenter={next}
        />
        <Field
          label={remote ? "Headers (optional)" : "Variables (optional)"}
          placeholder={remote ? "Name: value" : "NAME=value"}
          help="One a line. What looks like a key is kept as a secret, not in the profile's file."
          rows={3}
          bind:value={typed.variables}
        />
        {#if plain}
          <label class="row">
            <input type="checkbox" bind:checked={typed.allow_http} />
            Allow plain http, even to another machine
          </label>
        {:else if remote}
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
      {/if}
    </div>
  </div>

  {#snippet actions()}
    <div class="row">
      <Button busy={task.busy} onclick={next}>Continue…</Button>
      {#if importing}<FileButton
          label="Choose a file…"
          {task}
          ontext={(read) => (text = read)}
        />{/if}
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
