// The approval page sends the answer that the person chose, and no other.

import { expect, test } from "vitest";

import type { Offer } from "../src/api/generated";
import Approval from "../src/pages/Approval.svelte";
import { app, button, click, draw, key, outwaitGuard, wait } from "./rig.svelte";

function offer(answer: Offer["answer"], label: string, lasts: boolean): Offer {
  const reach_always = lasts ? "Until revoked." : null;
  const words = { reach: "For now.", reach_always, extent: `Just ${label}` };
  return { answer, label, ...words, around_time: ["", "."], subject: "", covers: 1, still_ask: [] };
}

const OFFERS = [
  offer("once", "Approve once", false),
  offer("within", "Approve here", true),
  offer("tool", "Approve tool", true),
  offer("deny", "Deny", false),
  offer("block", "Block", false),
];

async function drawQuestion(description = "Sends a mail."): Promise<void> {
  const names = { host: "Cursor", profile: "default", server: "mail", tool: "send_message" };
  const prompt = { ...names, kind: "call", effects: ["send"], headline: "Send?", offers: OFFERS };
  Object.assign(prompt, {
    until: "for now",
    targets: [],
    wider: offer("within", "Approve above", true),
  });
  const call = { fields: [], raw_arguments: "{}", diff: null, findings: [], read: [] };
  app.replies.get_detail = () => ({ prompt, description, why: "its name", ...call });
  app.replies.get_file_change = () => null;
  app.replies.decide = () => null;
  draw(Approval, { id: "q1", queue: [] });
  await wait();
}

const answers = (): object[] => app.asked.filter((request) => "decide" in request);
const answered = (answer: string, always: boolean, more = {}): object[] => [
  { decide: { id: "q1", decision: { kind: "answer", answer, always, ...more } } },
];

test("a click just after the question appears answers nothing", async () => {
  await drawQuestion();
  click(button("Approve once"));
  expect(answers()).toEqual([]);
  await outwaitGuard();
  expect(app.shown).toEqual([["q1"]]);
  click(button("Approve once"));
  expect(answers()).toEqual(answered("once", false));
});

test.each([
  ["Approve here", "within", true],
  ["Approve once", "once", false],
  ["Deny", "deny", false],
  ["Block", "block", false],
])("with Always chosen, %s sends %s, lasting: %s", async (label, answer, always) => {
  await drawQuestion();
  await outwaitGuard();
  click(button("Always"));
  click(button(label));
  expect(answers()).toEqual(answered(answer, always));
});

test.each([
  ["Just Approve above", "Approve above", "within", { breadth: "wider" }],
  ["Just Approve tool", "Approve tool", "tool", {}],
])("a wider approval is sent only once it is picked: %s", async (extent, label, answer, more) => {
  await drawQuestion();
  await outwaitGuard();
  expect(() => button(label)).toThrow();
  click(button(extent));
  click(button("Today"));
  click(button(label));
  const until = new Date().setHours(24, 0, 0, 0);
  expect(answers()).toEqual(answered(answer, false, { until, ...more }));
});

test("a double click sends one answer, for the narrowest reach and the shortest time", async () => {
  await drawQuestion();
  await outwaitGuard();
  click(button("Approve here"));
  click(button("Approve here"));
  expect(answers()).toEqual(answered("within", false));
});

test("Enter presses no button that approves", async () => {
  await drawQuestion();
  await outwaitGuard();
  const takes = (label: string, name: string) => key(button(label), "keydown", { key: name });
  expect([takes("Approve once", "Enter"), takes("Approve here", "Enter")]).toEqual([false, false]);
  expect([takes("Approve once", " "), takes("Deny", "Enter")]).toEqual([true, true]);
});

test("Escape denies", async () => {
  await drawQuestion();
  await outwaitGuard();
  key(document.body, "keydown", { key: "Escape" });
  expect(answers()).toEqual(answered("deny", false));
});

test("an answer that fails says why, and can be given again", async () => {
  await drawQuestion();
  await outwaitGuard();
  app.replies.decide = () => Promise.reject({ message: "The keyring is locked." });
  click(button("Approve here"));
  await wait();
  expect(document.querySelector("[role=alert]")?.textContent).toContain("The keyring is locked.");
  click(button("Approve here"));
  expect(answers()).toHaveLength(2);
});

test("a server's text stays text, and its hidden characters are spelt out", async () => {
  await drawQuestion("<img src=x> pay\u202e\u{e0041}me");
  expect(document.querySelector("img")).toBeNull();
  expect(document.body.textContent).toContain("<img src=x> pay");
  expect(document.body.textContent).not.toContain("\u202e");
  expect(document.querySelector("mark")?.textContent).toBe("<U+202E><U+E0041>");
});
