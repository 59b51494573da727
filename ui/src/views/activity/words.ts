// The audit log's terms, in the person's words.

export const DECISIONS: Record<string, string> = {
  allowed: "ran",
  denied: "you stopped it",
  timed_out: "no answer",
  previewed: "preview",
  acknowledged: "accepted",
  granted: "approved",
};

export const KINDS: Record<string, string> = {
  acknowledgement: "tools",
  grant: "approval",
  revocation: "approval",
  launch: "how it starts",
  secret: "key",
  sign_in: "sign-in",
  guard: "what it read",
};

export const REASONS: Record<string, string> = {
  "an answer": "You approved it.",
  "the answer once": "You approved it once.",
  "the answer within": "You approved it, and more like it.",
  "the answer tool": "You approved this tool.",
  "the answer reading": "You approved reading.",
  "the answer server": "You approved this server.",
  "a late answer": "You approved an earlier try.",
  "a session grant": "You had approved it until the AI app quits.",
  "a lasting grant": "You had approved it before.",
  "the allow rule": "This tool was set to Allow.",
  "mode trust": "Your mode lets accepted tools run.",
  "mode unattended: a reader": "Your mode lets tools read.",
  "The user denied it.": "You stopped it.",
};

export const OUTCOMES: Record<string, string> = {
  ok: "It worked.",
  error: "The server said that it failed.",
  input_required: "The server asked for more.",
  cancelled: "The AI app stopped waiting. It may have been done.",
  timed_out: "The server took too long. It may have been done.",
  lost: "The connection broke. It may have been done.",
  not_run: "Nothing was done.",
  done: "Done.",
  unknown: "The AI app carried it out. Askfirst does not hear how that ends.",
};

export function said(words: Record<string, string>, term: string): string {
  return Object.hasOwn(words, term) ? (words[term] ?? term) : term.replaceAll("_", " ");
}
