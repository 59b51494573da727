<!-- After an edit: which hosts to restart, with a tick for each that has connected since. -->
<script lang="ts">
  import type { HostsApplied, HostView } from "../../api/generated";
  import Chip from "../../parts/Chip.svelte";
  import Icon from "../../parts/Icon.svelte";
  import Note from "../../parts/Note.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { serversOf } from "./edit.svelte";

  const { applied, hosts }: { applied: HostsApplied; hosts: HostView[] } = $props();
  const edited = $derived(
    hosts.filter(({ host }) => applied.written.some((it) => it.host === host)),
  );
</script>

{#each applied.errors as text, index (index)}<Note tone="bad" alert><Raw {text} /></Note>{/each}
{#each edited as host (host.host)}
  {const guarded = $derived(serversOf(host, "protected"))}
  <article class="card">
    <div class="row">
      <div class="grow">
        <h2>Restart {host.name}</h2>
        <p class="muted">{host.restart}</p>
      </div>
      <div role="status">
        {#if guarded.some(({ protection }) => protection.state === "protected" && protection.connected)}
          <Chip tone="good"><Icon name="check" size={13} />Connected</Chip>
        {:else if guarded.length > 0}
          <Chip tone="plain">Waiting for it to connect</Chip>
        {/if}
      </div>
    </div>
    {#if guarded.length > 0}
      <div>
        <h3>So that nothing is asked twice</h3>
        <p class="muted"><Raw text={host.own_prompts} /></p>
      </div>
    {/if}
    {#each applied.written.filter((it) => it.host === host.host) as { backup }, index (index)}
      <p class="hint">The file as it was is kept at <Raw text={backup} /></p>
    {/each}
  </article>
{/each}
