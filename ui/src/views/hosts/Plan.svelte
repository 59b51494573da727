<!-- What an edit of hosts' files would change, and its options. -->
<script lang="ts">
  import type { HostEdit, ProfileView } from "../../api/generated";
  import Awaited from "../../parts/Awaited.svelte";
  import Lines from "../../parts/Lines.svelte";
  import Message from "../../parts/Message.svelte";
  import Problem from "../../parts/Problem.svelte";
  import ProfileMenu from "../../parts/ProfileMenu.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { baseName, count, list } from "../../window/text";
  import type { HostsEdit } from "./edit.svelte";

  const {
    edit,
    profiles,
    folded = false,
  }: { edit: HostsEdit; profiles: ProfileView[]; folded?: boolean } = $props();

  function owner({ host_name, project, servers, hook, switched }: HostEdit): string {
    if (switched) return `the extension ${switched} in ${host_name}`;
    if (hook && servers.length === 0) return `the hooks of ${host_name}`;
    return project ? `${host_name} in ${baseName(project)}` : host_name;
  }

  /** Whose settings they are. Two that would read the same have their paths too. */
  function title(edit: HostEdit, all: HostEdit[]): string {
    const isAmbiguous = all.some((other) => other !== edit && owner(other) === owner(edit));
    return isAmbiguous ? `${owner(edit)} (${edit.path})` : owner(edit);
  }
</script>

<Awaited data={edit.planned}>
  {#snippet children({ options, plan })}
    {#each plan.errors as text, index (index)}<Problem {text} />{/each}
    {#if options.action === "protect"}<ProfileMenu {profiles} bind:value={edit.profile} />{/if}
    {#if options.action === "protect" && (plan.plain_keys.length > 0 || edit.moveKeys)}
      {const keys = $derived(
        options.move_keys ? plan.edits.flatMap((it) => it.keys) : plan.plain_keys,
      )}
      <label class="row">
        <input type="checkbox" bind:checked={edit.moveKeys} />
        <span class="grow">
          Also lock away {count(keys.length, "key")} that other programs can read now
          <span class="hint">(<Raw text={list(keys)} />)</span>
        </span>
      </label>
    {/if}
    {#if edit.offersLogin}
      <label class="row">
        <input type="checkbox" bind:checked={edit.atLogin} />
        <span class="grow">
          Also start Askfirst at login, so that it is ready before your AI apps are
        </span>
      </label>
    {/if}
    {#each [...new Set([...plan.tracked, ...edit.confirmed])].sort() as path (path)}
      <label class="row">
        <input type="checkbox" value={path} bind:group={edit.confirmed} />
        <span class="grow">
          Also protect the servers in <Raw text={path} />.
          <span class="hint">
            Your team shares this file through git, and it would stop working for anyone without
            Askfirst.
            {#if plan.guarded.includes(path)}Left as it is, the hook guards its servers.{/if}
          </span>
        </span>
      </label>
    {/each}
    {#each plan.edits as change, index (index)}
      {const { path, hunks } = $derived(change)}
      <details class="card" open={!folded}>
        <summary>The change to <Raw text={title(change, plan.edits)} /></summary>
        <p class="hint"><Raw text={path} /></p>
        {#if change.hook && options.action === "protect"}
          <p class="hint">
            The hook has the app check with Askfirst before any server's tool runs.
          </p>
        {/if}
        {#each hunks as { lines }, index (index)}<Lines {lines} />{/each}
      </details>
    {:else}
      {#if plan.tracked.length > 0}
        <p>Only shared files are left. Tick those that you want protected.</p>
      {:else if !folded && plan.errors.length === 0}
        <p>There is nothing to change.</p>
      {/if}
    {/each}
    {#each plan.notes as text, index (index)}<div class="hint"><Message {text} /></div>{/each}
  {/snippet}
</Awaited>
