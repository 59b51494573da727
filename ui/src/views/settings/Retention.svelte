<!-- How long the audit log keeps its rows. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import { Loaded, type Task } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Field from "../../parts/Field.svelte";
  import { count } from "../../window/text";
  import { confirm } from "../confirm.svelte";

  const { task }: { task: Task } = $props();

  const kept = new Loaded(() => ask("get_retention", {}));
  let days = $derived(String(kept.value?.days));
  let megabytes = $derived(String(kept.value?.megabytes));

  function whole(text: string, what: string): number {
    if (!/^\s*[1-9]\d{0,8}\s*$/.test(text))
      throw new Error(`Give the ${what} as a whole number above 0.`);
    return Number(text);
  }

  function save(): Promise<void> {
    return task.run(async () => {
      const wanted = { days: whole(days, "days"), megabytes: whole(megabytes, "megabytes") };
      confirm({
        id: "set_retention",
        title: `Keep activity for ${count(wanted.days, "day")}, up to ${wanted.megabytes} MB?`,
        warnings: ["Anything beyond that is erased, and cannot be brought back."],
        action: "Save",
        run: () => ask("set_retention", wanted).then(() => (kept.value = wanted)),
      });
    });
  }
</script>

<section class="stack">
  <h2 class="caption">How long activity is kept</h2>
  <Awaited data={kept}>
    {#snippet children(now)}
      <div class="card">
        <div class="row form">
          <Field label="Days" bind:value={days} onenter={save} />
          <Field label="Megabytes at most" bind:value={megabytes} onenter={save} />
          <Button
            disabled={days === `${now.days}` && megabytes === `${now.megabytes}`}
            onclick={save}
          >
            Save…
          </Button>
        </div>
        <p class="hint">Beyond either limit, the oldest goes first.</p>
      </div>
    {/snippet}
  </Awaited>
</section>
