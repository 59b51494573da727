<!-- A server's state, in the words that the tray menu uses. -->
<script lang="ts">
  import { SERVER_STATES, type ServerState } from "../../api/generated";
  import Chip from "../../parts/Chip.svelte";
  import type { Tone } from "../../style/tones";

  const { state }: { state: ServerState } = $props();

  const TONES: Record<ServerState, Tone> = {
    idle: "plain",
    disabled: "plain",
    failed: "bad",
    reconnecting: "warn",
    waiting: "warn",
    starting: "accent",
    running: "good",
  };
</script>

<Chip tone={TONES[state]}>{SERVER_STATES[state]}</Chip>
