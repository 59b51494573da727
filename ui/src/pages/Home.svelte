<!-- What is broken, what waits, and the switches that only the person may flip. -->
<script lang="ts">
  import { ask, close, open, tour } from "../api/calls";
  import { Loaded, Task } from "../api/state.svelte";
  import Button from "../parts/Button.svelte";
  import Icon from "../parts/Icon.svelte";
  import Note from "../parts/Note.svelte";
  import Raw from "../parts/Raw.svelte";
  import Setting from "../parts/Setting.svelte";
  import Sheet from "../parts/Sheet.svelte";
  import Unavailable from "../parts/Unavailable.svelte";
  import { guardShowing } from "../window/guard.svelte";
  import { count } from "../window/text";
  import { waiting } from "./waiting";

  const { changes }: { changes: number } = $props();

  const overview = new Loaded(() => (void changes, ask("get_overview", {})));
  const items = $derived(overview.value ? waiting(overview.value) : []);
  const troubles = $derived.by(() => {
    const { troubles = [], profiles = [], servers = [] } = overview.value ?? {};
    const failed = servers.filter((server) => server.state === "failed" && server.last_error);
    const errors = profiles.flatMap((profile) => profile.error ?? []);
    return [
      ...troubles,
      ...errors.filter((error) => !troubles.some((trouble) => trouble.includes(error))),
      ...failed.map((server) => `${server.name}: ${server.last_error}`),
    ];
  });
  const task = new Task();
  // A new row moves what is below it under the pointer.
  guardShowing(() =>
    overview.value || overview.error
      ? [...troubles, ...items.map((item) => item.title)]
      : undefined,
  );
</script>

{#if overview.value}
  {const { paused, terminal_approval, servers, grants, store } = $derived(overview.value)}
  <Sheet
    icon={paused ? "pause" : "question"}
    tone={paused ? "plain" : "accent"}
    title={paused ? "Askfirst is refusing every call" : "Askfirst is on"}
    subtitle="{count(servers.length, 'server')} and {count(
      grants.length,
      'approval',
    )}, listed in the tray menu."
    error={task.error}
    onescape={close}
  >
    {#each troubles as text, index (index)}<Note tone="bad"><Raw {text} /></Note>{/each}

    <section class="stack">
      <h2 class="caption">Waiting for you</h2>
      <ul class="card">
        {#each items as { icon, title, detail, page }, index (index)}
          <li class="row item">
            <Icon name={icon} size={18} />
            <div class="grow">
              <h3 id="item-{index}">{title}</h3>
              <p class="caption detail"><Raw text={detail} /></p>
            </div>
            <Button aria-describedby="item-{index}" onclick={() => open(page)}>Review</Button>
          </li>
        {:else}
          <li class="empty">
            <Icon name="check" size={26} />
            <h3>Nothing waits for you</h3>
            <p class="muted">
              Askfirst will ask before a tool first runs, and when a server changes.
            </p>
          </li>
        {/each}
      </ul>
    </section>

    <section class="stack">
      <h2 class="caption">Settings</h2>
      <div class="card">
        <Setting
          label="Pause: refuse everything"
          help="No tool runs, whatever you have approved."
          on={paused}
          onchange={(paused) => task.run(() => ask("set_paused", { paused }))}
        />
        <Setting
          label="Let commands in a terminal approve"
          help="While this is on, an agent that can run commands can approve its own calls."
          on={terminal_approval}
          onchange={(allowed) => task.run(() => ask("set_terminal_approval", { allowed }))}
        />
      </div>
    </section>

    {#snippet actions()}
      <div class="row">
        <Button onclick={() => task.run(tour)}>Try it</Button>
        <span class="caption grow">
          Approvals are kept in {store === "keyring"
            ? "the system's keyring"
            : "a file that only you can read"}.
        </span>
        <Button onclick={close}>Close</Button>
      </div>
    {/snippet}
  </Sheet>
{:else if overview.error}
  <Unavailable cause={overview.error} />
{/if}

<style>
  .item {
    gap: var(--gap-3);
  }

  .item > :global(svg) {
    color: var(--warn);
  }

  .detail {
    max-height: 2.9em;
    overflow: hidden;
    font-weight: 400;
  }

  .empty {
    display: grid;
    justify-items: center;
    gap: 2px;
    padding-block: 28px;
    text-align: center;
  }

  .empty > :global(svg) {
    color: var(--good);
  }

  span.caption {
    font-weight: 400;
    text-align: center;
  }
</style>
