<!-- All that runs without asking, and what is blocked. -->
<script lang="ts">
  import type { Overview, UsedGrant } from "../../api/generated";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Chip from "../../parts/Chip.svelte";
  import Empty from "../../parts/Empty.svelte";
  import Problem from "../../parts/Problem.svelte";
  import Raw from "../../parts/Raw.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { ticks } from "../../window/ticks.svelte";
  import { unblock } from "../confirm.svelte";
  import { stay } from "../place.svelte";
  import Grant from "./Grant.svelte";
  import Revoked from "./Revoked.svelte";
  import { Revoking } from "./revoking.svelte";
  import Rule from "./Rule.svelte";

  const { overview }: { overview: Overview } = $props();
  const tick = ticks();
  const revoking = new Revoking(() => [overview, tick()]);
  const busy = $derived(revoking.task.busy);

  const groups = $derived.by(() => {
    const { grants = [], rules = [] } = revoking.approvals.value ?? {};
    const names = [...grants, ...rules, ...overview.servers].map((it) => it.profile);
    const group = (profile: string) => ({
      profile,
      grants: grants.filter((grant) => grant.profile === profile),
      rules: rules.filter((rule) => rule.profile === profile),
      blocks: overview.servers
        .filter((server) => server.profile === profile)
        .flatMap(({ name, blocked }) => blocked.map((tool) => ({ server: name, tool }))),
    });
    return [...new Set(names)]
      .sort()
      .map(group)
      .filter((it) => it.grants.length + it.rules.length + it.blocks.length > 0);
  });

  /** The servers that have several grants, unless one has them all. */
  function busiest(grants: UsedGrant[]): string[] {
    const servers = grants.map((grant) => grant.server);
    const repeated = servers.filter((server, index) => servers.indexOf(server) < index);
    return new Set(servers).size > 1 ? [...new Set(repeated)] : [];
  }
</script>

<Sheet
  icon="check"
  title="Approvals"
  subtitle="Everything that runs without asking. What you revoke asks again."
  error={revoking.task.error}
  onescape={stay}
>
  <Awaited data={revoking.approvals}>
    {#snippet children({ trouble })}
      {#if trouble}<Problem text="Uses cannot be counted. {trouble}" />{/if}
      {#each groups as { profile, grants, rules, blocks } (profile)}
        <section class="stack">
          {#if overview.profiles.length > 1}<h2 class="caption">Set-up: {profile}</h2>{/if}
          <div class="card">
            {#each rules as rule, index (index)}<Rule {rule} {revoking} />{/each}
            {#each grants as grant, index (index)}<Grant {grant} {revoking} />{/each}
            {#each blocks as { server, tool }, index (index)}
              <article class="row">
                <h2 id="block-{profile}-{index}">
                  {server}: <span class="plain"><Raw text={tool} /></span>
                </h2>
                <Chip tone="bad">blocked</Chip>
                <span class="grow"></span>
                <Button
                  aria-describedby="block-{profile}-{index}"
                  onclick={() => unblock(profile, server, tool)}
                >
                  Unblock…
                </Button>
              </article>
            {/each}
          </div>
          <div class="row wrap">
            {#each busiest(grants) as server (server)}
              <Button look="quiet" {busy} onclick={() => revoking.all(profile, server)}>
                Revoke all of {server}
              </Button>
            {/each}
            {#if grants.length > 0 && groups.length > 1}
              <Button look="quiet" {busy} onclick={() => revoking.all(profile)}>
                Revoke all in {profile}
              </Button>
            {/if}
          </div>
        </section>
      {:else}
        <Empty
          icon="check"
          title="No approvals"
          text="What you approve for longer than once is listed here."
        />
      {/each}
    {/snippet}
  </Awaited>

  {#snippet actions()}
    <Revoked {revoking} />
    <div class="row">
      <Button {busy} onclick={() => revoking.temporary()}>End temporary approvals</Button>
      <span class="hint grow">Those that last until an AI app quits.</span>
      <Button look="danger" {busy} onclick={() => revoking.all(null)}>Revoke everything</Button>
    </div>
  {/snippet}
</Sheet>

<style>
  .plain {
    font-weight: 400;
  }
</style>
