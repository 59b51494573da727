<!-- The answers that a question offers, each approval beside how far and how long it reaches. -->
<script lang="ts">
  import type { Answer, Offer } from "../api/generated";
  import Button from "../parts/Button.svelte";

  interface Props {
    offers: Offer[];
    busy: boolean;
    onanswer: (answer: Answer, always: boolean) => unknown;
  }

  const { offers, busy, onanswer }: Props = $props();

  let remember = $state(false);
  const deny = $derived(offers.find((offer) => offer.answer === "deny"));
  const block = $derived(offers.find((offer) => offer.answer === "block"));
  const approvals = $derived(offers.filter((offer) => offer !== deny && offer !== block));
</script>

<div class="approvals">
  {#each approvals as { answer, label, reach, reach_always } (answer)}
    {const always = $derived(remember && reach_always !== null)}
    <Button
      approves
      {busy}
      aria-describedby="reach-{answer}"
      onclick={() => onanswer(answer, always)}
    >
      {label}
    </Button>
    <!-- Both wordings take up room, so that ticking Remember moves no button. -->
    <p class="reach muted">
      <span id="reach-{answer}">{always ? reach_always : reach}</span>
      <span class="spare" data-text={always ? reach : reach_always}></span>
    </p>
  {/each}
</div>
<div class="row last">
  {#if approvals.some((offer) => offer.reach_always !== null)}
    <label class="row">
      <input type="checkbox" bind:checked={remember} />
      <span>Remember <span class="muted">until I revoke it</span></span>
    </label>
  {/if}
  <span class="grow"></span>
  {#if block}
    <Button look="danger" {busy} title={block.reach} onclick={() => onanswer("block", false)}>
      {block.label}
    </Button>
  {/if}
  {#if deny}
    <Button
      {busy}
      title={deny.reach}
      aria-keyshortcuts="Escape"
      onclick={() => onanswer("deny", false)}
    >
      {deny.label}<span class="key" aria-hidden="true"></span>
    </Button>
  {/if}
</div>

<style>
  .approvals {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    align-items: center;
    gap: 6px 14px;
  }

  .reach {
    display: grid;
    align-items: center;
    font-size: var(--small);
    line-height: 1.3;
  }

  .reach span {
    grid-area: 1 / 1;
  }

  .spare::before {
    content: attr(data-text);
    visibility: hidden;
  }

  .last {
    margin-top: var(--gap-1);
    padding-top: var(--gap-3);
    border-top: 1px solid var(--line);
  }

  .key::after {
    content: "Esc";
    padding: 1px 5px;
    border-radius: 4px;
    background: var(--sunken);
    color: var(--muted);
    font-size: 0.68rem;
  }
</style>
