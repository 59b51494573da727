<!-- One entry of the catalog: what it needs, and its card. Adding it leads to the tool picker. -->
<script lang="ts">
  import { untrack } from "svelte";

  import { ask } from "../../api/calls";
  import type { Card, CatalogEntry, ProfileView } from "../../api/generated";
  import { Loaded, Task } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Field from "../../parts/Field.svelte";
  import FolderField from "../../parts/FolderField.svelte";
  import Icon from "../../parts/Icon.svelte";
  import ProfileMenu from "../../parts/ProfileMenu.svelte";
  import Raw from "../../parts/Raw.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { confirm } from "../confirm.svelte";
  import { go } from "../place.svelte";
  import CardView from "./CardView.svelte";

  interface Props {
    profiles: ProfileView[];
    entry: CatalogEntry;
    onback: () => unknown;
  }

  const { profiles, entry, onback }: Props = $props();

  const task = new Task();
  let profile = $state("default");
  let name = $state(untrack(() => entry.name));
  let folder = $state("");
  const secrets = $state(
    Object.entries(untrack(() => entry.secrets)).map(([name, about]) => ({
      name,
      about: about ?? name,
      value: "",
    })),
  );

  const preview = (folder: string | null): Promise<Card> =>
    ask("preview_entry", { profile, entry: entry.name, name: entry.name, folder });
  // A path that is only half typed is no error yet.
  const card = new Loaded(() => preview(folder || null).catch(() => preview(null)));
  const missing = $derived(
    secrets.filter(({ name }) =>
      card.value?.secrets.some((own) => own.name === name && own.kept === "missing"),
    ),
  );
  const typed = $derived([
    name,
    ...(entry.folder ? [folder] : []),
    ...missing.map((it) => it.value),
  ]);

  function add(): void {
    const [server, chosen] = [name.trim(), entry.folder ? folder.trim() : null];
    confirm({
      id: "add_entry",
      title: `Add ${server} and start it?`,
      warnings: [
        card.value?.runs_code_locally
          ? `${card.value.source} will be downloaded, and kept away from your other files.`
          : `Askfirst will connect to ${card.value?.source}.`,
        ...(chosen ? [`It will be able to read ${chosen}.`] : []),
      ],
      notes: ["You pick its tools next."],
      action: "Add and start",
      async run() {
        for (const { name, value } of missing) {
          await ask("set_secret", { profile, name, value: value.trim() });
        }
        await ask("add_entry", { profile, entry: entry.name, name: server, folder: chosen });
        go({ view: "servers", page: "pick", profile, server, folder: chosen });
      },
    });
  }
</script>

<Sheet icon="plus" title={entry.title} subtitle={entry.about} error={task.error} onescape={onback}>
  <div class="card">
    <div class="stack">
      <ProfileMenu {profiles} bind:value={profile} />
      <Field label="Name" bind:value={name} />
      {#if entry.folder}
        <FolderField label={entry.folder} {task} bind:value={folder} />
      {/if}
      {#each missing as secret (secret.name)}
        <Field
          type="password"
          label={secret.about}
          help="It is locked away, and the AI never sees it."
          bind:value={secret.value}
        />
      {/each}
    </div>
    <p class="hint">Made by {entry.maker}: <Raw text={entry.docs} /></p>
  </div>
  <Awaited data={card}>
    {#snippet children(card)}<CardView {card} />{/snippet}
  </Awaited>

  {#snippet actions()}
    <div class="row">
      <Button onclick={onback}><Icon name="previous" />Catalog</Button>
      <span class="grow"></span>
      <Button disabled={!card.value || typed.some((text) => !text.trim())} onclick={add}>
        Add and pick tools…
      </Button>
    </div>
  {/snippet}
</Sheet>
