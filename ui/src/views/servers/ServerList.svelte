<!-- Every server with its health, by profile. -->
<script lang="ts">
  import type { Overview, ServerView } from "../../api/generated";
  import Button from "../../parts/Button.svelte";
  import Chip from "../../parts/Chip.svelte";
  import Empty from "../../parts/Empty.svelte";
  import Icon from "../../parts/Icon.svelte";
  import Raw from "../../parts/Raw.svelte";
  import Sheet from "../../parts/Sheet.svelte";
  import { apart, count, list } from "../../window/text";
  import { go, showServer, stay } from "../place.svelte";
  import RulesProblem from "../settings/RulesProblem.svelte";
  import Health from "./Health.svelte";
  import StrayRules from "./StrayRules.svelte";

  const { overview }: { overview: Overview } = $props();
  const profiles = $derived([...new Set(overview.servers.map((server) => server.profile))]);

  const PLACES: Record<string, string> = {
    stdio: "On this computer",
    http: "Online",
    hook: "Reported by its AI app",
  };

  function summary({ tools, transport, hosts }: ServerView): string {
    const used = hosts.length > 0 ? [`used by ${list(hosts)}`] : [];
    return [PLACES[transport], count(tools, "tool"), ...used].join(" · ");
  }
</script>

<Sheet
  icon="server"
  title="Servers"
  subtitle="Open one to choose what each of its tools may do."
  onescape={stay}
>
  {#each overview.profiles as { name, error } (name)}
    {#if error}<RulesProblem profile={name} text={error} />{/if}
  {/each}
  <StrayRules watch={overview} />
  {#each profiles as profile (profile)}
    <section class="stack">
      {#if overview.profiles.length > 1}<h2 class="caption">Set-up: {profile}</h2>{/if}
      <ul class="card">
        {#each overview.servers.filter((it) => it.profile === profile) as server (server.name)}
          <li>
            <Button onclick={() => showServer(profile, server.name)}>
              <span class="grow lines">
                <strong>{server.name}</strong>
                <span class="hint brief">
                  <Raw
                    text={server.state === "failed" && server.last_error
                      ? apart(server.last_error).plain.replaceAll("`", "")
                      : summary(server)}
                  />
                </span>
              </span>
              {#if server.unreviewed > 0}<Chip tone="warn">
                  {count(server.unreviewed, "change")}
                </Chip>{/if}
              <Health state={server.state} />
              <Icon name="next" />
            </Button>
          </li>
        {/each}
      </ul>
    </section>
  {:else}
    <Empty
      icon="server"
      title="No servers yet"
      text="A server appears here when a protected AI app connects to it, or when you add one."
    >
      <Button onclick={() => go({ view: "hosts" })}>Protect an AI app</Button>
    </Empty>
  {/each}

  {#snippet actions()}
    <div class="row">
      <Button onclick={() => go({ view: "servers", page: "add" })}>
        <Icon name="plus" />Add a server
      </Button>
      <Button onclick={() => go({ view: "servers", page: "catalog" })}>Catalog</Button>
      <Button onclick={() => go({ view: "servers", page: "import" })}>Paste settings</Button>
    </div>
  {/snippet}
</Sheet>

<style>
  li {
    padding: 3px;
  }

  li > :global(button[type]) {
    width: 100%;
    padding: 7px 10px;
    border-color: transparent;
    box-shadow: none;
    overflow-wrap: anywhere;
    text-align: left;
  }

  .lines {
    display: grid;
  }

  strong {
    font-weight: 600;
  }
</style>
