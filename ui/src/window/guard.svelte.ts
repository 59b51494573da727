// The page's half of the input guard: for a moment after the window appears, moves or shows
// something else, no key and no click does anything. The Rust side refuses decisions as well.

import { shown } from "../api/calls";
import { GUARD_MS } from "../api/generated";

const painted = (): Promise<unknown> =>
  new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));

class Guard {
  ready = $state(false);
  #ids: string[] | undefined;
  #claims: string[][] = [];
  #round = 0;
  /** A press that began too early does not count when it ends in time. */
  #pressedEarly = false;

  /** The page now shows the things with these ids, or with `undefined` nothing to decide. */
  show(ids: string[] | undefined): void {
    this.#ids = ids;
    void this.restart();
  }

  /** Shows these ids until the returned function is called. Of several claims, the last holds. */
  claim(ids: string[]): () => void {
    this.#claims.push(ids);
    this.show(ids);
    return () => {
      this.#claims = this.#claims.filter((claim) => claim !== ids);
      this.#ids = this.#claims.at(-1) ?? [];
      // With nothing left to decide there is no need for a delay.
      void (this.ready && this.#ids.length === 0 ? shown([]) : this.restart());
    };
  }

  async restart(): Promise<void> {
    const [round, ids] = [++this.#round, this.#ids];
    this.ready = false;
    this.#pressedEarly = true;
    if (!ids) return;
    await painted();
    if (round !== this.#round) return;
    await shown(ids);
    setTimeout(() => {
      if (round === this.#round) this.ready = true;
    }, GUARD_MS);
  }

  install(): void {
    const swallow = (event: Event): void => {
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    const press = (event: PointerEvent | KeyboardEvent): void => {
      const held = event instanceof KeyboardEvent && event.repeat;
      if (!held) this.#pressedEarly = !this.ready;
      if (!this.ready || this.#pressedEarly) swallow(event);
    };
    const release = (event: Event): void => {
      // A screen reader's click comes with no press, and counts no clicks.
      const pressed = !(event instanceof MouseEvent) || event.detail > 0;
      if (!this.ready || (pressed && this.#pressedEarly)) swallow(event);
    };
    addEventListener("pointerdown", press, true);
    addEventListener("keydown", press, true);
    addEventListener("keyup", release, true);
    addEventListener("click", release, true);
    document.addEventListener("visibilitychange", () => void this.restart());
  }
}

export const guard = new Guard();

/** Keeps the guard told of what a page shows. It starts again only when the ids differ. */
export function guardShowing(ids: () => string[] | undefined): void {
  const key = $derived(JSON.stringify(ids() ?? null));
  $effect(() => guard.show((JSON.parse(key) as string[] | null) ?? undefined));
}

/** The same for a part of a page, which holds the guard only while it has something to decide. */
export function guardDeciding(ids: () => string[]): void {
  const key = $derived(JSON.stringify(ids()));
  $effect(() => (key === "[]" ? undefined : guard.claim(JSON.parse(key) as string[])));
}
