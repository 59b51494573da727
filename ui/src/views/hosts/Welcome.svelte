<!-- The first start: the hosts found, one button to protect them, and what to do next. -->
<script lang="ts">
  import { ask, tour } from "../../api/calls";
  import type { Overview } from "../../api/generated";
  import Awaited from "../../parts/Awaited.svelte";
  import Button from "../../parts/Button.svelte";
  import Empty from "../../parts/Empty.svelte";
  import Problem from "../../parts/Problem.svelte";
  import Progress from "../../parts/Progress.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { list } from "../../window/text";
  import { go, stay } from "../place.svelte";
  import Checks from "../settings/Checks.svelte";
  import { Readiness } from "../settings/readiness.svelte";
  import StartAtLogin from "../settings/StartAtLogin.svelte";
  import Cautions from "./Cautions.svelte";
  import { editedBy, hasConnected, HostsEdit, serversOf } from "./edit.svelte";
  import HostFiles from "./HostFiles.svelte";
  import NextSteps from "./NextSteps.svelte";
  import Plan from "./Plan.svelte";
  import SparedProjects from "./SparedProjects.svelte";

  const { overview, ondone }: { overview: Overview; ondone: () => unknown } = $props();

  const edit = new HostsEdit(
    () => (void overview, { action: "protect", host: null, isFirst: true }),
  );
  const { hosts } = edit;
  const readiness = new Readiness(() => overview);
  edit.guard();

  const done = $derived.by(() => {
    const { applied } = edit;
    if (!applied || !hosts.value) return undefined;
    const late = editedBy(hosts.value, applied).filter((host) => !hasConnected(host, applied));
    const kept = hosts.value.filter((host) => !edit.undone.includes(host));
    const bare = kept.flatMap((host) => serversOf(host, "unprotected"));
    const isUndone = kept.length < hosts.value.length;
    return {
      late: late.map((host) => host.name),
      bare: bare.map((server) => server.name),
      isUndone,
    };
  });
  const [title, subtitle] = $derived.by(() => {
    if (!done)
      return [
        "Welcome to Askfirst",
        "Askfirst stands between your AI apps and their tools, and asks you before a tool runs.",
      ];
    if (done.isUndone)
      return ["The change was undone", "Askfirst cannot ask until it is made again."];
    if (done.late.length > 0)
      return ["One step is left", `Restart ${list(done.late)}. Until then, Askfirst cannot ask.`];
    if (!edit.applied?.written.length)
      return ["Nothing was changed", "Your AI apps are as they were."];
    return readiness.isReady
      ? ["Askfirst is connected", "It will ask you before a protected server's tool first runs."]
      : ["Almost there", "Askfirst is connected, but something below still needs you."];
  });

  const finish = (): Promise<void> => edit.task.run(() => ask("end_welcome", {}).finally(ondone));

  async function protect(): Promise<void> {
    await edit.apply();
    if (!edit.applied) return;
    document.querySelector("h1")?.focus();
    await edit.task.run(() => ask("end_welcome", {}));
  }
</script>

<div class="welcome">
  <Sheet
    icon="shield"
    tone={done && !done.isUndone && readiness.isReady ? "good" : "accent"}
    {title}
    {subtitle}
    error={edit.task.error}
    onescape={stay}
  >
    <Awaited data={hosts}>
      {#snippet children(all)}
        {#if edit.applied}
          <NextSteps {edit} applied={edit.applied} />
          {#if done?.bare.length}
            <Problem
              tone="warn"
              text="Askfirst still does not ask for {list(done.bare)}."
              fix={{ label: "Show me", run: () => finish().then(() => go({ view: "hosts" })) }}
            />
          {/if}
          <Checks {readiness} task={edit.task} />
          <div class="card"><StartAtLogin task={edit.task} /></div>
        {:else}
          <Checks {readiness} task={edit.task} />
          <Cautions {edit} />
          {#each all.filter((host) => host.found) as host (host.host)}
            <article class="card">
              <h2>{host.name}</h2>
              <HostFiles {host} />
              {#if host.gaps.length === 0 && host.files.every((file) => !file.error && file.servers.length === 0)}
                <p class="muted">It has no servers yet.</p>
              {/if}
            </article>
          {:else}
            <Empty
              icon="shield"
              title="No AI app found"
              text="When an app such as Claude Desktop or Cursor has a server, you can protect it under AI apps."
            />
          {/each}
          <SparedProjects hosts={all} />
          <Plan {edit} profiles={overview.profiles} folded />
        {/if}
      {/snippet}
    </Awaited>

    {#snippet actions()}
      <div class="row">
        {#if edit.id}
          <Button approves busy={edit.task.busy} onclick={protect}>
            {edit.toQuit.length > 0 ? "Protect anyway" : "Protect"}
          </Button>
          <span class="hint">The old settings are kept, and you can undo this at any time.</span>
        {:else}
          <Button onclick={tour}>Try it: a short tour</Button>
        {/if}
        <div class="grow">
          {#if edit.task.busy}<Progress text="Working…" />{/if}
        </div>
        <Button busy={edit.task.busy} onclick={finish}>{edit.id ? "Not now" : "Done"}</Button>
      </div>
    {/snippet}
  </Sheet>
</div>

<style>
  .welcome {
    height: 100%;
    --side: max(var(--gap-5), (100% - 660px) / 2);
  }

  .welcome :global(:is(header, main, footer)) {
    padding-inline: var(--side);
  }

  .welcome :global(main) {
    padding-inline: calc(var(--side)) calc(var(--side) - var(--gap-3));
  }

  .welcome :global(header) {
    padding-block: 44px 20px;
  }
</style>
