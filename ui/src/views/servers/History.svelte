<!-- Every accepted version of a server's tools, newest first. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import { Loaded } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Chip from "../../parts/Chip.svelte";
  import DiffView from "../../parts/DiffView.svelte";
  import Empty from "../../parts/Empty.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { moment } from "../../window/text";

  const { key }: { key: { profile: string; server: string } } = $props();

  const history = new Loaded(async () => (await ask("get_history", key)).reverse());
  let most = $state(100);
</script>

<Awaited data={history}>
  {#snippet children(versions)}
    {#if versions.length > 0}
      <ul class="card">
        {#each versions.slice(0, most) as { tool, change, seen, acknowledged, diff }, index (index)}
          <li class="stack">
            <div class="row wrap">
              <h2 class="mono"><Raw text={tool} /></h2>
              <Chip tone={change === "baseline" ? "plain" : "accent"}>
                {change === "baseline" ? "first seen" : change}
              </Chip>
              <span class="grow"></span>
              <span class="hint">
                Seen {moment(seen)}{acknowledged ? ` · accepted ${moment(acknowledged)}` : ""}
              </span>
            </div>
            {#if change === "changed"}<DiffView {diff} />{/if}
          </li>
        {/each}
      </ul>
      {#if versions.length > most}<Button onclick={() => (most *= 4)}>Show older</Button>{/if}
    {:else}
      <Empty icon="changes" title="No history yet" text="It has not listed its tools yet." />
    {/if}
  {/snippet}
</Awaited>
