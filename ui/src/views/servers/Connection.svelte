<!-- How a server is reached, who is signed in to it, and the entry to give a host. -->
<script lang="ts">
  import { ask, open } from "../../api/calls";
  import type { ServerDetail, ServerView } from "../../api/generated";
  import type { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Field from "../../parts/Field.svelte";
  import Note from "../../parts/Note.svelte";
  import Progress from "../../parts/Progress.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { list } from "../../window/text";

  const { server, detail, task }: { server: ServerView; detail: ServerDetail; task: Task } =
    $props();

  const key = $derived({ profile: server.profile, server: server.name });
  const account = $derived(server.sign_in?.state === "signed_in" ? server.sign_in : undefined);
  let warnings = $state<string[]>([]);
  let scopes = $state("");
  let copied = $state(false);

  async function signIn(): Promise<void> {
    const started = await ask("start_sign_in", {
      ...key,
      url: null,
      scopes: scopes.match(/[^\s,]+/g),
      open_browser: true,
      origin: null,
    });
    if (started) await open({ page: "sign_in", id: started.id });
  }

  async function signOut(): Promise<void> {
    ({ warnings } = await ask("sign_out", key));
  }

  async function copy(text: string): Promise<void> {
    await navigator.clipboard.writeText(text);
    copied = true;
  }
</script>

{#each warnings as text, index (index)}<Note tone="warn" alert><Raw {text} /></Note>{/each}
<div class="card">
  <div class="stack tight">
    <h2>{server.transport === "http" ? "Address" : "Command"}</h2>
    {#if detail.launch}
      <p class="mono"><Raw text={detail.launch} /></p>
    {:else}
      <p class="muted">No host has started it yet.</p>
    {/if}
    {#if server.hosts.length > 0}<p class="hint">
        Used now by <Raw text={list(server.hosts)} />.
      </p>{/if}
  </div>
  {#if server.transport === "http"}
    <div class="row">
      <div class="grow">
        {#if account}
          <h2>
            Signed in{#if account.person}&nbsp;as <Raw text={account.person} />{/if}
          </h2>
          <p class="hint">
            <Raw
              text={[account.issuer, account.scopes.join(", "), account.until]
                .filter(Boolean)
                .join(" · ")}
            />
          </p>
        {:else}
          <h2>
            {server.sign_in?.state === "revoked" ? "Signed out by the issuer" : "Not signed in"}
          </h2>
          <p class="hint">You see where you sign in, and for what, before a browser opens.</p>
        {/if}
      </div>
      {#if task.busy}<Progress text="Working…" />{/if}
      {#if !account}
        <div>
          <Field bare label="Scopes" placeholder="Scopes (optional)" bind:value={scopes} />
        </div>
      {/if}
      <Button busy={task.busy} onclick={() => task.run(account ? signOut : signIn)}>
        {account ? "Sign out" : "Sign in…"}
      </Button>
    </div>
  {/if}
  {#if detail.host_entry}
    {const entry = $derived(detail.host_entry)}
    <div class="stack tight">
      <div class="row">
        <h2 class="grow">Give this to your host</h2>
        <Button look="quiet" onclick={() => task.run(() => copy(entry))}>
          {copied ? "Copied" : "Copy"}
        </Button>
      </div>
      <p class="mono well"><Raw text={entry} /></p>
    </div>
  {/if}
</div>
