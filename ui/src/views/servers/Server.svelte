<!-- One server: its health, its tabs, and what can be done to it as a whole. -->
<script lang="ts">
  import { ask, open } from "../../api/calls";
  import type { ServerView } from "../../api/generated";
  import { Loaded, Task } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Icon from "../../parts/Icon.svelte";
  import Note from "../../parts/Note.svelte";
  import Progress from "../../parts/Progress.svelte";
  import Raw from "../../parts/Raw.svelte";
  import Segments from "../../parts/Segments.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { count } from "../../window/text";
  import { confirm, editProfile } from "../confirm.svelte";
  import TrustCard from "../evidence/TrustCard.svelte";
  import { go } from "../place.svelte";
  import Connection from "./Connection.svelte";
  import Health from "./Health.svelte";
  import History from "./History.svelte";
  import Log from "./Log.svelte";
  import StrayRules from "./StrayRules.svelte";
  import Tools from "./Tools.svelte";

  const { server }: { server: ServerView } = $props();

  const TABS = {
    tools: "Tools",
    card: "Trust card",
    connection: "Connection",
    log: "Log",
    history: "History",
  };
  let tab = $state<keyof typeof TABS>("tools");
  let tested = $state<string>();

  const key = $derived({ profile: server.profile, server: server.name });
  const disabled = $derived(server.state === "disabled");
  const detail = new Loaded(() => ask("get_server", key));
  const task = new Task();
  const trial = new Task();
  const back = (): void => go({ view: "servers" });

  async function test(): Promise<void> {
    tested = undefined;
    const { tools, connect_ms } = await ask("test_server", key);
    const example = await ask("try_example", { ...key, origin: null });
    if (example?.ok === false) throw new Error(example.detail);
    const listed = `It listed ${count(tools.length, "tool")} in ${Math.round(connect_ms ?? 0)} ms`;
    tested = example ? `${listed}, and its example call works.` : `${listed}.`;
  }

  function flip(): Promise<void> {
    const edit = { kind: "enabled", server: server.name, enabled: disabled } as const;
    return editProfile(server.profile, edit, { title: `Enable ${server.name}?`, action: "Enable" });
  }

  function remove(): void {
    const removed = key;
    confirm({
      id: "remove_server",
      title: `Remove ${server.name}?`,
      warnings: ["Its rules, approvals, blocks and history are deleted."],
      notes: [
        "If a host still has an entry for it, it comes back as a new server, with nothing blocked.",
      ],
      action: "Remove",
      erases: true,
      run: () => ask("remove_server", removed).then(back),
    });
  }
</script>

<Sheet
  icon="server"
  title={server.name}
  subtitle="Profile {server.profile} · {count(server.calls, 'call')} and {count(
    server.refusals,
    'refusal',
  )} since Askfirst started"
  error={task.error ?? trial.error}
  onescape={back}
>
  {#snippet corner()}
    <Health state={server.state} />
  {/snippet}

  {#if server.last_error}
    <Note tone={server.state === "failed" ? "bad" : "plain"}>
      Last error: <Raw text={server.last_error} />
    </Note>
  {/if}
  <StrayRules watch={server} {...key} />
  {#each server.warnings as text, index (index)}<Note tone="warn"><Raw {text} /></Note>{/each}
  {#if server.unreviewed > 0}
    <Note tone="warn">
      <div class="row">
        <span class="grow">It has {count(server.unreviewed, "unreviewed change")}.</span>
        <Button look="quiet" onclick={() => open({ page: "changes", ...key })}>Review</Button>
      </div>
    </Note>
  {/if}

  <Segments label="Part" options={TABS} value={tab} onchoose={(chosen) => (tab = chosen)} />
  {#if tab === "log"}
    <Log {...key} />
  {:else if tab === "card"}
    <TrustCard {server} />
  {:else if tab === "history"}
    <History {key} />
  {:else}
    <Awaited data={detail}>
      {#snippet children(detail)}
        {#if tab === "tools"}
          <Tools {server} choices={detail.choices} {task} />
        {:else}
          <Connection {server} {detail} {task} />
        {/if}
      {/snippet}
    </Awaited>
  {/if}

  {#snippet actions()}
    <div class="row">
      <Button onclick={back}><Icon name="previous" />All servers</Button>
      {#if detail.value?.defined && !disabled}
        <Button busy={trial.busy} onclick={() => trial.run(test)}>Test</Button>
      {/if}
      <div class="grow">
        {#if trial.busy}<Progress text="Starting it…" />{/if}
        <p class="hint" role="status">{tested}</p>
      </div>
      <Button busy={task.busy} onclick={() => task.run(flip)}>
        {disabled ? "Enable…" : "Disable"}
      </Button>
      <Button look="danger" onclick={remove}>Remove…</Button>
    </div>
  {/snippet}
</Sheet>
