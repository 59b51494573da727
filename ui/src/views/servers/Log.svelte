<!-- What a server has lately written to its log. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import { Loaded } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Empty from "../../parts/Empty.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { ticks } from "../../window/ticks.svelte";

  const { profile, server }: { profile: string; server: string } = $props();

  const tick = ticks();
  const log = new Loaded(() => (tick(), ask("get_log", { profile, server })));
</script>

<Awaited data={log}>
  {#snippet children(lines)}
    {#if lines.length > 0}
      <section class="card">
        <h2 class="caption">Its latest lines, with keys hidden</h2>
        <p class="mono"><Raw text={lines.join("\n")} /></p>
      </section>
    {:else}
      <Empty
        icon="file"
        title="Its log is empty"
        text="It has written nothing since Askfirst started."
      />
    {/if}
  {/snippet}
</Awaited>
