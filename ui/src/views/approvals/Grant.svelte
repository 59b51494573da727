<!-- One approval: what it covers and for whom, how it has been used, and the ways to end it. -->
<script lang="ts">
  import type { UsedGrant } from "../../api/generated";
  import Button from "../../parts/Button.svelte";
  import Chip from "../../parts/Chip.svelte";
  import EffectChips from "../../parts/EffectChips.svelte";
  import Icon from "../../parts/Icon.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { list, moment, someTools } from "../../window/text";
  import type { Revoking } from "./revoking.svelte";
  import { usage } from "./usage";

  const { grant, revoking }: { grant: UsedGrant; revoking: Revoking } = $props();
  const id = $props.id();
  const MOST_NAMED = 3;

  let most = $state(8);
  const busy = $derived(revoking.task.busy);
  const others = $derived(grant.tools.filter((tool) => tool !== grant.tool));
  const named = $derived(someTools(others, MOST_NAMED));
  const given = $derived(grant.granted ? `Given on ${moment(Date.parse(grant.granted))}.` : "");
</script>

<article class="row">
  <div class="grow stack tight">
    <div class="row wrap">
      <h2 {id}>{grant.server}: <span class="plain"><Raw text={grant.title} /></span></h2>
      {#if grant.duration !== "always"}<Chip tone="plain">{grant.lasts}</Chip>{/if}
      <EffectChips effects={grant.effects} />
    </div>
    {#if grant.targets.length > 0}
      <ul class="row wrap targets" aria-label="Only for">
        <li class="hint">Only for</li>
        {#each grant.targets.slice(0, most) as { value, label }, index (index)}
          <li class="row target">
            <Raw text={label} />
            <Button look="quiet" {busy} onclick={() => revoking.target(grant, value, label)}>
              <Icon name="close" size={13} /><span class="unseen">Take out {label}</span>
            </Button>
          </li>
        {/each}
        {#if grant.targets.length > most}
          <li>
            <Button look="quiet" onclick={() => (most *= 10)}>
              Show more ({grant.targets.length - most} left)
            </Button>
          </li>
        {/if}
      </ul>
    {/if}
    {#if named.length > 0}
      <p class="hint">
        {grant.tool === "*" ? "Covers" : "Also covers"}
        <Raw text={list(named)} />.
      </p>
    {/if}
    {#if grant.except.length > 0}<p class="hint">Except <Raw text={list(grant.except)} />.</p>{/if}
    <p class="hint">{given} {usage(grant)}</p>
    {#if grant.is_unbounded}
      <p class="row wrap advice">
        It covers any person, folder or site.
        <Button look="quiet" {busy} aria-describedby={id} onclick={() => revoking.narrow(grant)}>
          Narrow to what it was used for…
        </Button>
      </p>
    {/if}
    {#if grant.is_stale}<p class="advice">Not used for a month. Do you still need it?</p>{/if}
  </div>
  <Button look="danger" {busy} aria-describedby={id} onclick={() => revoking.grant(grant)}>
    Revoke
  </Button>
</article>

<style>
  article {
    align-items: flex-start;
  }

  .plain {
    font-weight: 400;
  }

  .targets {
    gap: var(--gap-1) 6px;
  }

  .target {
    position: relative;
    gap: 0;
    padding-left: var(--gap-2);
    border-radius: var(--radius);
    background: var(--sunken);
  }

  .advice {
    gap: 0 var(--gap-1);
    color: var(--warn);
    font-size: var(--small);
  }
</style>
