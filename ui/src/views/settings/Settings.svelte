<!-- The switches of the app, and of each profile. -->
<script lang="ts">
  import { ask } from "../../api/calls";
  import type { Overview } from "../../api/generated";
  import { Task } from "../../api/state.svelte";
  import Button from "../../parts/Button.svelte";
  import Segments from "../../parts/Segments.svelte";
  import Setting from "../../parts/Setting.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { confirm, resume } from "../confirm.svelte";
  import HostsDialog from "../hosts/HostsDialog.svelte";
  import { place, stay } from "../place.svelte";
  import Checks from "./Checks.svelte";
  import CommandInTerminals from "./CommandInTerminals.svelte";
  import Profiles from "./Profiles.svelte";
  import { Readiness } from "./readiness.svelte";
  import Report from "./Report.svelte";
  import Retention from "./Retention.svelte";
  import StartAtLogin from "./StartAtLogin.svelte";

  const { overview }: { overview: Overview } = $props();

  const TABS = { general: "General", profiles: "Rules and keys" };
  const RISK = "While this is on, an AI that can run commands can approve its own calls.";
  const task = new Task();
  const readiness = new Readiness(() => overview);
  const wanted = place.now.page === "rules" ? place.now.profile : undefined;
  let tab = $state<keyof typeof TABS>(wanted ? "profiles" : "general");
  let leaving = $state(false);

  function letTerminalApprove(allowed: boolean): unknown {
    const run = (): Promise<null> => ask("set_terminal_approval", { allowed });
    const title = "Let commands in a terminal approve?";
    return allowed
      ? confirm({ id: "set_terminal_approval", title, warnings: [RISK], action: "Turn on", run })
      : task.run(run);
  }
</script>

<Sheet
  icon="sliders"
  title="Settings"
  subtitle="How Askfirst works on this computer."
  error={task.error}
  onescape={stay}
>
  <Segments
    label="Part"
    options={TABS}
    value={tab}
    onchoose={(chosen) => ([tab, task.error] = [chosen, undefined])}
  />
  {#if tab === "profiles"}
    <Profiles profiles={overview.profiles} first={wanted ?? "default"} {task} />
  {:else}
    <Checks {readiness} {task} />
    <div class="card">
      <StartAtLogin {task} />
      <Setting
        label="Pause: refuse everything"
        help="No tool runs, whatever you have approved."
        on={overview.paused}
        onchange={(paused) => (paused ? task.run(() => ask("set_paused", { paused })) : resume())}
      />
      <Setting
        label="Let commands in a terminal approve"
        help={RISK}
        on={overview.terminal_approval}
        onchange={letTerminalApprove}
      />
      <CommandInTerminals {task} />
      <div class="row">
        <p class="grow muted">Protected servers run no tool until you open Askfirst again.</p>
        <Button onclick={() => task.run(() => ask("quit", {}))}>Quit Askfirst</Button>
      </div>
    </div>
    <Retention {task} />
    <Report {task} />
    <section class="stack">
      <h2 class="caption">Before you remove Askfirst</h2>
      <div class="card">
        <div class="row">
          <p class="grow muted">
            A protected AI app cannot start its servers without Askfirst. Put its settings back
            first.
          </p>
          <Button look="danger" onclick={() => (leaving = true)}>Unprotect everything…</Button>
        </div>
      </div>
    </section>
  {/if}
</Sheet>

{#if leaving}
  <HostsDialog
    {overview}
    target={{ action: "unprotect", host: null }}
    onclose={() => (leaving = false)}
  />
{/if}
