<!-- Every grant and block, by profile. -->
<script lang="ts">
  import { ask } from "../api/calls";
  import type { GrantView, Overview } from "../api/generated";
  import { Task } from "../api/state.svelte";
  import Button from "../parts/Button.svelte";
  import Chip from "../parts/Chip.svelte";
  import EffectChips from "../parts/EffectChips.svelte";
  import Empty from "../parts/Empty.svelte";
  import Note from "../parts/Note.svelte";
  import Raw from "../parts/Raw.svelte";
  import Sheet from "../parts/Sheet.svelte";
  import { count, list } from "../window/text";
  import { unblock } from "./confirm.svelte";
  import { stay } from "./place.svelte";

  const { overview }: { overview: Overview } = $props();
  const task = new Task();
  let notes = $state<string[]>([]);

  const groups = $derived.by(() => {
    const names = [...overview.grants, ...overview.servers].map((it) => it.profile);
    const group = (profile: string) => ({
      profile,
      grants: overview.grants.filter((grant) => grant.profile === profile),
      blocks: overview.servers
        .filter((server) => server.profile === profile)
        .flatMap(({ name, blocked }) => blocked.map((tool) => ({ server: name, tool }))),
    });
    return [...new Set(names)]
      .sort()
      .map(group)
      .filter((it) => it.grants.length + it.blocks.length > 0);
  });

  function end(request: () => Promise<string[]>): Promise<void> {
    return task.run(async () => {
      notes = await request();
      // The button that had the focus is about to go.
      document.querySelector("h1")?.focus();
    });
  }

  /** The servers that have several grants, unless one has them all. */
  function busiest(grants: GrantView[]): string[] {
    const servers = grants.map((grant) => grant.server);
    const repeated = servers.filter((server, index) => servers.indexOf(server) < index);
    return new Set(servers).size > 1 ? [...new Set(repeated)] : [];
  }

  const revokeAll = (profile: string | null, server: string | null = null): Promise<void> =>
    end(async () => {
      const revoked = await ask("revoke", { profile, server, tool: null });
      return [`Revoked ${count(revoked.grants, "approval")}.`, ...revoked.notes];
    });
  const revoke = (id: string): Promise<void> =>
    end(() => ask("revoke_grant", { id }).then(() => []));
  const newSession = (): Promise<void> =>
    end(() => ask("new_session", {}).then(() => ["Every session's approvals have ended."]));
</script>

<Sheet
  icon="check"
  title="Approvals"
  subtitle="What you have let run without asking. A revoked tool asks again."
  error={task.error}
  onescape={stay}
>
  {#if notes.length > 0}<Note tone="accent" alert>{notes.join(" ")}</Note>{/if}
  {#each groups as { profile, grants, blocks } (profile)}
    <section class="stack">
      <div class="row wrap">
        <h2 class="caption grow">Profile: {profile}</h2>
        {#each busiest(grants) as server (server)}
          <Button look="quiet" busy={task.busy} onclick={() => revokeAll(profile, server)}>
            Revoke all of {server}
          </Button>
        {/each}
        {#if grants.length > 0 && groups.length > 1}
          <Button look="quiet" busy={task.busy} onclick={() => revokeAll(profile)}>
            Revoke all in {profile}
          </Button>
        {/if}
      </div>
      <ul class="card">
        {#each grants as { id, server, label, effects, except } (id)}
          <li class="row">
            <div class="grow stack tight">
              <h3 id="grant-{id}">{server}: <span class="plain"><Raw text={label} /></span></h3>
              {#if except.length > 0}<p class="hint">Except <Raw text={list(except)} /></p>{/if}
              <div class="row wrap"><EffectChips {effects} /></div>
            </div>
            <Button
              look="danger"
              busy={task.busy}
              aria-describedby="grant-{id}"
              onclick={() => revoke(id)}
            >
              Revoke
            </Button>
          </li>
        {/each}
        {#each blocks as { server, tool }, index (index)}
          <li class="row">
            <h3 id="block-{profile}-{index}">
              {server}: <span class="plain"><Raw text={tool} /></span>
            </h3>
            <Chip tone="bad">blocked</Chip>
            <span class="grow"></span>
            <Button
              aria-describedby="block-{profile}-{index}"
              onclick={() => unblock(profile, server, tool)}
            >
              Unblock…
            </Button>
          </li>
        {/each}
      </ul>
    </section>
  {:else}
    <Empty
      icon="check"
      title="No approvals"
      text="When you approve a tool for a session, or always, it is listed here."
    />
  {/each}

  {#snippet actions()}
    <div class="row">
      <Button busy={task.busy} onclick={newSession}>New session</Button>
      <span class="hint grow">Ends the approvals that last until a host quits.</span>
      <Button look="danger" busy={task.busy} onclick={() => revokeAll(null)}>
        Revoke everything
      </Button>
    </div>
  {/snippet}
</Sheet>

<style>
  .plain {
    font-weight: 400;
  }
</style>
