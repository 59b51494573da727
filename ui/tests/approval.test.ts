// The approval page sends the answer that the person chose, and no other.

import { expect, test } from "vitest";

import type { Offer } from "../src/api/generated";
import Approval from "../src/pages/Approval.svelte";
import { app, button, click, draw, key, outwaitGuard, wait } from "./rig.svelte";

function offer(answer: Offer["answer"], label: string, lasts: boolean): Offer {
  const reach_always = lasts ? "Until revoked." : null;
  return { answer, label, reach: "For now.", reach_always, covers: 1, still_ask: [] };
}

const OFFERS = [
  offer("once", "Approve once", false),
  offer("tool", "Approve tool", true),
  offer("deny", "Deny", false),
  offer("block", "Block", false),
];

async function drawQuestion(description = "Sends a mail."): Promise<void> {
  const names = { host: "Cursor", profile: "default", server: "mail", tool: "send_message" };
  const prompt = { ...names, kind: "call", effects: ["send"], headline: "Send?", offers: OFFERS };
  const call = { fields: [], raw_arguments: "{}", diff: null, findings: [], read: [] };
  app.replies.get_detail = () => ({ prompt, description, why: "its name", ...call });
  app.replies.decide = () => null;
  draw(Approval, { id: "q1", queue: [] });
  await wait();
}

const answers = (): object[] => app.asked.filter((request) => "decide" in request);
const answered = (answer: string, always: boolean): object[] => [
  { decide: { id: "q1", decision: { kind: "answer", answer, always } } },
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
  ["Approve tool", "tool", true],
  ["Approve once", "once", false],
  ["Deny", "deny", false],
  ["Block", "block", false],
])("with Remember ticked, %s sends %s, lasting: %s", async (label, answer, always) => {
  await drawQuestion();
  await outwaitGuard();
  click(document.querySelector("input[type=checkbox]") as Element);
  click(button(label));
  expect(answers()).toEqual(answered(answer, always));
});

test("a double click sends one answer", async () => {
  await drawQuestion();
  await outwaitGuard();
  click(button("Approve tool"));
  click(button("Approve tool"));
  expect(answers()).toEqual(answered("tool", false));
});

test("Enter presses no button that approves", async () => {
  await drawQuestion();
  await outwaitGuard();
  const takes = (label: string, name: string) => key(button(label), "keydown", { key: name });
  expect([takes("Approve once", "Enter"), takes("Approve tool", "Enter")]).toEqual([false, false]);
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
  click(button("Approve tool"));
  await wait();
  expect(document.querySelector("[role=alert]")?.textContent).toContain("The keyring is locked.");
  click(button("Approve tool"));
  expect(answers()).toHaveLength(2);
});

test("a server's text stays text, and its hidden characters are spelt out", async () => {
  await drawQuestion("<img src=x> pay\u202e\u{e0041}me");
  expect(document.querySelector("img")).toBeNull();
  expect(document.body.textContent).toContain("<img src=x> pay");
  expect(document.body.textContent).not.toContain("\u202e");
  expect(document.querySelector("mark")?.textContent).toBe("<U+202E><U+E0041>");
});
