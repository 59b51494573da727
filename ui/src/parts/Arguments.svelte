<!-- A call's arguments as a form, or as the JSON that the host sent. -->
<script lang="ts">
  import type { Field } from "../api/generated";
  import { count } from "../window/text";
  import Button from "./Button.svelte";
  import Fold from "./Fold.svelte";
  import Raw from "./Raw.svelte";

  const { title, fields, json }: { title: string; fields: Field[]; json: string } = $props();

  let raw = $state(false);
  let most = $state(200);
</script>

<section aria-labelledby="arguments">
  <div class="row">
    <h2 id="arguments" class="caption grow">
      {title}{fields.length > 3 ? ` (${fields.length})` : ""}
    </h2>
    {#if json}
      <Button look="quiet" onclick={() => (raw = !raw)}>
        {raw ? "Show as a form" : "Raw JSON"}
      </Button>
    {/if}
  </div>
  {#if raw}
    <div class="value mono"><Raw text={json} /></div>
  {:else if fields.length === 0}
    <p class="muted">None.</p>
  {:else}
    <dl>
      {#each fields.slice(0, most) as field, index (index)}
        <dt class="muted"><Fold><Raw text={field.path.join(" › ")} /></Fold></dt>
        <dd class="value">
          {#if field.value === ""}
            <i class="muted">empty</i>
          {:else}
            <Fold><span class="mono"><Raw text={field.value} /></span></Fold>
          {/if}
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

  .value {
    padding: var(--gap-1) 9px;
    border-radius: var(--radius);
    background: var(--sunken);
    overflow: hidden;
  }
</style>
