<!-- Something wrong that only an edit of a profile's file mends, with the button that opens it. -->
<script lang="ts">
  import { messageOf, openRules } from "../../api/calls";
  import Problem from "../../parts/Problem.svelte";
  import type { Tone } from "../../style/tones";

  const { profile, text, tone }: { profile: string; text: string; tone?: Tone } = $props();

  let failure = $state("");

  function run(): void {
    failure = "";
    openRules(profile).catch((error: unknown) => (failure = messageOf(error)));
  }
</script>

<Problem {tone} {text} fix={{ label: "Open the rules file", run }} />
{#if failure}<Problem alert text={failure} />{/if}
