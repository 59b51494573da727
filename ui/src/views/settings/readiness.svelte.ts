// Whether Askfirst has what it needs from this computer. It looks again while the page is open,
// as the person mends most of it in another program.

import { allowNotifications, ask, messageOf } from "../../api/calls";
import type { Overview } from "../../api/generated";
import { Loaded } from "../../api/state.svelte";
import { ticks } from "../../window/ticks.svelte";

export interface Check {
  /** What is so, or what is wrong. */
  text: string;
  isFine: boolean;
  fix?: { label: string; run: () => Promise<unknown> };
}

const IN_A_FILE =
  "Approvals and keys are in a plain file, which any program of yours can read and change. " +
  "Start a password store, such as GNOME Keyring, KWallet or KeePassXC, to move them there.";

export class Readiness {
  #tries = $state(0);
  readonly #desktop;
  readonly #store;

  constructor(overview: () => Overview) {
    const tick = ticks();
    this.#desktop = new Loaded(() => (tick(), ask("check_desktop", {})));
    // Not on each beat or change: a locked keyring would open its dialog every time.
    const store = $derived(`${overview().store} ${overview().troubles.length > 0} ${this.#tries}`);
    this.#store = new Loaded(() => (void store, this.#checkStore()));
  }

  get checks(): Check[] {
    return [this.#notifications, this.#store.value].filter((check) => check !== undefined);
  }

  /** Undefined until everything is known. */
  get isReady(): boolean | undefined {
    const desktop = this.#desktop.value;
    if (!desktop || !this.#store.value) return undefined;
    return desktop.starts_at_login && this.checks.every((check) => check.isFine);
  }

  get #notifications(): Check | undefined {
    if (!this.#desktop.value) return undefined;
    const { notifications, advice } = this.#desktop.value;
    if (notifications === "not_asked") {
      const text = "Askfirst asks its questions in notifications, and needs your leave for them.";
      return { text, isFine: false, fix: { label: "Allow them…", run: allowNotifications } };
    }
    const fix = { label: "Open the settings", run: allowNotifications };
    const text = advice ?? "Notifications are allowed.";
    return { text, isFine: !advice, fix: notifications === "refused" ? fix : undefined };
  }

  async #checkStore(): Promise<Check> {
    try {
      if ((await ask("check_store", { profile: "default" })) !== "file")
        return { text: "Approvals and keys go into your computer's password store.", isFine: true };
      const run = (): Promise<null> => ask("move_to_keyring", {});
      return { text: IN_A_FILE, isFine: false, fix: { label: "Move them", run } };
    } catch (error) {
      const run = (): Promise<number> => Promise.resolve(this.#tries++);
      return { text: messageOf(error), isFine: false, fix: { label: "Try again", run } };
    }
  }
}
