<!-- Warns of rules under a name that no server has: all, one profile's, or one table's. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import { Loaded } from "../../api/state.svelte";
  import Note from "../../parts/Note.svelte";
  import Raw from "../../parts/Raw.svelte";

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
  <Note tone="warn">
    <Raw text={profile ? stray.message : `Profile ${stray.profile}: ${stray.message}`} />
  </Note>
{/each}
