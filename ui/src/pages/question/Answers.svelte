<!-- The answers that a question offers. A lasting one is made of how far and how long it reaches. -->
<script lang="ts">
  import type { Choice, Offer, Prompt } from "../../api/generated";
  import Button from "../../parts/Button.svelte";
  import Field from "../../parts/Field.svelte";
  import Segments from "../../parts/Segments.svelte";

  interface Props {
    prompt: Prompt;
    busy: boolean;
    onanswer: (choice: Choice) => unknown;
  }

  const { prompt, busy, onanswer }: Props = $props();

  type Time = "session" | "today" | "always";

  const find = (answer: Offer["answer"]) => prompt.offers.find((offer) => offer.answer === answer);
  const deny = $derived(find("deny"));
  const block = $derived(find("block"));
  const plain = $derived(
    prompt.offers.filter((it) => it.reach_always === null && it !== deny && it !== block),
  );
  // Narrowest first, which is the one that is chosen to begin with.
  const lasting = $derived(
    prompt.offers
      .filter((offer) => offer.reach_always !== null)
      .flatMap((offer) =>
        offer.answer === "within" && prompt.wider ? [offer, prompt.wider] : [offer],
      ),
  );
  const times = $derived({
    session: prompt.until.charAt(0).toUpperCase() + prompt.until.slice(1),
    today: "Today",
    always: "Always",
  });

  let far = $state("0");
  let time = $state<Time>("session");
  let reason = $state<string>();
  const chosen = $derived(lasting[Number(far)]);

  function reach(offer: Offer, time: Time): string {
    if (time === "today") return offer.around_time.join("until midnight");
    return (time === "always" && offer.reach_always) || offer.reach;
  }

  function midnight(): number {
    const now = new Date();
    return new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1).getTime();
  }

  function approve(offer: Offer): unknown {
    return onanswer({
      answer: offer.answer,
      always: time === "always",
      ...(time === "today" && { until: midnight() }),
      ...(offer === prompt.wider && { breadth: "wider" }),
    });
  }

  const refuse = (): unknown =>
    onanswer({ answer: "deny", always: false, ...(reason?.trim() && { reason }) });
</script>

{#if reason !== undefined}
  <Field
    label="What should the assistant be told?"
    placeholder="Send it to the office instead."
    bind:value={reason}
    onenter={refuse}
  />
{:else}
  <div class="approvals">
    {#each plain as { answer, label, reach } (answer)}
      <Button
        approves
        {busy}
        aria-describedby="reach-{answer}"
        onclick={() => onanswer({ answer, always: false })}
      >
        {label}
      </Button>
      <p id="reach-{answer}" class="reach muted">{reach}</p>
    {/each}
    {#if chosen}
      <Button approves {busy} aria-describedby="reach-chosen" onclick={() => approve(chosen)}>
        {chosen.label}
      </Button>
      <!-- Every wording takes up room, so that a choice moves no button. -->
      <p class="reach muted">
        <span id="reach-chosen">{reach(chosen, time)}</span>
        {#each lasting as offer, index (index)}
          <span class="spare" data-text={reach(offer, "session")}></span>
          <span class="spare" data-text={reach(offer, "always")}></span>
        {/each}
      </p>
    {/if}
  </div>
  {#if chosen}
    <div class="choices">
      {#if lasting.length > 1}
        <span class="caption">How far</span>
        <Segments
          label="How far"
          options={Object.fromEntries(lasting.map((offer, index) => [index, offer.extent]))}
          value={far}
          onchoose={(option) => (far = option)}
        />
      {/if}
      <span class="caption">How long</span>
      <Segments
        label="How long"
        options={times}
        value={time}
        onchoose={(option) => (time = option)}
      />
    </div>
  {/if}
{/if}
<div class="row last">
  {#if reason !== undefined}
    <Button look="quiet" onclick={() => (reason = undefined)}>Back</Button>
  {:else if block}
    <Button
      look="danger"
      {busy}
      title={block.reach}
      onclick={() => onanswer({ answer: "block", always: false })}
    >
      {block.label}
    </Button>
  {/if}
  <span class="grow"></span>
  {#if deny}
    <Button {busy} title={deny.reach} aria-keyshortcuts="Escape" onclick={refuse}>
      {deny.label}<span class="key" aria-hidden="true"></span>
    </Button>
    {#if reason === undefined && prompt.kind === "call"}
      <Button {busy} onclick={() => (reason = "")}>Deny and say why…</Button>
    {/if}
  {/if}
</div>

<style>
  .approvals {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    align-items: center;
    gap: 6px 14px;
  }

  .approvals > :global(button) {
    overflow-wrap: anywhere;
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

  .choices {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    align-items: center;
    gap: 6px 10px;
  }

  .choices > :global([role="group"]) {
    flex-wrap: wrap;
    max-width: 100%;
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
