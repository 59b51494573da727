<!-- Warns of rules under a name that no server has: all, one profile's, or one table's. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import { Loaded } from "../../api/state.svelte";
  import Problem from "../../parts/Problem.svelte";
  import { showServer } from "../place.svelte";
  import RulesProblem from "../settings/RulesProblem.svelte";

  interface Props {
    /** Whatever is new each time the gate's state has changed. */
    watch: unknown;
    profile?: string;
    server?: string;
  }

  const { watch, profile, server }: Props = $props();

  const strays = new Loaded(() => (void watch, ask("get_stray_rules", { origin: null })));
  const shown = $derived(
    (strays.value ?? []).filter(
      (it) => (!profile || it.profile === profile) && (!server || it.server === server),
    ),
  );
</script>

{#each shown as stray, index (index)}
  {const { profile: own, server: table, message } = $derived(stray)}
  {const text = $derived(profile || own === "default" ? message : `Set-up ${own}: ${message}`)}
  {#if table && !server}
    <Problem tone="warn" {text} fix={{ label: "Open it", run: () => showServer(own, table) }} />
  {:else}
    <RulesProblem tone="warn" profile={own} {text} />
  {/if}
{/each}
