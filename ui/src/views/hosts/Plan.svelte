<!-- What an edit of hosts' files would change, and its options. -->
<script lang="ts">
  import type { ProfileView } from "../../api/generated";
  import Awaited from "../../parts/Awaited.svelte";
  import Lines from "../../parts/Lines.svelte";
  import Note from "../../parts/Note.svelte";
  import ProfileMenu from "../../parts/ProfileMenu.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { list } from "../../window/text";
  import type { HostsEdit } from "./edit.svelte";

  const {
    edit,
    profiles,
    folded = false,
  }: { edit: HostsEdit; profiles: ProfileView[]; folded?: boolean } = $props();

  const fileName = (path: string): string => path.split(/[\\/]/).slice(-2).join("/");
</script>

<Awaited data={edit.planned}>
  {#snippet children({ options, plan })}
    {#each plan.errors as text, index (index)}<Note tone="bad"><Raw {text} /></Note>{/each}
    {#if options.action === "protect"}<ProfileMenu {profiles} bind:value={edit.profile} />{/if}
    {#if options.action === "protect" && (plan.plain_keys.length > 0 || edit.moveKeys)}
      {const keys = $derived(
        options.move_keys ? plan.edits.flatMap((it) => it.keys) : plan.plain_keys,
      )}
      <label class="row">
        <input type="checkbox" bind:checked={edit.moveKeys} />
        <span class="grow">
          Also move plain-text keys into the keyring: <Raw text={list(keys)} />
        </span>
      </label>
    {/if}
    {#each [...new Set([...plan.tracked, ...edit.confirmed])].sort() as path (path)}
      <label class="row">
        <input type="checkbox" value={path} bind:group={edit.confirmed} />
        <span class="grow">
          Also edit <Raw text={path} />. Git shares it, so it would break for teammates without
          Askfirst.
        </span>
      </label>
    {/each}
    {#each plan.edits as { path, hunks }, index (index)}
      <details class="card" open={!folded}>
        <summary>The change to <span class="mono"><Raw text={fileName(path)} /></span></summary>
        <p class="hint"><Raw text={path} /></p>
        {#each hunks as { lines }, index (index)}<Lines {lines} />{/each}
      </details>
    {:else}
      {#if !folded}<p>There is nothing to change.</p>{/if}
    {/each}
    {#each plan.notes as text, index (index)}<p class="hint"><Raw {text} /></p>{/each}
  {/snippet}
</Awaited>
