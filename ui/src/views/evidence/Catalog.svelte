<!-- Servers from their own makers. Choosing one shows its card, and starts nothing. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import type { CatalogEntry, ProfileView } from "../../api/generated";
  import { Loaded } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Chip from "../../parts/Chip.svelte";
  import Icon from "../../parts/Icon.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { go } from "../place.svelte";
  import Entry from "./Entry.svelte";

  const { profiles }: { profiles: ProfileView[] } = $props();

  const entries = new Loaded(() => ask("get_catalog", {}));
  let chosen = $state.raw<CatalogEntry>();
  const back = (): void => go({ view: "servers" });
</script>

{#if chosen}
  <Entry {profiles} entry={chosen} onback={() => (chosen = undefined)} />
{:else}
  <Sheet
    icon="plus"
    title="Catalog"
    subtitle="Servers from their own makers. Each starts with only the tools that read."
    onescape={back}
  >
    <Awaited data={entries}>
      {#snippet children(entries)}
        <div class="card">
          {#each entries as entry (entry.name)}
            <article class="row">
              <div class="grow">
                <div class="row">
                  <h2>{entry.title}</h2>
                  {#if !entry.title.includes(entry.maker)}<span class="hint">
                      {entry.maker}
                    </span>{/if}
                </div>
                <p class="muted">{entry.about}</p>
              </div>
              {#if Object.keys(entry.secrets).length > 0}<Chip tone="plain">Needs a key</Chip>{/if}
              <Button aria-label="View {entry.title}" onclick={() => (chosen = entry)}>View</Button>
            </article>
          {/each}
        </div>
      {/snippet}
    </Awaited>

    {#snippet actions()}
      <div class="row"><Button onclick={back}><Icon name="previous" />All servers</Button></div>
    {/snippet}
  </Sheet>
{/if}
