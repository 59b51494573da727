// A page's data, and its requests, with their progress and failures.

import { messageOf } from "./calls";

/** Data that is loaded again whenever something that `load` reads has changed. */
export class Loaded<T> {
  value = $state.raw<T>();
  error = $state<string>();

  constructor(load: () => Promise<T>) {
    $effect(() => {
      let wanted = true;
      load().then(
        (value) => {
          if (wanted) [this.value, this.error] = [value, undefined];
        },
        (error: unknown) => {
          if (wanted) [this.value, this.error] = [undefined, messageOf(error)];
        },
      );
      return () => (wanted = false);
    });
  }
}

/** Runs one request at a time. */
export class Task {
  busy = $state(false);
  error = $state<string>();

  async run(work: () => Promise<unknown>): Promise<void> {
    if (this.busy) return;
    [this.busy, this.error] = [true, undefined];
    try {
      await work();
    } catch (error) {
      this.error = messageOf(error);
    } finally {
      this.busy = false;
    }
  }
}
