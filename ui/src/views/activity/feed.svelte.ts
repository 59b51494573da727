// The rows of one search of the audit log, growing at the old end on request and at the new by itself.

import { ask, messageOf } from "../../api/calls";
import type { AuditPage, AuditRow, AuditSearch } from "../../api/generated";

/** As many rows as one press of "Show older" looks for. */
const BATCH = 50;
/** A call that has no outcome after this long is not waited for. */
const LONGEST_CALL_MS = 10 * 60_000;

export const EVERYTHING: AuditSearch = {
  text: "",
  only: "all",
  target: null,
  since: null,
  until: null,
  calls: null,
};

export class Feed {
  rows = $state.raw<AuditRow[]>([]);
  /** Where older rows go on: `undefined` before the first page, null at the log's start. */
  older = $state<number | null>();
  busy = $state(false);
  error = $state<string>();
  #newest = 0;
  #stopped = false;
  readonly #search: AuditSearch;

  constructor(search: AuditSearch) {
    this.#search = search;
  }

  stop(): void {
    this.#stopped = true;
  }

  /** Shows what it finds as it goes, since a rare word may be far back. */
  async more(): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    const wanted = this.rows.length + BATCH;
    while (!this.#stopped && this.older !== null && this.rows.length < wanted) {
      const page = await this.#page(this.older ?? null, 0);
      if (!page) break;
      if (this.older === undefined) this.#newest = page.newest;
      [this.rows, this.older] = [[...this.rows, ...page.rows], page.older];
    }
    this.busy = false;
  }

  /** Reads only what is new, and the calls that were still running. */
  async follow(): Promise<void> {
    if (this.busy) return;
    if (this.older === undefined) return this.more();
    const shown = this.rows;
    const running = shown
      .slice(0, BATCH / 2)
      .filter((row) => !row.outcome && Date.now() - row.time < LONGEST_CALL_MS);
    const after = Math.min(this.#newest, ...running.map(({ row }) => row - 1));
    const page = await this.#page(null, after);
    if (!page || this.busy || shown !== this.rows) return;
    this.#newest = page.newest;
    if (page.older === null) this.rows = [...page.rows, ...shown.filter(({ row }) => row <= after)];
    // More came than a page holds, and what is shown would have a gap.
    else [this.rows, this.older] = [page.rows, page.older];
  }

  async #page(before: number | null, after: number): Promise<AuditPage | undefined> {
    try {
      const page = await ask("search_audit", { search: this.#search, before, after });
      this.error = undefined;
      return page;
    } catch (error) {
      this.error = messageOf(error);
    }
  }
}
