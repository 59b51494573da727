// Lays a call's arguments out as the rows of a form, or as a mail.

import type { Field } from "../../api/generated";

export interface Row {
  label: string;
  /** The members of a list share a row. */
  values: string[];
  look: "plain" | "code" | "body";
}

const CODE = /^(sql|query|statement|command|cmd|script|code)$/;
const BODY = /^(body|text|message|content|html body|html)$/;
const MAIL_ORDER = ["from", "to", "recipient", "recipients", "cc", "bcc", "subject"];

function words(key: string): string {
  const spaced = key.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ");
  return spaced.trim() ? spaced.toLowerCase() : key;
}

function labelOf(path: string[]): string {
  const isPosition = (step: string) => /^\d+$/.test(step);
  const steps = path.length > 1 && isPosition(path.at(-1) ?? "") ? path.slice(0, -1) : path;
  return steps.map((step, at) => (at && !isPosition(step) ? ", " : " ") + words(step)).join("");
}

export function rows(fields: Field[]): Row[] {
  const all: Row[] = [];
  for (const { path, value } of fields) {
    const label = labelOf(path).trimStart();
    const last = all.at(-1);
    if (last?.label === label) last.values.push(value);
    else all.push({ label, values: [value], look: CODE.test(label) ? "code" : "plain" });
  }
  const body = all.find((row) => BODY.test(row.label));
  if (!body || !all.some((row) => row.label === "subject")) return all;

  // The body comes last, so that a long one pushes nothing out of sight.
  body.look = "body";
  const rank = (row: Row) => {
    const known = MAIL_ORDER.indexOf(row.label);
    return known < 0 ? MAIL_ORDER.length + Number(row === body) : known;
  };
  return all.sort((one, other) => rank(one) - rank(other));
}
