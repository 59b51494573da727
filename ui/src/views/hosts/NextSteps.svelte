<!-- After an edit: which hosts to restart, with a tick for each that has connected since. -->
<script lang="ts">
  import type { HostsApplied } from "../../api/generated";
  import Chip from "../../parts/Chip.svelte";
  import Details from "../../parts/Details.svelte";
  import Icon from "../../parts/Icon.svelte";
  import Message from "../../parts/Message.svelte";
  import Problem from "../../parts/Problem.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { editedBy, hasConnected, type HostsEdit, waysRound } from "./edit.svelte";

  interface Props {
    edit: HostsEdit;
    applied: HostsApplied;
    /** Whether the edit took Askfirst or a server out, so that nothing is to connect. */
    removed?: boolean;
  }

  const { edit, applied, removed = false }: Props = $props();

  const hosts = $derived(edit.hosts.value ?? []);
  const undone = $derived(edit.undone);
</script>

{#each applied.errors as text, index (index)}<Problem alert {text} />{/each}
{#each undone as { name } (name)}
  <Problem
    alert
    text="{name} has put its old settings back, so its servers are not protected. Quit it from its menu first."
    fix={{ label: "Protect again", run: () => edit.again() }}
  />
{/each}
{#each editedBy(hosts, applied).filter((host) => !undone.includes(host)) as host (host.host)}
  {const connected = $derived(!removed && hasConnected(host, applied))}
  {const written = $derived(applied.written.filter((it) => it.host === host.host))}
  {const backups = $derived(written.flatMap((it) => it.backup ?? []))}
  {const gaps = $derived(removed ? [] : waysRound(host))}
  {const reach = $derived(gaps.length > 0 ? "Some of its tools now go" : "It now goes")}
  <article class="card">
    <div class="row">
      <div class="grow">
        <h2>{connected ? host.name : `Restart ${host.name}`}</h2>
        <p class="muted">{connected ? `${reach} through Askfirst.` : host.restart}</p>
      </div>
      <div role="status">
        {#if connected}
          <Chip tone="good"><Icon name="check" size={13} />Connected</Chip>
        {:else if !removed && written.some((it) => it.servers.length > 0)}
          <Chip tone="plain">Waiting for it to connect</Chip>
        {/if}
      </div>
    </div>
    {#if gaps.length > 0}
      <div>
        <h3>What is not covered</h3>
        {#each gaps as text, index (index)}<div class="muted"><Message {text} /></div>{/each}
      </div>
    {/if}
    {#if !removed}
      <div>
        <h3>So that nothing is asked twice</h3>
        <p class="muted"><Message text={host.own_prompts} /></p>
      </div>
    {/if}
    {#if backups.length > 0}
      <Details label="Where its old settings are kept">
        {#each backups as backup, index (index)}<p class="hint"><Raw text={backup} /></p>{/each}
      </Details>
    {/if}
  </article>
{/each}
