// A beat for what changes with no word from the gate: logs and counts.

const BEAT_MS = 1500;

/** Reading it makes an effect run on each beat, while the component lives and can be seen. */
export function ticks(): () => number {
  let beats = $state(0);
  $effect(() => {
    const timer = setInterval(() => document.hidden || beats++, BEAT_MS);
    return () => clearInterval(timer);
  });
  return () => beats;
}
