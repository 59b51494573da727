<!-- A call's arguments as a form or a mail, or as the JSON that the host sent. -->
<script lang="ts">
  import type { Field } from "../../api/generated";
  import Button from "../../parts/Button.svelte";
  import Fold from "../../parts/Fold.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { count } from "../../window/text";
  import { rows } from "./rows";

  const { title, fields, json }: { title: string; fields: Field[]; json: string } = $props();

  let raw = $state(false);
  let most = $state(200);
  const shown = $derived(rows(fields.slice(0, most)));
</script>

<section aria-labelledby="arguments">
  <div class="row">
    <h2 id="arguments" class="caption grow">{title}</h2>
    {#if json}
      <Button look="quiet" onclick={() => (raw = !raw)}>
        {raw ? "Show as a form" : "Show exactly"}
      </Button>
    {/if}
  </div>
  {#if raw}
    <div class="value mono"><Raw text={json} /></div>
  {:else if fields.length === 0}
    <p class="muted">None.</p>
  {:else}
    <dl>
      {#each shown as { label, values, look }, index (index)}
        <dt class={["muted", { unseen: look === "body" }]}><Fold><Raw text={label} /></Fold></dt>
        <dd class={["value", look, { mono: look === "code" }]}>
          <Fold height={look === "plain" ? 100 : 200}>
            {#each values as value, position (position)}
              <div>
                {#if value === ""}<i class="muted">empty</i>{:else}<Raw text={value} />{/if}
              </div>
            {/each}
          </Fold>
        </dd>
      {/each}
    </dl>
    {#if fields.length > most}
      <Button look="quiet" onclick={() => (most *= 4)}>
        Show more ({count(fields.length - most, "value")} left)
      </Button>
    {/if}
  {/if}
</section>

<style>
  section {
    padding-top: 6px;
    padding-bottom: var(--gap-3);
  }

  .row {
    min-height: 24px;
    margin: 0 -7px 2px 0;
  }

  dl {
    display: grid;
    grid-template-columns: fit-content(34%) minmax(0, 1fr);
    gap: var(--gap-1) var(--gap-3);
  }

  dt {
    min-width: 44px;
    padding-top: var(--gap-1);
  }

  dt::first-letter {
    text-transform: uppercase;
  }

  .body,
  .code {
    grid-column: 1 / -1;
  }

  .body {
    border: 1px solid var(--line);
  }

  .value {
    padding: var(--gap-1) 9px;
    border-radius: var(--radius);
    background: var(--sunken);
    overflow: hidden;
  }
</style>
