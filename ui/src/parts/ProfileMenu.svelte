<!-- Chooses a profile. With only one there is nothing to choose. -->
<script lang="ts">
  import type { ProfileView } from "../api/generated";

  let { profiles, value = $bindable() }: { profiles: ProfileView[]; value: string } = $props();
</script>

{#if profiles.length > 1}
  <label class="row">
    Set-up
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
</style>
