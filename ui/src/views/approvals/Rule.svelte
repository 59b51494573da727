<!-- A rule or a mode that lets tools run without asking. -->
<script lang="ts">
  import type { RuleView } from "../../api/generated";
  import Button from "../../parts/Button.svelte";
  import Chip from "../../parts/Chip.svelte";
  import EffectChips from "../../parts/EffectChips.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { list, someTools } from "../../window/text";
  import type { Revoking } from "./revoking.svelte";
  import { usage } from "./usage";

  const { rule, revoking }: { rule: RuleView; revoking: Revoking } = $props();
  const id = $props.id();
  const MOST_NAMED = 5;
  const MODES: Record<string, string> = {
    trust: "tools that you have accepted run without asking",
    unattended: "tools that only read run without asking",
  };

  const tools = $derived(someTools(rule.tools, MOST_NAMED));
</script>

<article class="row">
  <div class="grow stack tight">
    <div class="row wrap">
      <h2 {id}>
        {rule.server ?? "Every server"}:
        <span class="plain"><Raw text={rule.server ? rule.rule : (MODES[rule.rule] ?? "")} /></span>
      </h2>
      <Chip tone="plain">{rule.server ? "set to Allow" : "your mode"}</Chip>
      <EffectChips effects={rule.effects} />
    </div>
    {#if tools.length === 0}
      <p class="hint">No tool runs under it at present.</p>
    {:else if tools.join() !== rule.rule}
      <p class="hint">Covers <Raw text={list(tools)} />.</p>
    {/if}
    <p class="hint"><Raw text={[...rule.limits, usage(rule)].join(" ")} /></p>
  </div>
  <Button
    look="danger"
    busy={revoking.task.busy}
    aria-describedby={id}
    onclick={() => revoking.rule(rule.id)}
  >
    {rule.server ? "Revoke" : "Ask first"}
  </Button>
</article>

<style>
  article {
    align-items: flex-start;
  }

  .plain {
    font-weight: 400;
  }
</style>
