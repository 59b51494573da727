<!-- One server: its health, its tabs, and what can be done to it as a whole. -->
<script lang="ts">
  import { ask, chooseFolder, messageOf, open, openRules } from "../../api/calls";
  import type { Fix, Overview, ServerView } from "../../api/generated";
  import { Loaded, Task } from "../../api/state.svelte";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Icon from "../../parts/Icon.svelte";
  import Note from "../../parts/Note.svelte";
  import Problem from "../../parts/Problem.svelte";
  import Progress from "../../parts/Progress.svelte";
  import Segments from "../../parts/Segments.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { count, inSetUp } from "../../window/text";
  import { confirm, editProfile } from "../confirm.svelte";
  import TrustCard from "../evidence/TrustCard.svelte";
  import type { Target } from "../hosts/edit.svelte";
  import HostsDialog from "../hosts/HostsDialog.svelte";
  import { go } from "../place.svelte";
  import Connection from "./Connection.svelte";
  import Health from "./Health.svelte";
  import History from "./History.svelte";
  import InApps from "./InApps.svelte";
  import Log from "./Log.svelte";
  import StrayRules from "./StrayRules.svelte";
  import Tools from "./Tools.svelte";

  const { overview, server }: { overview: Overview; server: ServerView } = $props();

  const TABS = {
    tools: "Tools",
    card: "Safety",
    connection: "Connection",
    log: "Log",
    history: "History",
  };
  let tab = $state<keyof typeof TABS>("tools");
  let tested = $state<string>();
  let target = $state.raw<Target>();

  const key = $derived({ profile: server.profile, server: server.name });
  const use = $derived(
    server.calls + server.refusals === 0
      ? "Not used"
      : `${count(server.calls, "call")} ran and ${server.refusals} did not`,
  );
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
    return editProfile(server.profile, edit, {
      title: `Turn ${server.name} on?`,
      action: "Turn on",
    });
  }

  function remove(): void {
    const removed = key;
    confirm({
      id: "remove_server",
      title: `Remove ${server.name}?`,
      warnings: ["Its rules, approvals, blocks and history are deleted."],
      notes: ["If an AI app still has it, it comes back as a new server, with nothing blocked."],
      action: "Remove",
      erases: true,
      run: () => ask("remove_server", removed).then(back),
    });
  }

  async function confine(): Promise<void> {
    const folder = await chooseFolder();
    if (!folder) return;
    const words = { title: `Keep ${server.name} to this folder?`, action: "Change it" };
    await editProfile(server.profile, { kind: "confine", server: server.name, folder }, words);
  }

  async function revoke(): Promise<void> {
    const { grants, notes } = await ask("revoke", { ...key, tool: null });
    tested = [`Revoked ${count(grants, "approval")}.`, ...notes].join(" ");
  }

  const FIXES: Record<Fix, () => unknown> = {
    activity: () => go({ view: "activity" }),
    check: () => trial.run(() => ask("check_server", { ...key, origin: null })),
    choose_tools: () => (tab = "tools"),
    confine: () => task.run(confine),
    connection: () => (tab = "connection"),
    edit() {
      const typed = detail.value?.typed;
      if (typed) go({ view: "servers", page: "edit", profile: server.profile, typed });
    },
    move_keys: () => (target = { action: "protect", host: null, moveKeys: true }),
    pin() {
      tab = "card";
      document.querySelector("main")?.scrollTo(0, 0);
    },
    remove,
    review: () => open({ page: "changes", ...key }),
    revoke: () => task.run(revoke),
    settings: () => go({ view: "settings", page: "rules", profile: server.profile }),
    test: () => trial.run(test),
  };
  const fix = (wanted: Fix): unknown => FIXES[wanted]();
</script>

<Sheet
  icon="server"
  title={server.name}
  subtitle="{use}{inSetUp(server.profile)} since Askfirst started"
  error={task.error ?? trial.error}
  onescape={back}
>
  {#snippet corner()}
    <Health state={server.state} />
  {/snippet}

  {#if server.last_error}
    <Problem
      tone={server.state === "failed" ? "bad" : "plain"}
      text="Last error: {server.last_error}"
      fix={detail.value?.typed ? { label: "Edit…", run: FIXES.edit } : undefined}
    />
  {/if}
  {#if detail.value?.defined && tab !== "connection"}
    <InApps {server} reminds onchoose={(chosen) => (target = chosen)} />
  {/if}
  <StrayRules watch={server} {...key} />
  {#each server.warnings as text, index (index)}
    {const isPin = $derived(text === detail.value?.unpinned && tab !== "card")}
    <Problem tone="warn" {text} fix={isPin ? { label: "Pin it…", run: FIXES.pin } : undefined} />
  {/each}
  {#if server.unreviewed > 0}
    <Note tone="warn">
      <div class="row">
        <span class="grow">It has {count(server.unreviewed, "change")} for you to look at.</span>
        <Button look="quiet" onclick={() => open({ page: "changes", ...key })}>Review</Button>
      </div>
    </Note>
  {/if}

  <Segments label="Part" options={TABS} value={tab} onchoose={(chosen) => (tab = chosen)} />
  {#if tab === "log"}
    <Log {...key} />
  {:else if tab === "card"}
    <TrustCard {server} onfix={fix} />
  {:else if tab === "history"}
    <History {key} />
  {:else}
    <Awaited data={detail}>
      {#snippet children(detail)}
        {#if tab === "tools"}
          <Tools {server} choices={detail.choices} {task} />
        {:else}
          <Connection {server} {detail} {task} onfix={fix} onhost={(chosen) => (target = chosen)} />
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
      {#if task.error && tab === "tools"}
        <Button
          onclick={() =>
            openRules(server.profile).catch((error) => (task.error = messageOf(error)))}
        >
          Open the rules file
        </Button>
      {/if}
      <div class="grow">
        {#if trial.busy}<Progress text="Starting it…" />{/if}
        <p class="hint" role="status">{tested}</p>
      </div>
      <Button busy={task.busy} onclick={() => task.run(flip)}>
        {disabled ? "Turn on…" : "Turn off"}
      </Button>
      <Button look="danger" onclick={remove}>Remove…</Button>
    </div>
  {/snippet}
</Sheet>

{#if target}<HostsDialog {overview} {target} onclose={() => (target = undefined)} />{/if}
