// A server's state in the person's words.

import type { ServerState } from "../../api/generated";
import type { Tone } from "../../style/tones";

export const HEALTH: Record<ServerState, { words: string; tone: Tone }> = {
  idle: { words: "not in use", tone: "plain" },
  disabled: { words: "disabled", tone: "plain" },
  failed: { words: "failed", tone: "bad" },
  reconnecting: { words: "reconnecting", tone: "warn" },
  waiting: { words: "waiting for you", tone: "warn" },
  starting: { words: "starting", tone: "accent" },
  running: { words: "running", tone: "good" },
};
