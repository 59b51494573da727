// Nothing that the person does counts until they have had time to see what it decides.

import { beforeEach, expect, onTestFinished, test, vi } from "vitest";

import { GUARD_MS } from "../src/api/generated";
import { guard } from "../src/window/guard.svelte";
import { app, click, key, outwaitGuard, PAINT_MS, press, release, wait } from "./rig.svelte";

const decide = vi.fn();
const control = document.body.appendChild(document.createElement("div"));
for (const type of ["click", "keydown", "keyup"]) control.addEventListener(type, decide);

beforeEach(() => void decide.mockClear());

test("a click counts only once the page has been drawn for the whole delay", async () => {
  guard.show(["q1"]);
  expect(app.shown).toEqual([]);
  await wait(PAINT_MS + GUARD_MS - 1);
  click(control);
  expect(decide).not.toHaveBeenCalled();
  expect(app.shown).toEqual([["q1"]]);
  await wait(1);
  click(control);
  expect(decide).toHaveBeenCalledOnce();
});

test("a page that is still loading takes no input, however long it waits", async () => {
  await wait(100 * GUARD_MS);
  click(control);
  key(control, "keydown", { key: " " });
  expect(decide).not.toHaveBeenCalled();
});

test("another question starts the delay again", async () => {
  guard.show(["q1"]);
  await wait(GUARD_MS);
  guard.show(["q2"]);
  await wait(GUARD_MS);
  click(control);
  expect(decide).not.toHaveBeenCalled();
  await wait(PAINT_MS);
  click(control);
  expect(decide).toHaveBeenCalledOnce();
});

test("a question that is replaced before it is drawn is never reported as shown", async () => {
  guard.show(["q1"]);
  guard.show(["q2"]);
  await outwaitGuard();
  expect(app.shown).toEqual([["q2"]]);
});

test("a press that began too early does not count when it ends in time", async () => {
  guard.show(["q1"]);
  press(control);
  await outwaitGuard();
  release(control);
  expect(decide).not.toHaveBeenCalled();
});

test("a press that began on the question before does not answer the next", async () => {
  guard.show(["q1"]);
  await outwaitGuard();
  press(control);
  guard.show(["q2"]);
  await outwaitGuard();
  release(control);
  expect(decide).not.toHaveBeenCalled();
});

test("a key that is held down through the delay does nothing until it is pressed again", async () => {
  guard.show(["q1"]);
  key(control, "keydown", { key: " " });
  await outwaitGuard();
  key(control, "keydown", { key: " ", repeat: true });
  key(control, "keyup", { key: " " });
  expect(decide).not.toHaveBeenCalled();
  key(control, "keydown", { key: " " });
  key(control, "keyup", { key: " " });
  expect(decide).toHaveBeenCalledTimes(2);
});

test("a screen reader's click needs no press, but waits like any other", async () => {
  guard.show(["q1"]);
  release(control, 0);
  expect(decide).not.toHaveBeenCalled();
  await outwaitGuard();
  release(control, 0);
  expect(decide).toHaveBeenCalledOnce();
});

test("a window that comes back into view starts the delay again", async () => {
  guard.show(["q1"]);
  await outwaitGuard();
  document.dispatchEvent(new Event("visibilitychange"));
  click(control);
  expect(decide).not.toHaveBeenCalled();
});

test("closing a dialog guards the decision that it uncovers", async () => {
  onTestFinished(guard.claim(["page"]));
  const close = guard.claim(["dialog"]);
  await outwaitGuard();
  close();
  expect(guard.ready).toBe(false);
  await outwaitGuard();
  expect(app.shown).toEqual([["dialog"], ["page"]]);
});

test("closing the last dialog withdraws its id, with no delay", async () => {
  const close = guard.claim(["dialog"]);
  await outwaitGuard();
  close();
  expect(guard.ready).toBe(true);
  expect(app.shown).toEqual([["dialog"], []]);
});
