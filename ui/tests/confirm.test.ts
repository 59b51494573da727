// An edit that widens access is made only from its dialog, and only as it was shown.

import { beforeEach, expect, test, vi } from "vitest";

import { editProfile, pending, type Confirmation } from "../src/views/confirm.svelte";
import Confirm from "../src/views/Confirm.svelte";
import { app, button, click, draw, outwaitGuard, wait } from "./rig.svelte";

const edit = { kind: "mode", mode: "trust" } as const;
const done = vi.fn();
const applied = (): object[] => app.asked.filter((request) => "apply_edit" in request);

async function plan(widens: string[]): Promise<void> {
  app.replies.plan_edit = () => ({ id: "plan-1", widens, notes: [], added: [] });
  app.replies.apply_edit = () => null;
  await editProfile("work", edit, { title: "Trust?", action: "Trust" }, done);
}

async function openDialog(): Promise<void> {
  await plan(["More tools run without asking."]);
  draw(Confirm, { confirmation: pending.confirmation as Confirmation });
  await outwaitGuard();
}

beforeEach(() => {
  pending.confirmation = undefined;
  done.mockClear();
});

test("an edit that widens nothing is made at once", async () => {
  await plan([]);
  expect(applied()).toEqual([{ apply_edit: { profile: "work", edit, plan: null } }]);
  expect(pending.confirmation).toBeUndefined();
  expect(done).toHaveBeenCalledOnce();
});

test("one that widens is shown first, and then made under the id that was shown", async () => {
  await openDialog();
  expect(document.querySelector("dialog")?.textContent).toContain("run without asking");
  expect([applied(), app.shown.at(-1)]).toEqual([[], ["plan-1"]]);
  click(button("Trust"));
  await wait();
  expect(applied()).toEqual([{ apply_edit: { profile: "work", edit, plan: "plan-1" } }]);
  expect(pending.confirmation).toBeUndefined();
});

test("cancelling changes nothing", async () => {
  await openDialog();
  click(button("Cancel"));
  await wait();
  expect([applied(), pending.confirmation]).toEqual([[], undefined]);
  expect(done).not.toHaveBeenCalled();
});

test("an edit that is refused keeps its dialog, with the reason", async () => {
  await openDialog();
  app.replies.apply_edit = () => Promise.reject({ message: "The profile has changed since." });
  click(button("Trust"));
  await wait();
  expect(document.querySelector("[role=alert]")?.textContent).toContain("has changed since");
  expect(pending.confirmation).toBeDefined();
  expect(done).not.toHaveBeenCalled();
});
