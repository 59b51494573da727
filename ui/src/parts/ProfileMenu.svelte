<!-- Chooses a profile. With only one there is nothing to choose. -->
<script lang="ts">
  import type { ProfileView } from "../api/generated";

  let { profiles, value = $bindable() }: { profiles: ProfileView[]; value: string } = $props();
</script>

{#if profiles.length > 1}
  <label class="row">
    Profile
    <select class="control" bind:value>
      {#each profiles as { name } (name)}<option>{name}</option>{/each}
    </select>
  </label>
{/if}

<style>
  label {
    flex: none;
    font-weight: 560;
  }

  select {
    padding-right: 30px;
    appearance: none;
    background-image:
      linear-gradient(45deg, transparent 50%, var(--muted) 50%),
      linear-gradient(135deg, var(--muted) 50%, transparent 50%);
    background-position:
      right 16px center,
      right 11px center;
    background-repeat: no-repeat;
    background-size: 5px 5px;
  }
</style>
