// A call's arguments read as words, and a mail as a mail.

import { expect, test } from "vitest";

import { rows } from "../src/pages/question/rows";

const laidOut = (...fields: [string, string][]): string[] =>
  rows(fields.map(([path, value]) => ({ path: path.split("/"), value }))).map(
    ({ label, values, look }) => `${label}: ${values.join("|")} (${look})`,
  );

test("a mail has its heading first and its body last, and each list is one row", () => {
  expect(
    laidOut(
      ["body", "Hi"],
      ["subject", "Offer"],
      ["isDraft", "false"],
      ["to/1", "a"],
      ["to/2", "b"],
    ),
  ).toEqual([
    "to: a|b (plain)",
    "subject: Offer (plain)",
    "is draft: false (plain)",
    "body: Hi (body)",
  ]);
});

test("anything else keeps its order, and code is shown as code", () => {
  expect(laidOut(["sql", "SELECT 1"], ["edits/2/old_text", "a"])).toEqual([
    "sql: SELECT 1 (code)",
    "edits 2, old text: a (plain)",
  ]);
});
