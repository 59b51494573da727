<!-- How a server is reached, who is signed in to it, and the entry to give a host. -->
<script lang="ts">
  import { ask, open } from "../../api/calls";
  import type { Fix, ServerDetail, ServerView } from "../../api/generated";
  import type { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Details from "../../parts/Details.svelte";
  import Field from "../../parts/Field.svelte";
  import Problem from "../../parts/Problem.svelte";
  import Progress from "../../parts/Progress.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { list, moment } from "../../window/text";
  import { editProfile } from "../confirm.svelte";
  import type { Target } from "../hosts/edit.svelte";
  import InApps from "./InApps.svelte";

  interface Props {
    server: ServerView;
    detail: ServerDetail;
    task: Task;
    onfix: (fix: Fix) => unknown;
    onhost: (target: Target) => unknown;
  }

  const { server, detail, task, onfix, onhost }: Props = $props();

  const key = $derived({ profile: server.profile, server: server.name });
  const account = $derived(server.sign_in?.state === "signed_in" ? server.sign_in : undefined);
  const until = $derived(
    account?.expires &&
      `Until ${moment(account.expires)}${account.renews ? ", and renewed when needed" : ""}`,
  );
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

  function release(): Promise<void> {
    const words = { title: `Let ${server.name} open all your files?`, action: "Lift the limit" };
    const edit = { kind: "confine", server: server.name, folder: null } as const;
    return editProfile(server.profile, edit, words);
  }

  async function copy(text: string): Promise<void> {
    await navigator.clipboard.writeText(text);
    copied = true;
  }
</script>

{#each warnings as text, index (index)}<Problem tone="warn" alert {text} />{/each}
<div class="card">
  <div class="stack tight">
    <div class="row">
      <h2 class="grow">{server.transport === "http" ? "Its address" : "How it starts"}</h2>
      {#if detail.typed}<Button look="quiet" onclick={() => onfix("edit")}>Edit…</Button>{/if}
    </div>
    {#if detail.launch}
      <p class="mono"><Raw text={detail.launch} /></p>
    {:else if server.transport === "hook"}
      <p>
        Askfirst does not start it, and sees only the calls that your AI app reports. It cannot tell
        which tools have not been used yet, notice that one has changed, or hide keys in its
        results.
      </p>
    {:else}
      <p class="muted">No AI app has started it yet.</p>
    {/if}
    {#if server.hosts.length > 0}<p class="hint">
        Used now by <Raw text={list(server.hosts)} />.
      </p>{/if}
  </div>
  {#if detail.defined}<InApps {server} onchoose={onhost} />{/if}
  {#if detail.folders}
    <div class="row">
      <p class="grow">
        {#if detail.folders.length > 0}It can open only <Raw
            text={list(detail.folders)}
          />.{:else}It can open none of your files.{/if}
      </p>
      <Button busy={task.busy} onclick={() => task.run(release)}>Lift the limit…</Button>
    </div>
  {/if}
  {#if server.transport === "http"}
    <div class="row">
      <div class="grow">
        {#if account}
          <h2>
            Signed in{#if account.person}&nbsp;as <Raw text={account.person} />{/if}
          </h2>
          <p class="hint">
            <Raw
              text={[account.issuer, account.scopes.join(", "), until].filter(Boolean).join(" · ")}
            />
          </p>
        {:else}
          <h2>
            {server.sign_in?.state === "revoked" ? "Signed out by the provider" : "Not signed in"}
          </h2>
          <p class="hint">You see where you sign in, and for what, before a browser opens.</p>
        {/if}
      </div>
      {#if task.busy}<Progress text="Working…" />{/if}
      <Button busy={task.busy} onclick={() => task.run(account ? signOut : signIn)}>
        {account ? "Sign out" : "Sign in…"}
      </Button>
    </div>
  {/if}
  {#if detail.host_entry || (server.transport === "http" && !account)}
    <Details>
      {#if server.transport === "http" && !account}
        <Field
          label="Scopes (optional)"
          help="The only kinds of access to ask for when you sign in."
          bind:value={scopes}
        />
      {/if}
      {#if detail.host_entry}
        {const entry = $derived(detail.host_entry)}
        <div class="row">
          <h2 class="grow">To add it to another app, paste this into that app's settings</h2>
          <Button look="quiet" onclick={() => task.run(() => copy(entry))}>
            {copied ? "Copied" : "Copy"}
          </Button>
        </div>
        <p class="mono well"><Raw text={entry} /></p>
      {/if}
    </Details>
  {/if}
</div>
