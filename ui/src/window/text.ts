// Splits raw text so that its hidden characters can be shown.

import { HIDDEN_CHARACTERS } from "../api/generated";

export interface Piece {
  text: string;
  hidden: boolean;
}

const HIDDEN_RUN = new RegExp(`(${HIDDEN_CHARACTERS}+)`, "u");

function spell(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return `<U+${code.padStart(4, "0")}>`;
}

export function pieces(text: string): Piece[] {
  return text
    .split(HIDDEN_RUN)
    .map((run, index) =>
      index % 2
        ? { text: Array.from(run, spell).join(""), hidden: true }
        : { text: run, hidden: false },
    )
    .filter((piece) => piece.text !== "");
}

/** "1 tool", "2 tools". */
export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** "a", "a and b", "a, b and c". */
export function list(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

/** "3 Mar", with the year unless it is this one. */
export function day(time: number): string {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString("en-GB", { day: "numeric", month: "short", year });
}

/** "3 Mar, 14:05:09". */
export function moment(time: number): string {
  return `${day(time)}, ${new Date(time).toLocaleTimeString("en-GB")}`;
}

/** Follows what lies in a profile. The usual one goes unnamed. */
export function inSetUp(profile: string): string {
  return profile === "default" ? "" : ` in the set-up ${profile}`;
}

/** The last part of a path. */
export function baseName(path: string): string {
  return path.split(/[\\/]/).filter(Boolean).at(-1) ?? path;
}

/** A message that a terminal may show too, with the sentences that tell of a command set apart. */
export function apart(message: string): { plain: string; commands: string } {
  const sentences = message.match(/[^]*?(?:\. |\n)|[^]+/g) ?? [];
  const isCommand = (sentence: string): boolean => sentence.includes("`askfirst ");
  const [plain, commands] = [sentences.filter((it) => !isCommand(it)), sentences.filter(isCommand)];
  if (!plain.join("").trim()) return { plain: message, commands: "" };
  return { plain: plain.join("").trimEnd(), commands: commands.join("").trimEnd() };
}

/** The first `most` names and a count of the rest, unless that would stand for a single name. */
export function someTools(names: string[], most: number): string[] {
  const more = names.length - most;
  return more > 1 ? [...names.slice(0, most), count(more, "other tool")] : names;
}
