<!-- A profile's secrets, by name. No value ever comes back to the page. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import { Loaded, type Task } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Field from "../../parts/Field.svelte";
  import { confirm } from "../confirm.svelte";

  const { profile, task }: { profile: string; task: Task } = $props();

  let writes = $state(0);
  let name = $state("");
  let value = $state("");
  const names = new Loaded(() => (void writes, ask("list_secrets", { profile })));

  function store(): Promise<void> {
    return task.run(async () => {
      if (!name.trim() || !value) throw new Error("Give the key a name and a value.");
      await ask("set_secret", { profile, name: name.trim(), value });
      [name, value, writes] = ["", "", writes + 1];
    });
  }

  function remove(name: string): void {
    confirm({
      id: "delete_secret",
      title: `Delete the key ${name}?`,
      warnings: ["A server that needs it will not start. Its value cannot be brought back."],
      action: "Delete",
      erases: true,
      run: () => ask("delete_secret", { profile, name }).then(() => writes++),
    });
  }
</script>

<section class="stack">
  <h2 class="caption">Keys and passwords</h2>
  <div class="card">
    <Awaited data={names}>
      {#snippet children(stored)}
        {#each stored as secret (secret)}
          <div class="row">
            <span id="secret-{secret}" class="mono grow">{secret}</span>
            <Button look="quiet" aria-describedby="secret-{secret}" onclick={() => remove(secret)}>
              Delete…
            </Button>
          </div>
        {:else}
          <p class="hint">
            None yet. To give one to a server, write {"${NAME}"} among its keys and settings.
          </p>
        {/each}
      {/snippet}
    </Awaited>
    <div class="row form">
      <Field label="Key's name" placeholder="GITHUB_TOKEN" bind:value={name} onenter={store} />
      <Field label="Value" type="password" bind:value onenter={store} />
      <Button busy={task.busy} onclick={store}>Store</Button>
    </div>
  </div>
</section>
