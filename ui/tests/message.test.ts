// What the gate words for a terminal too is shown without its backticks and commands.

import { expect, test } from "vitest";

import Message from "../src/parts/Message.svelte";
import { apart } from "../src/window/text";
import { draw } from "./rig.svelte";

test("a command goes into a fold, and no backtick is shown", () => {
  draw(Message, { text: "Its `env` is odd. See `askfirst pin a.b`. Nothing ran." });
  expect(document.body.textContent).not.toContain("`");
  expect(document.querySelector("code")?.textContent).toBe("env");
  expect(document.querySelector("details code")?.textContent).toBe("askfirst pin a.b");
});

test("nothing is folded away when nothing else would be left", () => {
  expect(apart("Run `askfirst doctor`.")).toEqual({
    plain: "Run `askfirst doctor`.",
    commands: "",
  });
});

test("a backtick without its partner, and markup, stay text", () => {
  draw(Message, { text: "a ` b <i>c</i>" });
  expect(document.body.textContent?.trim()).toBe("a ` b <i>c</i>");
});
