<!-- Named values before and after a change. -->
<script lang="ts">
  import type { ValueDiff } from "../api/generated";
  import Raw from "./Raw.svelte";

  const { title, rows }: { title: string; rows: ValueDiff[] } = $props();
</script>

{#snippet cell(value: string | null, tone: "good" | "bad")}
  <td>
    {#if value === null}
      <span class="muted">not there</span>
    {:else}
      <span class="value" data-tone={tone}><Raw text={value} /></span>
    {/if}
  </td>
{/snippet}

{#if rows.length > 0}
  <table>
    <thead class="caption">
      <tr><th scope="col">{title}</th><th scope="col">Before</th><th scope="col">Now</th></tr>
    </thead>
    <tbody>
      {#each rows as row, index (index)}
        <tr>
          <th scope="row" class="mono"><Raw text={row.name} /></th>
          {@render cell(row.before, "bad")}
          {@render cell(row.after, "good")}
        </tr>
      {/each}
    </tbody>
  </table>
{/if}

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }

  th,
  td {
    padding: 3px var(--gap-3) 3px 0;
    overflow: hidden;
    font-weight: inherit;
    text-align: left;
    vertical-align: baseline;
  }

  tbody tr {
    border-top: 1px solid var(--line);
  }

  .value {
    color: var(--tone);
  }
</style>
