<!-- The button for one of a card's remedies. -->
<script lang="ts">
  import type { Fix } from "../../api/generated";
  import Button from "../../parts/Button.svelte";

  const { fix, onfix }: { fix: Fix; onfix: (fix: Fix) => unknown } = $props();

  const LABELS: Record<Fix, string> = {
    activity: "Open Activity",
    check: "Test it now",
    choose_tools: "Choose for each tool",
    confine: "Keep it to one folder…",
    connection: "Open its connection",
    edit: "Edit it…",
    move_keys: "Lock its keys away…",
    pin: "Choose a version",
    remove: "Remove it…",
    review: "Review the changes",
    revoke: "Revoke its approvals",
    settings: "Open Settings",
    test: "Start it once",
  };
</script>

<Button onclick={() => onfix(fix)}>{LABELS[fix]}</Button>
