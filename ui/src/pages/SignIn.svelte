<!-- What a sign-in would ask for, before the browser opens; then where to finish it. -->
<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";

  import { ask, close } from "../api/calls";
  import type { Decision } from "../api/generated";
  import { Loaded, Task } from "../api/state.svelte";
  import Button from "../parts/Button.svelte";
  import Chip from "../parts/Chip.svelte";
  import Note from "../parts/Note.svelte";
  import Raw from "../parts/Raw.svelte";
  import Sheet from "../parts/Sheet.svelte";
  import Unavailable from "../parts/Unavailable.svelte";
  import { guardShowing } from "../window/guard.svelte";
  import { inSetUp } from "../window/text";

  const { id, changes }: { id: string; changes: number } = $props();

  const overview = new Loaded(() => (void changes, ask("get_overview", {})));
  const signIn = $derived(overview.value?.sign_ins.find((open) => open.id === id));
  const dropped = new SvelteSet<string>();
  const kept = $derived(signIn?.scopes.filter((scope) => !dropped.has(scope)) ?? []);
  const task = new Task();
  guardShowing(() => (signIn ? [id, signIn.stage] : overview.error ? [] : undefined));

  function decide(scopes: string[] | null): Promise<void> {
    const decision: Decision = scopes ? { kind: "accept_scopes", scopes } : { kind: "reject" };
    return task.run(() => ask("decide", { id, decision }));
  }
</script>

{#if signIn}
  {const { profile, server, address, issuer, page, scopes, held, link } = $derived(signIn)}
  {const more = $derived(held.length > 0 && scopes.some((scope) => !held.includes(scope)))}
  <Sheet
    icon="key"
    tone={more ? "warn" : "accent"}
    title={link
      ? "Finish signing in, in your browser"
      : more
        ? `${server} wants more access to your account`
        : `Sign in to ${server}`}
    subtitle="Signing in{inSetUp(profile)} approves no tool."
    error={task.error}
    onescape={link ? close : () => decide(null)}
  >
    <dl class="card">
      <div>
        <dt class="caption">Server</dt>
        <dd><Raw text={address} /></dd>
      </div>
      <div>
        <dt class="caption">You sign in with</dt>
        <dd><Raw text={issuer} /></dd>
      </div>
    </dl>
    {#if !`${issuer}/`.startsWith(`${page}/`)}
      <Note tone="warn">The sign-in page is on another site: <Raw text={page} /></Note>
    {/if}

    {#if link}
      <section class="stack">
        <h2 class="caption">If no page has opened, copy this address into your browser</h2>
        <div class="card"><p class="mono"><Raw text={link} /></p></div>
      </section>
    {:else if scopes.length > 0}
      <section class="stack">
        <h2 class="caption">Access to ask for, in the server's words</h2>
        <ul class="card">
          {#each scopes as scope, index (index)}
            <li>
              <label class="row">
                <input
                  type="checkbox"
                  checked={!dropped.has(scope)}
                  onchange={() => dropped.delete(scope) || dropped.add(scope)}
                />
                <span class="grow"><Raw text={scope} /></span>
                {#if more && !held.includes(scope)}<Chip tone="warn">New</Chip>{/if}
              </label>
            </li>
          {/each}
        </ul>
      </section>
    {:else}
      <Note tone="plain">The server does not say what access it wants. The next page may.</Note>
    {/if}

    {#snippet actions()}
      <div class="row">
        {#if link}
          <Button onclick={close}>Close</Button>
        {:else}
          <Button
            approves
            busy={task.busy}
            disabled={scopes.length > 0 && kept.length === 0}
            onclick={() => decide(kept)}
          >
            Continue in the browser
          </Button>
        {/if}
        <span class="grow"></span>
        <Button busy={task.busy} onclick={() => decide(null)}>Cancel the sign-in</Button>
      </div>
    {/snippet}
  </Sheet>
{:else if overview.error}
  <Unavailable cause={overview.error} />
{/if}
