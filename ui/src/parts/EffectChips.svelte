<!-- What a tool can do, in plain words. Effects that are new come first. -->
<script lang="ts">
  import { type Effect, EFFECTS } from "../api/generated";
  import { toneOf } from "../style/tones";
  import Chip from "./Chip.svelte";
  import Icon from "./Icon.svelte";

  const { effects, fresh = [] }: { effects: Effect[]; fresh?: Effect[] } = $props();
  const ordered = $derived([...fresh, ...effects.filter((effect) => !fresh.includes(effect))]);
</script>

{#each ordered as effect (effect)}
  {const isNew = $derived(fresh.includes(effect))}
  <Chip tone={isNew ? "bad" : toneOf([effect])}>
    <Icon name={effect} size={13} />{isNew ? "Can now" : "Can"}
    {EFFECTS[effect].ability}
  </Chip>
{/each}
