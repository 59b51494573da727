// The tones of tokens.css, and which one an effect takes.

import { type Effect, EFFECTS } from "../api/generated";

export type Tone = "plain" | "accent" | "good" | "warn" | "bad";

export function toneOf(effects: Effect[]): Tone {
  return effects.some((effect) => EFFECTS[effect].consequential) ? "warn" : "accent";
}
