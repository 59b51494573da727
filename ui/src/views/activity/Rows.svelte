<!-- The rows that a search finds, live. -->
<script lang="ts">
  import { type Snippet, untrack } from "svelte";

  import type { AuditSearch } from "../../api/generated";
  import Button from "../../parts/Button.svelte";
  import Problem from "../../parts/Problem.svelte";
  import Progress from "../../parts/Progress.svelte";
  import type { Revoking } from "../approvals/revoking.svelte";
  import { Feed } from "./feed.svelte";
  import Row from "./Row.svelte";

  interface Props {
    search: AuditSearch;
    revoking: Revoking;
    tick: () => number;
    /** For rows whose day, AI app and server go without saying. */
    brief?: boolean;
    namesProfile?: boolean;
    empty?: Snippet;
  }

  const { search, revoking, tick, brief = false, namesProfile = false, empty }: Props = $props();
  const TYPING_MS = 200;

  let feed = $state.raw<Feed>();
  const wanted = $derived(JSON.stringify(search));
  $effect(() => {
    const asked = JSON.parse(wanted) as AuditSearch;
    const next = new Feed(asked);
    const timer = setTimeout(() => (feed = next), asked.text ? TYPING_MS : 0);
    return () => (clearTimeout(timer), next.stop());
  });
  $effect(() => {
    const followed = (tick(), feed);
    void untrack(() => followed?.follow());
  });
</script>

{#if feed}
  {#if feed.error}<Problem alert text={feed.error} />{/if}
  {#if feed.rows.length > 0}
    <div class="card">
      {#each feed.rows as row (row.row)}<Row {row} {revoking} {brief} {namesProfile} />{/each}
    </div>
  {:else if feed.older === null}
    {@render empty?.()}
  {/if}
  {#if feed.older || feed.busy}
    <div class="row">
      {#if feed.older}<Button busy={feed.busy} onclick={() => feed?.more()}>Show older</Button>{/if}
      {#if feed.busy}<Progress text="Searching…" />{/if}
    </div>
  {/if}
{/if}
