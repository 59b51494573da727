<!-- One sentence of the day, which opens to its calls. -->
<script lang="ts">
  import type { DayLine, Deed } from "../../api/generated";
  import Button from "../../parts/Button.svelte";
  import Icon from "../../parts/Icon.svelte";
  import type { IconName } from "../../parts/icons";
  import Raw from "../../parts/Raw.svelte";
  import type { Tone } from "../../style/tones";
  import { EVERYTHING } from "../activity/feed.svelte";
  import Rows from "../activity/Rows.svelte";
  import type { Revoking } from "../approvals/revoking.svelte";

  interface Props {
    line: DayLine;
    since: number;
    until: number;
    revoking: Revoking;
    tick: () => number;
  }

  const { line, since, until, revoking, tick }: Props = $props();

  const LOOKS: Record<Deed, [IconName, Tone]> = {
    paid: ["spend", "warn"],
    changed_access: ["access", "warn"],
    mailed: ["send", "warn"],
    sent: ["send", "warn"],
    ran_commands: ["execute", "warn"],
    changed_files: ["file", "accent"],
    used: ["write", "accent"],
    changed: ["write", "accent"],
    used_model: ["question", "accent"],
    opened: ["read", "plain"],
    read: ["read", "plain"],
    denied: ["shield", "bad"],
    refused: ["shield", "bad"],
    timed_out: ["pause", "plain"],
    cancelled: ["close", "plain"],
    previewed: ["info", "plain"],
  };

  let open = $state(false);
  const [icon, tone] = $derived(LOOKS[line.kind]);
</script>

<div class="line" data-tone={tone}>
  <Button aria-expanded={open} onclick={() => (open = !open)}>
    <Icon name={icon} />
    <span class="grow"><Raw text={line.text} /></span>
    <span class={["arrow", { open }]}><Icon name="next" size={14} /></span>
  </Button>
</div>
{#if open}
  <div class="stack calls">
    <Rows search={{ ...EVERYTHING, since, until, calls: line.calls }} {revoking} {tick} brief />
  </div>
{/if}

<style>
  .line > :global(button[aria-expanded]) {
    gap: 10px;
    width: 100%;
    padding-inline: var(--gap-2);
    border-color: transparent;
    box-shadow: none;
    font-weight: 450;
    overflow-wrap: anywhere;
    text-align: left;
  }

  .line > :global(button > svg) {
    color: var(--tone);
  }

  .arrow {
    display: flex;
    color: var(--muted);
  }

  .open {
    transform: rotate(90deg);
  }

  .calls {
    padding: var(--gap-1) 0 var(--gap-2);
  }
</style>
