// The Activity view shows each row once, in order, and with no gap.

import { beforeEach, expect, test } from "vitest";

import type { AuditRow } from "../src/api/generated";
import { EVERYTHING, Feed } from "../src/views/activity/feed.svelte";
import { app } from "./rig.svelte";

const PAGE = 20;
let log: Pick<AuditRow, "row" | "time" | "outcome">[];

function append(count: number, outcome: string | null = "ok"): void {
  for (let added = 0; added < count; added++) {
    log.push({ row: log.length + 1, time: Date.now(), outcome });
  }
}

const numbers = (feed: Feed): number[] => feed.rows.map(({ row }) => row);
const down = (from: number, to: number): number[] =>
  Array.from({ length: from - to + 1 }, (_, index) => from - index);

beforeEach(() => {
  log = [];
  app.replies.search_audit = ({ before, after }) => {
    const found = log.filter(({ row }) => row > after && row < (before ?? Infinity)).reverse();
    const rows = structuredClone(found.slice(0, PAGE));
    return { rows, older: found.length > PAGE ? rows.at(-1)?.row : null, newest: log.length };
  };
});

async function started(): Promise<Feed> {
  const feed = new Feed(EVERYTHING);
  await feed.more();
  return feed;
}

test("older rows come a batch at a time, until the log's start", async () => {
  append(70);
  const feed = await started();
  expect(numbers(feed)).toEqual(down(70, 11));
  await feed.more();
  expect([numbers(feed), feed.older]).toEqual([down(70, 1), null]);
});

test("new rows go on top, and only they are read", async () => {
  append(5);
  const feed = await started();
  append(2);
  await feed.follow();
  expect(numbers(feed)).toEqual(down(7, 1));
  expect(app.asked.at(-1)).toMatchObject({ search_audit: { after: 5 } });
});

test("a call that was running gets its outcome, and is not shown twice", async () => {
  append(1, null);
  append(2);
  const feed = await started();
  log = log.map((row) => ({ ...row, outcome: "ok" }));
  await feed.follow();
  expect(numbers(feed)).toEqual([3, 2, 1]);
  expect(feed.rows.at(-1)?.outcome).toBe("ok");
});

test("more new rows than a page holds leave no gap", async () => {
  append(5);
  const feed = await started();
  append(2 * PAGE);
  await feed.follow();
  await feed.more();
  expect(numbers(feed)).toEqual(down(45, 1));
});

test("a failure keeps the rows, and is forgotten once a search works", async () => {
  append(3);
  const [feed, search] = [await started(), app.replies.search_audit];
  app.replies.search_audit = () => Promise.reject({ message: "The database is locked." });
  await feed.follow();
  expect([numbers(feed), feed.error]).toEqual([[3, 2, 1], "The database is locked."]);
  app.replies.search_audit = search;
  await feed.follow();
  expect(feed.error).toBeUndefined();
});
