<!-- Whom and what a call reaches. None is folded away, and the new ones come first. -->
<script lang="ts">
  import type { TargetKind, TargetView } from "../../api/generated";
  import Chip from "../../parts/Chip.svelte";
  import Raw from "../../parts/Raw.svelte";

  const { targets }: { targets: TargetView[] } = $props();

  const KINDS: Record<TargetKind, string> = {
    person: "Who",
    account: "Account",
    site: "Website",
    folder: "Where",
    project: "Project",
    action: "Action",
    item: "What",
    source: "Text from",
  };
  const nameOf = (target: TargetView) => (target.is_attachment ? "Attached" : KINDS[target.kind]);

  const groups = $derived(
    [...new Set(targets.map(nameOf))].map((name) => ({
      name,
      members: targets
        .filter((target) => nameOf(target) === name)
        .sort((one, other) => Number(one.approved) - Number(other.approved)),
    })),
  );
</script>

<dl class="card" aria-label="Whom and what it reaches">
  {#each groups as { name, members } (name)}
    <div class="group">
      <dt class="muted">{name}{members.length > 3 ? ` (${members.length})` : ""}</dt>
      <dd>
        <ul class="stack tight">
          {#each members as { shown, approved, note }, index (index)}
            <li>
              <b><Raw text={shown} /></b>
              <Chip tone={approved ? "good" : "warn"}>{approved ? "approved before" : "new"}</Chip>
              {#if note && !approved}<p class="hint"><Raw text={note} /></p>{/if}
            </li>
          {/each}
        </ul>
      </dd>
    </div>
  {/each}
</dl>

<style>
  .group {
    display: grid;
    grid-template-columns: 76px minmax(0, 1fr);
    align-items: baseline;
    gap: var(--gap-3);
  }

  b {
    margin-right: var(--gap-1);
    font-weight: 600;
  }
</style>
