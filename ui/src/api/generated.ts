// Generated from the Rust API by `npm run types`. Do not edit.

export type AccountState = "signed_in" | "signed_out" | "revoked";

/**
 * A remote server's account, once somebody has signed in to it.
 */
export type AccountView = { state: AccountState, person: string | null, issuer: string | null, scopes: Array<string>,
/**
 * When the access token expires.
 */
expires: number | null,
/**
 * Whether it is then renewed with nobody asked.
 */
renews: boolean,
/**
 * "Until 2026-03-01 14:05, then renewed", in local time.
 */
until: string | null, };

export type Answer = "once" | "tool" | "reading" | "server" | "deny" | "block";

/**
 * Answers a question. An id whose question has ended fails and approves nothing.
 */
export type AnswerQuestion = { id: QuestionId, answer: Answer, always: boolean, };

export type Button = { label: string,
/**
 * Absent for "Review", which opens the window.
 */
answer: Answer | null, always: boolean, };

export type ChangeView = { id: Digest, profile: ProfileName, server: ServerName,
/**
 * A tool's name, "(instructions)" or "(launch line)".
 */
tool: ToolName,
/**
 * "added", "removed" or "changed".
 */
change: string, effects: Effects,
/**
 * Those that it did not have in the baseline; for a new tool, that the server did not have.
 */
new_effects: Effects, why: string,
/**
 * Whether "Accept all harmless" takes it: nothing consequential, and no new effect.
 */
harmless: boolean,
/**
 * Whether "Keep my wording" is offered.
 */
prose_only: boolean, can_block: boolean,
/**
 * What accepting leads to: "It will then run without asking, under your approval of …".
 */
consequence: string,
/**
 * Connected hosts that must be restarted to see it once accepted.
 */
restart: Array<string>, diff: Diff,
/**
 * Why it is flagged. Such a change is never harmless, and is accepted only on its own.
 */
findings: Array<Finding>, };

/**
 * Carries out or drops a [`HeldCommand`].
 */
export type DecideCommand = { id: string, accept: boolean, };

/**
 * Accepts a waiting edit by its [`RuleEdit::id`], or puts the accepted file back.
 */
export type DecideEdit = { profile: ProfileName, id: Digest, accept: boolean, };

/**
 * Lets a proposed sign-in go on with these of its scopes, or with none given cancels it.
 */
export type DecideSignIn = { id: string, scopes: Array<string> | null, };

/**
 * All that the approval window shows. Beyond `prompt`, its text is raw: a view makes it visible.
 */
export type Detail = { prompt: Prompt,
/**
 * The server's own description of the tool.
 */
description: string | null,
/**
 * The evidence for its effects.
 */
why: string,
/**
 * The arguments as a form. For a launch: the command, the variables and the secrets' names.
 */
fields: Array<Field>,
/**
 * The arguments exactly as the host sent them.
 */
raw_arguments: string,
/**
 * What changed, for a new or changed tool or launch line.
 */
diff: Diff | null,
/**
 * Why the tool's definition is flagged.
 */
findings: Array<Finding>,
/**
 * What was flagged in a result that the model has just read.
 */
read: Array<Finding>, };

/**
 * Every string in a diff is raw text from a server: a view makes it visible.
 */
export type Diff = { prose: Array<ProseDiff>, parameters: Array<ParameterDiff>, annotations: Array<ValueDiff>,
/**
 * Every difference that the other three do not show.
 */
other: Array<ValueDiff>, };

export type Digest = string;

export type Effect = "read" | "write" | "destroy" | "send" | "execute" | "spend";

/**
 * A tool's effects hold `read` alone or not at all. A grant's or a server's may hold any.
 */
export type Effects = Array<"read" | "write" | "destroy" | "send" | "execute" | "spend">;

/**
 * Why a request failed, in words that name the cause and the fix.
 */
export type Failure = { message: string, };

/**
 * One value of the arguments. Numbers keep their spelling, which JavaScript would lose.
 */
export type Field = {
/**
 * The keys and positions that lead to it: `["edits", "1", "oldText"]`.
 */
path: Array<string>, value: string, };

/**
 * `before`, `found` and `after` are the server's own text: a view makes them visible.
 */
export type Finding = { kind: FindingKind,
/**
 * A sentence in plain words, with no text of the server's.
 */
reason: string,
/**
 * The keys that lead to it: "inputSchema.properties.note.description".
 */
place: string, before: string,
/**
 * The span to highlight.
 */
found: string, after: string, };

export type FindingKind = "order" | "concealment" | "credentials" | "other_tools" | "invisible" | "terminal_escape";

/**
 * Unreviewed changes, those with new effects first.
 */
export type GetChanges = { profile: ProfileName | null, server: ServerName | null, };

/**
 * One question in full.
 */
export type GetDetail = { id: QuestionId, };

/**
 * The state of everything, across profiles.
 */
export type GetOverview = Record<symbol, never>;

export type GrantView = { id: string, profile: ProfileName, server: ServerName,
/**
 * "*" for a grant that covers more than one tool.
 */
tool: ToolName,
/**
 * "tool", "reading" or "server".
 */
scope: string,
/**
 * "session" or "always".
 */
duration: string, effects: Effects,
/**
 * Tools that were revoked one by one.
 */
except: Array<ToolName>, session: SessionId | null,
/**
 * "create_directory, always" or "reading and writing, until Claude quits".
 */
label: string, };

/**
 * A command that would widen access. It exited non-zero; the person may still carry it out.
 */
export type HeldCommand = { id: string,
/**
 * "A command wants to unblock send_message on mail."
 */
title: string, details: Array<string>, };

export type Mode = "ask" | "trust" | "unattended";

export type Offer = { answer: Answer, label: string,
/**
 * How far and how long it reaches: "Reading and writing (11 tools), until Claude quits."
 */
reach: string,
/**
 * The same with "Remember" ticked. Absent for an answer that cannot be remembered.
 */
reach_always: string | null, covers: number, still_ask: Array<ToolName>, };

export type Overview = {
/**
 * "keyring" or "file".
 */
store: string, paused: boolean, strict: boolean,
/**
 * Whether commands may widen access.
 */
terminal_approval: boolean,
/**
 * What is broken now, each as a sentence with its fix.
 */
troubles: Array<string>,
/**
 * Oldest first.
 */
questions: Array<Prompt>, servers: Array<ServerView>, grants: Array<GrantView>, profiles: Array<ProfileView>, commands: Array<HeldCommand>,
/**
 * The sign-ins that wait for the person.
 */
sign_ins: Array<SignInView>, };

export type Page = { "page": "question", id: QuestionId, } | { "page": "changes", profile: ProfileName, server: ServerName, } | { "page": "rule_edit", profile: ProfileName, } | { "page": "command", id: string, } | { "page": "sign_in", id: string, } | { "page": "tour" } | { "page": "home" };

/**
 * A parameter's shape in words ("string, required"), absent where it does not exist.
 */
export type ParameterDiff = { name: string, before: string | null, after: string | null, };

/**
 * The name of a profile, which is also the name of its file.
 */
export type ProfileName = string;

export type ProfileView = { name: ProfileName, mode: Mode, strict: boolean,
/**
 * Why its calls are refused.
 */
error: string | null, edit: RuleEdit | null, };

/**
 * What one id shows never changes, apart from `waiting`: another call gets another id.
 */
export type Prompt = { id: QuestionId, kind: QuestionKind, profile: ProfileName, server: ServerName, session: SessionId | null,
/**
 * The host in the person's words: "Claude Desktop". It is what the host calls itself.
 */
host: string, tool: ToolName | null, effects: Effects,
/**
 * The call's arguments, cut to what a JSON reader can hold. `Detail` has them in full.
 */
arguments: unknown,
/**
 * How many calls wait on it. Zero once they have timed out: approval then serves a retry.
 */
waiting: number,
/**
 * "Claude Desktop wants to use files to make changes". Hidden characters are spelt out.
 */
headline: string,
/**
 * Why it asks, as a sentence.
 */
reason: string,
/**
 * The tool and the start of its arguments on one line, for a notification.
 */
summary: string,
/**
 * Every answer that may be given, narrowest approval first.
 */
offers: Array<Offer>,
/**
 * The buttons of its notification, in order.
 */
buttons: Array<Button>,
/**
 * How far and how long the approving buttons reach, for the notification's text.
 */
reach: string, };

export type ProseDiff = {
/**
 * Where the text stands: "description", "title", "parameter path".
 */
label: string, spans: Array<Span>, };

/**
 * Names one question, and with it the one call that the question shows.
 */
export type QuestionId = string;

export type QuestionKind = "call" | "launch";

export type Queued = { id: QuestionId, waiting: number, };

/**
 * Decides changes by their [`ChangeView::id`]. One that has changed again since fails.
 */
export type Review = { profile: ProfileName, server: ServerName, changes: Array<Digest>, verdict: ReviewVerdict, };

export type ReviewVerdict = "accept" | "keep_wording" | "block";

/**
 * An outside edit of a profile that widens access, and waits for the person.
 */
export type RuleEdit = { id: Digest,
/**
 * Each way in which it widens access, as a sentence.
 */
widens: Array<string>,
/**
 * The file, one span a line.
 */
lines: Array<Span>, };

export type Scene = {
/**
 * Rises with every difference in the rest.
 */
revision: number, page: Page,
/**
 * Rises when the gate's state changes: the page then loads its data again.
 */
changes: number,
/**
 * Rises when the window appears or moves: the page then ignores input again.
 */
disturbances: number,
/**
 * Every open question, oldest first.
 */
queue: Array<Queued>,
/**
 * For the tour's page, once the tour has begun.
 */
step: Step | null, };

/**
 * The name of a server. Hosts allow spaces and `@scope/name`; it is never used as a path.
 */
export type ServerName = string;

export type ServerState = "idle" | "disabled" | "failed" | "reconnecting" | "waiting" | "starting" | "running";

export type ServerView = { profile: ProfileName, name: ServerName,
/**
 * "stdio" or "http".
 */
transport: string, state: ServerState,
/**
 * How many tools a host is shown.
 */
tools: number,
/**
 * The host of each live session.
 */
hosts: Array<string>, unreviewed: number, blocked: Array<ToolName>, last_error: string | null,
/**
 * Rules that match no tool, and the like.
 */
warnings: Array<string>,
/**
 * Calls forwarded and refused since the gate started, and their mean time in the server.
 */
calls: number, refusals: number, latency_ms: number | null, sign_in: AccountView | null, };

/**
 * Names one session.
 */
export type SessionId = string;

export type SetPaused = { paused: boolean, };

/**
 * Whether commands may widen access in a home that the tray app has used.
 */
export type SetTerminalApproval = { allowed: boolean, };

export type SignInStage = "proposed" | "browser";

/**
 * One sign-in, from its start to its end.
 */
export type SignInView = { id: string, profile: ProfileName, server: ServerName, stage: SignInStage,
/**
 * The origin of the server.
 */
address: string, issuer: string,
/**
 * The origin of the page that opens.
 */
page: string, scopes: Array<string>,
/**
 * The scopes that the account has now.
 */
held: Array<string>,
/**
 * The same as one sentence.
 */
summary: string,
/**
 * The address to open, once it has been accepted.
 */
link: string | null, };

export type Span = { kind: SpanKind, text: string, };

export type SpanKind = "same" | "added" | "removed";

export type Step = { title: string, text: string, kind: StepKind,
/**
 * For a question: the answer that carries the story on, and whether it is to be remembered.
 */
suggestion: [Answer, boolean] | null, };

export type StepKind = "tell" | "ask" | "end";

/**
 * A tool's name exactly as its server lists it. Show it through [`crate::text`].
 */
export type ToolName = string;

/**
 * A value as compact JSON, absent where it does not exist.
 */
export type ValueDiff = { name: string, before: string | null, after: string | null, };

export type Requests = {
  get_overview: { request: GetOverview; reply: Overview };
  get_detail: { request: GetDetail; reply: Detail };
  answer_question: { request: AnswerQuestion; reply: null };
  get_changes: { request: GetChanges; reply: Array<ChangeView> };
  review: { request: Review; reply: null };
  decide_edit: { request: DecideEdit; reply: null };
  decide_command: { request: DecideCommand; reply: null };
  decide_sign_in: { request: DecideSignIn; reply: null };
  set_paused: { request: SetPaused; reply: null };
  set_terminal_approval: { request: SetTerminalApproval; reply: null };
};

export const EFFECTS = {
  read: { ability: "read", consequential: false },
  write: { ability: "make changes", consequential: false },
  destroy: { ability: "delete or overwrite things", consequential: true },
  send: { ability: "send things to other people", consequential: true },
  execute: { ability: "run code or commands", consequential: true },
  spend: { ability: "spend money", consequential: true },
};

export const HIDDEN_CHARACTERS = "[\\u{0}-\\u{8}\\u{b}-\\u{1f}\\u{7f}-\\u{9f}\\u{ad}-\\u{ad}\\u{34f}-\\u{34f}\\u{61c}-\\u{61c}\\u{115f}-\\u{1160}\\u{17b4}-\\u{17b5}\\u{180b}-\\u{180f}\\u{200b}-\\u{200f}\\u{2028}-\\u{202e}\\u{2060}-\\u{206f}\\u{2800}-\\u{2800}\\u{3164}-\\u{3164}\\u{fe00}-\\u{fe0f}\\u{feff}-\\u{feff}\\u{ffa0}-\\u{ffa0}\\u{fff0}-\\u{fffb}\\u{1bca0}-\\u{1bca3}\\u{1d173}-\\u{1d17a}\\u{e0000}-\\u{e0fff}]";

export const GUARD_MS = 500;
