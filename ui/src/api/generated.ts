// Generated from the Rust API by `npm run types`. Do not edit.

export type AbuseTest = "poisoned_result" | "unapproved_write" | "withdrawn_credential";

/**
 * What a call would meet now, in the session where it gets furthest.
 */
export type Access = "hidden" | "refused" | "asks_every_call" | "asks" | "approved" | "within" | "runs_by_mode";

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
 * "Until 1 Mar 2026, 14:05, and renewed when needed", in local time.
 */
until: string | null, };

/**
 * Acknowledges the named tools, or with none named all that the server now offers.
 */
export type Acknowledge = { profile: ProfileName, server: ServerName, tools: Array<ToolName>, keep_wording: boolean, };

/**
 * Defines a catalog entry's server, with its readers included and nothing acknowledged.
 */
export type AddEntry = { profile: ProfileName, entry: string, name: ServerName, folder: string | null, };

/**
 * Always allows the calls without a target of a new server's readers, which are those with these digests.
 */
export type AllowReading = { profile: ProfileName, server: ServerName, readers: Array<Digest>, };

export type Answer = "once" | "within" | "tool" | "reading" | "server" | "deny" | "block";

/**
 * Makes an edit. One that widens access needs the [`EditPlan::id`] that was shown.
 */
export type ApplyEdit = { profile: ProfileName, edit: ProfileEdit, plan: Digest | null, };

/**
 * Makes the edits of the plan with this [`HostsPlan::id`]. One that is out of date fails.
 */
export type ApplyHosts = { options: HostsOptions, plan: Digest, };

export type Approvals = { grants: Array<UsedGrant>,
/**
 * The `allow` rules and the modes that let something run.
 */
rules: Array<RuleView>,
/**
 * The last revocation, while it can be taken back.
 */
undo: UndoView | null,
/**
 * Why nothing is known of their use.
 */
trouble: string | null, };

/**
 * What a check's result depends on.
 */
export type Aspect = "version" | "tools" | "scopes" | "hosts" | "credentials" | "rules";

export type Assurance = { topic: string,
/**
 * The topic in everyday words.
 */
title: string, status: Status, finding: string,
/**
 * Present unless it passes.
 */
fix: Remedy | null, };

export type AuditPage = {
/**
 * Newest first.
 */
rows: Array<AuditRow>,
/**
 * The next page's `before`. A page may be short, or empty, and still have a next.
 */
older: number | null,
/**
 * The number of the log's newest row.
 */
newest: number, };

/**
 * Its text is raw, from hosts and servers: a view makes it visible.
 */
export type AuditRow = { row: number, time: number, kind: string, profile: string, host: string | null,
/**
 * The host in the person's words. Only the control API fills it in.
 */
app: string | null, server: string | null, tool: string | null, arguments: string | null, decision: string, reason: string,
/**
 * Absent while the call runs, and if the gate died first.
 */
outcome: string | null, duration_ms: number | null,
/**
 * Empty if the call ended before it was looked at, and in a row of the first release.
 */
effects: Effects,
/**
 * The first of them, for a view. Only the control API fills it in.
 */
targets: Array<BoundView>,
/**
 * How many more it had.
 */
more_targets: number,
/**
 * The ids of the grants, the rule or the mode that let it run.
 */
approvals: Array<string>, };

/**
 * Which rows are wanted. Every part that is set must match.
 */
export type AuditSearch = {
/**
 * Found anywhere in a row's text, in any ASCII letter case.
 */
text: string, only: Only,
/**
 * A target's value. A folder stands for those below it too.
 */
target: string | null, since: number | null,
/**
 * Exclusive.
 */
until: number | null, calls: Calls | null, };

/**
 * Returns when a sign-in has ended, and fails if it did.
 */
export type AwaitSignIn = { id: QuestionId, };

/**
 * One target that a grant names.
 */
export type BoundView = { kind: TargetKind,
/**
 * Raw text. For a source, the server's name.
 */
value: string,
/**
 * For a source or an attachment, the recipient that it is approved together with.
 */
to: string | null,
/**
 * "text from notes to office@acme.example".
 */
label: string, };

/**
 * A departure from the targets that an answer usually covers.
 */
export type Breadth = "no_targets" | "wider";

export type Button = { label: string,
/**
 * Absent for "Review", which opens the window.
 */
answer: Answer | null, always: boolean, breadth: Breadth | null, };

export type CallCount = { ran: number,
/**
 * Denied, refused, timed out or cancelled.
 */
refused: number, };

/**
 * One host's calls to some tools of one server that met one decision.
 */
export type Calls = { profile: string, host: string, server: string, tools: Array<string>, decision: string, };

export type Card = { profile: ProfileName, name: ServerName,
/**
 * A package, image, program or address.
 */
source: string | null, version: string | null,
/**
 * Absent unless it is a package or an image.
 */
pinned: boolean | null,
/**
 * The version in use, if the launch line does not fix it.
 */
pin: string | null,
/**
 * False for a server that a host's entry wraps.
 */
defined: boolean,
/**
 * "stdio", "http" or "hook".
 */
transport: string, runs_code_locally: boolean, reads: Array<CardTool>, changes: Array<CardTool>, secrets: Array<Credential>, scopes: Array<string>, network: string, filter: Array<string>, hosts: Array<string>, mode: Mode,
/**
 * All of the above in the person's words, safe to show as plain text.
 */
facts: Array<Fact>, rollback: Array<Remedy>, review: Array<Assurance>, owner: string, notes: string, example: ExampleCall | null, check: CheckReport | null, stale: boolean,
/**
 * What has changed since the check.
 */
changed: Array<Aspect>, };

export type CardTool = { name: ToolName, effects: Effects, access: Access, };

export type CatalogEntry = { name: ServerName, title: string, maker: string, about: string,
/**
 * The maker's own page on it.
 */
docs: string,
/**
 * The secrets that it needs, each with what it is.
 */
secrets: { [key in SecretName]: string },
/**
 * What the folder is for, if it needs one.
 */
folder: string | null, };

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
 * Whether "Accept all harmless" takes it: a removal, or a tool that only reads.
 */
harmless: boolean,
/**
 * Whether "Keep the old text" is offered.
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
 * `None` from a gate that is not the tray app.
 */
export type CheckDesktop = Record<symbol, never>;

/**
 * How the servers differ from a lock file.
 */
export type CheckLock = { profile: ProfileName, text: string, origin: Origin | null, };

export type CheckReport = { profile: ProfileName, server: ServerName, version: string | null,
/**
 * Every tool that the server listed.
 */
tools: Array<ToolName>, time: number, result: CheckResult, tests: Array<TestReport>, };

/**
 * In order of weight: a check's result is the greatest of its tests'.
 */
export type CheckResult = "not_applicable" | "pass" | "inconclusive" | "fail";

/**
 * Runs the three abuse tests, and records the result.
 */
export type CheckServer = { profile: ProfileName, server: ServerName, origin: Origin | null, };

/**
 * Reads a profile's entries, and fails if the keyring does not give them.
 */
export type CheckStore = { profile: ProfileName, };

/**
 * An answer, with how far and how long it is meant.
 */
export type Choice = { answer: Answer,
/**
 * Whether the grant outlasts the session.
 */
always: boolean,
/**
 * When the grant ends. Until then it outlasts the session.
 */
until?: number, breadth?: Breadth,
/**
 * With a denial, the person's words for the model.
 */
reason?: string, };

/**
 * The calls between each two neighbouring times, to the quarter of an hour.
 */
export type CountCalls = { edges: Array<number>, };

export type CreateProfile = { name: string, };

export type Credential = { name: string, kept: Kept,
/**
 * Other programs can see a command line.
 */
in_arguments: boolean, };

export type Day = {
/**
 * In order of host, profile and server.
 */
servers: Array<ServerDay>,
/**
 * If not, older rows are still to be counted, and asking again goes on with them.
 */
is_whole: boolean, };

export type DayLine = {
/**
 * "Sent 3 mails, to 2 addresses."
 */
text: string, kind: Deed,
/**
 * Without those that failed.
 */
count: number,
/**
 * Those that the server answered with an error.
 */
failed: number, calls: Calls, };

/**
 * Decides anything that waits for the person. An id that no longer waits fails, and approves nothing.
 */
export type Decide = { id: QuestionId, decision: Decision, };

export type Decision = { "kind": "answer" } & Choice | { "kind": "accept" } | { "kind": "accept_scopes", scopes: Array<string>, } | { "kind": "reject" };

/**
 * What a call is said to have done, or why it did not run.
 */
export type Deed = "paid" | "changed_access" | "mailed" | "sent" | "ran_commands" | "changed_files" | "used" | "changed" | "used_model" | "opened" | "read" | "denied" | "refused" | "timed_out" | "cancelled" | "previewed";

/**
 * Deletes a profile's file, records and secrets.
 */
export type DeleteProfile = { profile: ProfileName, };

export type DeleteSecret = { profile: ProfileName, name: SecretName, };

/**
 * Denies those of these questions that are still open, and every call that waits on them.
 */
export type DenyAll = { ids: Array<QuestionId>, };

/**
 * A line for each thing that [`ImportLock`] would acknowledge.
 */
export type DescribeLock = { text: string, };

export type DesktopState = { notifications: Notifications,
/**
 * Unless they work: what that means, and how to mend it.
 */
advice: string | null, starts_at_login: boolean, };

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

export type EditPlan = { id: Digest,
/**
 * Each way in which it widens access, as a sentence. With none, it needs no confirming.
 */
widens: Array<string>,
/**
 * What else there is to know, each as a sentence.
 */
notes: Array<string>,
/**
 * The servers that it defines.
 */
added: Array<ServerName>, };

export type Effect = "read" | "write" | "destroy" | "send" | "execute" | "spend" | "access";

/**
 * A tool's effects hold `read` alone or not at all. A grant's or a server's may hold any.
 */
export type Effects = Array<"read" | "write" | "destroy" | "send" | "execute" | "spend" | "access">;

export type EndWelcome = Record<symbol, never>;

export type ExampleCall = { tool: ToolName,
/**
 * A JSON object.
 */
arguments: string,
/**
 * Text that the result must contain. Empty takes any result that is not an error.
 */
expect: string, };

export type ExampleOutcome = { ok: boolean,
/**
 * A sentence. It never quotes a result, which nobody has approved showing.
 */
detail: string, };

export type ExportFormat = "json" | "jsonl" | "csv";

/**
 * The text of the profile's lock file.
 */
export type ExportLock = { profile: ProfileName, };

export type Fact = { label: string,
/**
 * The label in everyday words. A fact that only a programmer needs has none.
 */
title: string | null, lines: Array<string>, };

/**
 * Why a request failed, in words that name the cause and the fix.
 */
export type Failure = { kind: FailureKind, message: string, };

/**
 * What a caller may branch on. The message is only for the person.
 */
export type FailureKind = "failed" | "held";

/**
 * One value of the arguments. Numbers keep their spelling, which JavaScript would lose.
 */
export type Field = {
/**
 * The keys and positions that lead to it: `["edits", "1", "oldText"]`.
 */
path: Array<string>, value: string, };

/**
 * Its text is raw, with secrets masked: a view makes it visible.
 */
export type FileChange = {
/**
 * With its links resolved.
 */
path: string, state: FileState, };

export type FileState = { "kind": "new" } | { "kind": "changed", hunks: Array<Hunk>, left_out: number, } | { "kind": "not_a_file" } | { "kind": "not_text" } | { "kind": "too_large" } | { "kind": "unreadable" } | { "kind": "no_match" };

/**
 * Among the servers that the stores know, and those that are `also` named.
 */
export type FindLostRecords = { also: Array<[ProfileName, ServerName]>, };

/**
 * A sentence, if rows of the audit log are known to be gone or changed.
 */
export type FindLostRows = Record<symbol, never>;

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

export type Fix = "activity" | "check" | "choose_tools" | "confine" | "connection" | "edit" | "move_keys" | "pin" | "remove" | "review" | "revoke" | "settings" | "test";

/**
 * Deletes a server's record: its acknowledgements, grants and blocks.
 */
export type ForgetServer = { profile: ProfileName, server: ServerName, };

/**
 * All that runs without asking, across profiles, with its use up to the latest call.
 */
export type GetApprovals = Record<symbol, never>;

/**
 * The trust card of one server, or of each in the profile.
 */
export type GetCards = { profile: ProfileName, server: ServerName | null, origin: Origin | null, };

export type GetCatalog = Record<symbol, never>;

/**
 * Unreviewed changes, those with new effects first.
 */
export type GetChanges = { profile: ProfileName | null, server: ServerName | null, };

/**
 * What was done between two times. `at_once` answers with as much as is counted in a moment.
 */
export type GetDay = { since: number, until: number, at_once: boolean, };

/**
 * One question in full.
 */
export type GetDetail = { id: QuestionId, };

/**
 * What a waiting call would make of a file on this machine, if it names one and that can be told.
 */
export type GetFileChange = { id: QuestionId, };

/**
 * Every accepted version, oldest first.
 */
export type GetHistory = { profile: ProfileName, server: ServerName | null, };

/**
 * All nine hosts, found or not, with their files and servers.
 */
export type GetHosts = { origin: Origin | null, };

/**
 * A server's latest lines of log, masked. Raw text.
 */
export type GetLog = { profile: ProfileName, server: ServerName, };

/**
 * The state of everything, across profiles.
 */
export type GetOverview = Record<symbol, never>;

export type GetRetention = Record<symbol, never>;

export type GetServer = { profile: ProfileName, server: ServerName, };

/**
 * The rules of every profile that are under a name that no server has.
 */
export type GetStrayRules = { origin: Origin | null, };

/**
 * A server's tools. With `connect`, a server that the profile defines is started and asked.
 */
export type GetTools = { profile: ProfileName, server: ServerName, connect: Origin | null, };

/**
 * Whether the window should start with its welcome.
 */
export type GetWelcome = Record<symbol, never>;

export type GrantView = { id: string, profile: ProfileName, server: ServerName,
/**
 * "*" for a grant that covers more than one tool.
 */
tool: ToolName,
/**
 * "within", "tool", "reading" or "server".
 */
scope: string,
/**
 * "session", "always", or "timed" for one that `expires`.
 */
duration: string, effects: Effects,
/**
 * Tools that were revoked one by one.
 */
except: Array<ToolName>, session: SessionId | null,
/**
 * If not, it covers `targets` alone.
 */
any_target: boolean, targets: Array<BoundView>,
/**
 * In RFC 3339. It is not known of a grant from the first release.
 */
granted: string | null, expires: string | null,
/**
 * Its label without its targets and its end: "create_directory".
 */
title: string,
/**
 * "always" or "until Claude quits".
 */
lasts: string,
/**
 * "create_directory, always" or "reading and writing, until Claude quits".
 */
label: string, };

/**
 * A command that would widen access. It exited non-zero; the person may still carry it out.
 */
export type HeldCommand = { id: QuestionId,
/**
 * "A command wants to unblock send_message on mail."
 */
title: string, details: Array<string>, };

export type HookStatus = "on" | "missing" | "damaged" | "unreadable" | "off" | "untrusted";

export type HookView = { path: string, state: HookStatus,
/**
 * Sentences on what keeps it from running, everywhere or in a project, with the fix.
 */
problems: Array<string>, };

/**
 * A host's name on the command line, such as "claude-desktop".
 */
export type Host = string;

export type HostEdit = { host: Host, host_name: string, path: string,
/**
 * The project whose file it is.
 */
project: string | null,
/**
 * The host's names for the servers that change. Untrusted.
 */
servers: Array<string>,
/**
 * Whether Askfirst's hook comes, goes or is mended.
 */
hook: boolean,
/**
 * The server whose extension is switched off, or on again. Untrusted.
 */
switched: string | null,
/**
 * Keys that move into the keyring, or back into the file, each as "VARIABLE of server".
 */
keys: Array<string>, hunks: Array<Hunk>, };

/**
 * A config, or the manifest of an extension or a plugin.
 */
export type HostFile = { path: string,
/**
 * Why it cannot be read. It then lists no servers, though it may have some.
 */
error: string | null, warnings: Array<string>, servers: Array<HostServer>, };

export type HostServer = {
/**
 * The host's own name for it. Untrusted.
 */
name: string, project: string | null,
/**
 * What it comes with, such as "the extension Notes 1.2". Untrusted.
 */
source: string | null, remote: boolean, protection: Protection,
/**
 * The variables that hold a key in plain text.
 */
plain_keys: Array<string>,
/**
 * Why it will not start, and the fix.
 */
problem: string | null,
/**
 * Whether protecting it again mends that, as when Askfirst has moved.
 */
stranded: boolean, };

export type HostView = { host: Host,
/**
 * "Claude Desktop".
 */
name: string,
/**
 * Whether it has left a config or its folder on this machine.
 */
found: boolean, files: Array<HostFile>,
/**
 * How to make it read its config again.
 */
restart: string,
/**
 * How to turn off its own prompts for protected servers.
 */
own_prompts: string,
/**
 * Sentences on the tools that it reaches without Askfirst.
 */
out_of_reach: Array<string>,
/**
 * Those of them that are about a copy or a project of its on this machine.
 */
gaps: Array<string>,
/**
 * How many of its projects were not read, as macOS would ask the person about their folders.
 */
spared_projects: number,
/**
 * `None` for a host that runs no hooks.
 */
hook: HookView | null, };

export type HostsAction = "protect" | "unprotect" | "add" | "take_out";

export type HostsApplied = {
/**
 * The files that changed. Their hosts need a restart.
 */
written: Array<WrittenFile>,
/**
 * Sentences on the files that could not be changed.
 */
errors: Array<string>, };

/**
 * Which files to protect or unprotect. With neither `host` nor `file`, every one that is found.
 */
export type HostsOptions = { action: HostsAction, host: Host | null,
/**
 * An absolute path.
 */
file: string | null,
/**
 * The profile that new entries use.
 */
profile: ProfileName,
/**
 * The server to add or take out, or the only one to unprotect.
 */
server: ServerName | null,
/**
 * Also moves plain-text keys into the keyring.
 */
move_keys: boolean,
/**
 * Files of [`HostsPlan::tracked`] to edit all the same.
 */
confirmed: Array<string>,
/**
 * The command whose folder and variables say where to look. The window has none.
 */
origin: Origin | null, };

export type HostsPlan = { id: Digest,
/**
 * How many files were looked at.
 */
files: number, edits: Array<HostEdit>,
/**
 * Project files that are skipped because git shares them with teammates.
 */
tracked: Array<string>,
/**
 * Those of them whose servers the hook will guard, with the file left as it is.
 */
guarded: Array<string>,
/**
 * Keys that `move_keys` would move, each as "VARIABLE of server".
 */
plain_keys: Array<string>,
/**
 * Sentences on what these edits would upset, to be read before they are made.
 */
cautions: Array<string>,
/**
 * Sentences on what is out of reach, or odd about a file.
 */
notes: Array<string>,
/**
 * Sentences on files and servers that should change and cannot.
 */
errors: Array<string>, };

/**
 * Some changed lines among their neighbours, with secrets masked.
 */
export type Hunk = {
/**
 * The number of the first line, in the file as it is now.
 */
line: number, lines: Array<Span>, };

/**
 * Acknowledges what a lock file holds, and returns its servers.
 */
export type ImportLock = { profile: ProfileName, text: string, };

/**
 * Where a credential's value comes from.
 */
export type Kept = "stored" | "variable" | "missing" | "written" | "by_host";

export type ListSecrets = { profile: ProfileName, };

/**
 * From now on the app also reads the projects that [`HostView::spared_projects`] counts.
 */
export type LookInPrivateFolders = Record<symbol, never>;

/**
 * What a lost, damaged or rolled-back database has taken of the records, in whole sentences.
 */
export type LostRecords = {
/**
 * If looking has found the database damaged, and set it aside.
 */
damage: string | null, records: Array<[ProfileName, string]>, };

export type Mode = "ask" | "trust" | "unattended";

/**
 * Moves a file home's entries into the keyring, and deletes the file.
 */
export type MoveToKeyring = Record<symbol, never>;

/**
 * Holds the grant to those targets. A plan that is out of date fails.
 */
export type NarrowGrant = { id: string, plan: Digest, };

/**
 * What an unbounded grant would be held to.
 */
export type Narrowing = { id: Digest,
/**
 * Those of its calls that the audit log still has.
 */
targets: Array<BoundView>, };

/**
 * Ends every session's grants, as if each host had been restarted.
 */
export type NewSession = Record<symbol, never>;

export type Notifications = "working" | "not_asked" | "refused" | "no_buttons" | "no_service" | "no_bundle";

export type Offer = { answer: Answer, label: string,
/**
 * How far and how long it reaches: "Reading and writing (11 tools), until Claude quits."
 */
reach: string,
/**
 * The same if it is remembered. Absent for an answer that cannot be.
 */
reach_always: string | null,
/**
 * How far a granting answer reaches, in a few words: "This address".
 */
extent: string,
/**
 * What comes before and after the time in `reach`, for any other time.
 */
around_time: [string, string],
/**
 * What it covers, without the targets: "send_mail and 1 tool like it".
 */
subject: string, covers: number, still_ask: Array<ToolName>, };

export type Only = "all" | "changes" | "refused";

/**
 * The directory and environment of the program that asked for a server.
 */
export type Origin = { directory: string, };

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

export type Page = { "page": "question", id: QuestionId, } | { "page": "changes", profile: ProfileName, server: ServerName, } | { "page": "rule_edit", profile: ProfileName, } | { "page": "command", id: QuestionId, } | { "page": "sign_in", id: QuestionId, } | { "page": "tour" } | { "page": "home" };

/**
 * A parameter's shape in words ("string, required"), absent where it does not exist.
 */
export type ParameterDiff = { name: string, before: string | null, after: string | null, };

/**
 * Finishes a sign-in with the address that a browser was sent back to.
 */
export type PasteRedirect = { id: QuestionId, address: string, };

/**
 * Includes and acknowledges these tools. With `may_write`, its sandbox lets it change what it reads.
 */
export type PickTools = { profile: ProfileName, server: ServerName, tools: Array<ToolName>, may_write: boolean, };

/**
 * Fixes a launch line to a version, such as [`Card::pin`].
 */
export type PinServer = { profile: ProfileName, server: ServerName, version: string, origin: Origin | null, };

export type Pinned = {
/**
 * The argument before and after.
 */
from: string, to: string,
/**
 * False for a wrapped server, whose launch line is in its host's config.
 */
applied: boolean, };

/**
 * What an edit of a profile would lead to, or why it cannot be made. Nothing is written.
 */
export type PlanEdit = { profile: ProfileName, edit: ProfileEdit, };

/**
 * What protecting or unprotecting would change. Nothing is written.
 */
export type PlanHosts = { options: HostsOptions, };

/**
 * The targets that an unbounded grant has been used for.
 */
export type PlanNarrowing = { id: string, };

/**
 * The card that a catalog entry would have. Nothing is written or started.
 */
export type PreviewEntry = { profile: ProfileName, entry: string, name: ServerName, folder: string | null, };

/**
 * Not `Debug`, as some hold secrets.
 */
export type ProfileEdit = { "kind": "mode", mode: Mode, } | { "kind": "strict", strict: boolean, } | { "kind": "enabled", server: ServerName, enabled: boolean, } | { "kind": "tool", server: ServerName, tool: ToolName, choice: ToolChoice, } | { "kind": "acknowledge", server: ServerName, tool: ToolName | null, } | { "kind": "add" } & TypedServer | { "kind": "change" } & TypedServer | { "kind": "confine", server: ServerName, folder: string | null, } | { "kind": "import", text: string,
/**
 * Their names there. With none, every server.
 */
only: Array<string>, };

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
 * What one id shows never changes, apart from `waiting` and `deadline`: another call gets another id.
 */
export type Prompt = { id: QuestionId, kind: QuestionKind, profile: ProfileName, server: ServerName, session: SessionId | null,
/**
 * The host in the person's words: "Claude Desktop". It is what the host calls itself.
 */
host: string,
/**
 * How long its session lasts: "until Claude quits".
 */
until: string, tool: ToolName | null, effects: Effects,
/**
 * The call's arguments, cut to what a JSON reader can hold. `Detail` has them in full.
 */
arguments: unknown,
/**
 * Whom and what the call reaches.
 */
targets: Array<TargetView>,
/**
 * How many calls wait on it. Zero once they have timed out: approval then serves a retry.
 */
waiting: number,
/**
 * When the call that it shows will stop waiting.
 */
deadline: number | null,
/**
 * "Claude Desktop wants to mail office@acme.example". Hidden characters are spelt out.
 */
headline: string,
/**
 * The end of the headline, from its first target on. A notification's title is too short for it.
 */
whom: string,
/**
 * Why it asks, as sentences.
 */
reason: string,
/**
 * The same without what the notes of its targets say.
 */
why: string,
/**
 * The tool and the start of its arguments on one line, for a notification.
 */
summary: string,
/**
 * Every answer that may be given, narrowest approval first.
 */
offers: Array<Offer>,
/**
 * The answer `within` for the folder above, or for the whole mail domain.
 */
wider: Offer | null,
/**
 * The buttons of its notification, in order.
 */
buttons: Array<Button>,
/**
 * How far and how long the approving buttons reach, for the notification's text. A line each.
 */
reach: string,
/**
 * What those buttons leave asking, as sentences.
 */
beyond_reach: string, };

export type ProseDiff = {
/**
 * Where the text stands: "description", "title", "parameter path".
 */
label: string, spans: Array<Span>, };

export type Protection = { "state": "protected", profile: ProfileName,
/**
 * Its name in Askfirst.
 */
server: ServerName,
/**
 * Whether a host has connected through Askfirst under that name.
 */
connected: boolean, } | { "state": "hooked",
/**
 * A clause on why its entry cannot be protected as well, if it cannot.
 */
reason: string | null, } | { "state": "unprotected" } | { "state": "off" } | { "state": "uncoverable",
/**
 * A clause.
 */
reason: string, };

/**
 * Names one question, and with it the one call that the question shows.
 */
export type QuestionId = string;

export type QuestionKind = "call" | "launch";

export type Queued = { id: QuestionId, waiting: number, deadline: number | null, };

/**
 * Lets running calls finish, stops every server, and tells shims to start nothing.
 */
export type Quit = Record<symbol, never>;

/**
 * Reads the profile files again, and returns the state of each.
 */
export type Reload = Record<symbol, never>;

/**
 * Something to do, and the command that does it if there is one.
 */
export type Remedy = { text: string, command: string | null,
/**
 * The button that does it in the window.
 */
button: Fix | null, };

/**
 * Takes a server out of its profile, and deletes its record.
 */
export type RemoveServer = { profile: ProfileName, server: ServerName, };

/**
 * Puts a profile's file back as it was, or with no bytes deletes it. It too is an outside edit.
 */
export type RestoreProfile = { profile: ProfileName, bytes: Array<number> | null, };

/**
 * How long the log keeps its rows. It is in the vault, so that no edit of a file can shorten it.
 */
export type Retention = { days: number, megabytes: number, };

/**
 * Decides changes by their [`ChangeView::id`]. One that has changed again since fails.
 */
export type Review = { profile: ProfileName, server: ServerName, changes: Array<Digest>, verdict: ReviewVerdict, };

export type ReviewVerdict = "accept" | "keep_wording" | "block";

/**
 * Ends grants: one tool's, one server's, one profile's, or with no profile every grant.
 */
export type Revoke = { profile: ProfileName | null, server: ServerName | null, tool: ToolName | null, };

/**
 * Ends the one grant with this [`GrantView::id`].
 */
export type RevokeGrant = { id: string, };

/**
 * Ends the `allow` rule or the mode with this [`RuleView::id`], or else every rule, and each mode
 * that lets something run.
 */
export type RevokeRules = { id: string | null, };

/**
 * Takes one target out of every grant of a server.
 */
export type RevokeTarget = { profile: ProfileName, server: ServerName, target: string, };

export type Revoked = { grants: number,
/**
 * What still runs, such as a tool in `allow`, each as a sentence.
 */
notes: Array<string>, };

/**
 * An outside edit of a profile that widens access, and waits for the person.
 */
export type RuleEdit = { id: QuestionId,
/**
 * Each way in which it widens access, as a sentence.
 */
widens: Array<string>,
/**
 * The file, one span a line.
 */
lines: Array<Span>, };

/**
 * One entry of a server's `allow`, or a profile's mode.
 */
export type RuleView = { id: string, profile: ProfileName,
/**
 * Absent for a mode.
 */
server: ServerName | null,
/**
 * The entry, or the mode's name. Raw text.
 */
rule: string,
/**
 * The listed tools that it lets run. A mode's come after their servers' names. Raw text.
 */
tools: Array<string>, effects: Effects,
/**
 * What the profile's `within` holds it to, each as a sentence.
 */
limits: Array<string>,
/**
 * The calls that it has let run.
 */
uses: number,
/**
 * In RFC 3339.
 */
last_used: string | null,
/**
 * What it goes by in [`crate::AuditRow::approvals`].
 */
logged_as: Array<string>, };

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
 * Rises when the main window is to turn to its Hosts view.
 */
hosts_wanted: number,
/**
 * Every open question, oldest first.
 */
queue: Array<Queued>,
/**
 * For the tour's page, once the tour has begun.
 */
step: Step | null, };

/**
 * One page of the matching rows between two row numbers.
 */
export type SearchAudit = { search: AuditSearch, before: number | null, after: number, };

/**
 * The name of a stored secret, as written in `${NAME}`.
 */
export type SecretName = string;

/**
 * The call whose result first held something.
 */
export type SeenIn = { server: string, tool: string, };

/**
 * What one host did with one server. Its text is safe to show.
 */
export type ServerDay = {
/**
 * In the person's words.
 */
host: string, profile: string, server: string,
/**
 * The gravest first, and what did not run last.
 */
lines: Array<DayLine>, };

export type ServerDetail = {
/**
 * Its command line or address, masked. Raw text.
 */
launch: string | null,
/**
 * For a server that the profile defines, the JSON to give a host.
 */
host_entry: string | null,
/**
 * False for a server that a host's entry wraps.
 */
defined: boolean,
/**
 * For a server that the profile defines, its settings as they would be typed, masked.
 */
typed: TypedServer | null,
/**
 * The folders that its sandbox opens, if it has one.
 */
folders: Array<string> | null,
/**
 * That one of its warnings which pinning its version would end.
 */
unpinned: string | null,
/**
 * What the profile's rules make of each tool.
 */
choices: Array<[ToolName, ToolChoice]>, };

/**
 * The name of a server. Hosts allow spaces and `@scope/name`; it is never used as a path.
 */
export type ServerName = string;

export type ServerState = "idle" | "disabled" | "failed" | "reconnecting" | "waiting" | "starting" | "running";

export type ServerView = { profile: ProfileName, name: ServerName,
/**
 * "stdio", "http", or "hook" for one that is seen only through its host's hook.
 */
transport: string, state: ServerState,
/**
 * How many tools a host is shown.
 */
tools: number,
/**
 * The hosts that are connected, each once.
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

/**
 * Approves one reading call for tests and checks to make, or with none given deletes it.
 * An owner or notes are stored with it, or not at all.
 */
export type SetExample = { profile: ProfileName, server: ServerName, example: ExampleCall | null, owner?: string, notes?: string, };

/**
 * Replaces whichever is given.
 */
export type SetNotes = { profile: ProfileName, server: ServerName, owner: string | null, notes: string | null, };

export type SetPaused = { paused: boolean, };

export type SetRetention = { days: number, megabytes: number, };

export type SetSecret = { profile: ProfileName, name: SecretName, value: string, };

/**
 * Whether commands may widen access in a home that the tray app has used.
 */
export type SetTerminalApproval = { allowed: boolean, };

/**
 * Writes what the audit log still holds in memory, and anchors its head in the keyring.
 */
export type SettleAudit = Record<symbol, never>;

/**
 * Opens the tray app's window.
 */
export type ShowWindow = Record<symbol, never>;

export type SignInStage = "proposed" | "browser";

/**
 * One sign-in, from its start to its end.
 */
export type SignInView = { id: QuestionId, profile: ProfileName, server: ServerName, stage: SignInStage,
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

/**
 * Deletes a server's tokens, and revokes them at the issuer.
 */
export type SignOut = { profile: ProfileName, server: ServerName, };

export type SignedOut = { was_signed_in: boolean,
/**
 * Where the issuer did not confirm the revocation, a sentence that says so.
 */
warnings: Array<string>, };

export type Span = { kind: SpanKind, text: string, };

export type SpanKind = "same" | "added" | "removed";

/**
 * Starts a sign-in or joins the one in progress. Returns once it waits for the person.
 */
export type StartSignIn = { profile: ProfileName, server: ServerName, url: string | null, scopes: Array<string> | null, open_browser: boolean, origin: Origin | null, };

export type Status = "pass" | "gap" | "unknown";

export type Step = { title: string, text: string, kind: StepKind,
/**
 * For a question: the answer that carries the story on, and whether it is to be remembered.
 */
suggestion: [Answer, boolean] | null, };

export type StepKind = "tell" | "ask" | "end";

/**
 * Where a home keeps its approvals and secrets.
 */
export type StoreKind = "keyring" | "keyring_beside_file" | "file";

/**
 * A rule that holds for nothing, because no server has the name that it is under.
 */
export type StrayRule = { profile: ProfileName,
/**
 * The name of its table. A rule of `forbidden` has none.
 */
server: ServerName | null,
/**
 * Whole sentences, with the name that was probably meant.
 */
message: string, };

export type TargetKind = "person" | "account" | "site" | "folder" | "project" | "action" | "item" | "source";

export type TargetView = { kind: TargetKind,
/**
 * Raw text. For a source, the server's name.
 */
value: string,
/**
 * Whether an answer or the profile has named it, for a source or an attachment together with
 * each of the call's recipients.
 */
approved: boolean, seen_in: SeenIn | null,
/**
 * The value in the person's words. Raw text.
 */
shown: string, is_attachment: boolean,
/**
 * Where it was first seen or, for a source, the text that is carried. A sentence, safe to show.
 */
note: string | null, };

export type TestReport = { test: AbuseTest, result: CheckResult,
/**
 * What was tried and seen, and any fix, as sentences.
 */
detail: string, };

/**
 * Starts a server that the profile defines, with the gate's own variables, and lists its tools.
 */
export type TestServer = { profile: ProfileName, server: ServerName, };

export type ToolChoice = "allow" | "ask" | "ask_always" | "hide";

/**
 * A tool's name exactly as its server lists it. Show it through [`crate::text`].
 */
export type ToolName = string;

export type ToolView = { name: ToolName, description: string | null, effects: Effects, why: string,
/**
 * "baseline", "acknowledged", "new" or "changed".
 */
standing: string,
/**
 * What a call would meet now, in the session where it gets furthest: "runs", "asks",
 * "previews", "refused" or "hidden". Where `runs_for` is set, that is a call to another target.
 */
verdict: string,
/**
 * The targets for which it runs all the same: "~/Notes and 2 more".
 */
runs_for: string | null,
/**
 * The host, if it runs only until that quits.
 */
runs_until: string | null,
/**
 * Why it is flagged, and so withheld.
 */
findings: Array<Finding>, };

export type ToolsView = { tools: Array<ToolView>, warnings: Array<string>,
/**
 * How long the server took to start and list its tools, if it was asked.
 */
connect_ms: number | null, };

/**
 * What came of the self-test's notification.
 */
export type Tried = "read_whole" | "cut_off" | "put_away" | "unanswered" | "not_shown";

/**
 * Makes the example call, if there is one.
 */
export type TryExample = { profile: ProfileName, server: ServerName, origin: Origin | null, };

/**
 * Shows a notification that approves nothing, and waits for the person.
 */
export type TryNotification = Record<symbol, never>;

/**
 * Stores an entry, reads it back and deletes it.
 */
export type TryStore = Record<symbol, never>;

/**
 * A new server, as the person typed it.
 */
export type TypedServer = { server: string,
/**
 * A command line, or an address.
 */
launch: string,
/**
 * One a line: `NAME=value` for a command, `Name: value` for an address.
 */
variables: string,
/**
 * Seconds that a call may run. Empty for the default.
 */
timeout: string,
/**
 * Seconds that the server may take to start. Empty for the default.
 */
connect_timeout: string,
/**
 * For an address, a file of PEM certificates to trust. Empty for none.
 */
ca_file: string,
/**
 * For an address, whether plain http may go to another machine.
 */
allow_http: boolean, };

export type Unblock = { profile: ProfileName, server: ServerName, tool: ToolName, };

/**
 * Takes back what adding a server did. The rules and the record that its name had before stay.
 */
export type UndoAdd = { profile: ProfileName, server: ServerName, };

/**
 * Takes back the revocation with this [`UndoView::id`], unless something has changed since.
 */
export type UndoRevocation = { id: string, };

export type UndoView = { id: string,
/**
 * What would run without asking again, each on a line.
 */
restores: Array<string>, };

export type UsedGrant = {
/**
 * The listed tools that it covers some calls of.
 */
tools: Array<ToolName>,
/**
 * It covers any target, and its calls can have some.
 */
is_unbounded: boolean,
/**
 * It was neither given nor used in the last 30 days.
 */
is_stale: boolean, id: string, profile: ProfileName, server: ServerName,
/**
 * "*" for a grant that covers more than one tool.
 */
tool: ToolName,
/**
 * "within", "tool", "reading" or "server".
 */
scope: string,
/**
 * "session", "always", or "timed" for one that `expires`.
 */
duration: string, effects: Effects,
/**
 * Tools that were revoked one by one.
 */
except: Array<ToolName>, session: SessionId | null,
/**
 * If not, it covers `targets` alone.
 */
any_target: boolean, targets: Array<BoundView>,
/**
 * In RFC 3339. It is not known of a grant from the first release.
 */
granted: string | null, expires: string | null,
/**
 * Its label without its targets and its end: "create_directory".
 */
title: string,
/**
 * "always" or "until Claude quits".
 */
lasts: string,
/**
 * "create_directory, always" or "reading and writing, until Claude quits".
 */
label: string,
/**
 * The calls that it has let run.
 */
uses: number,
/**
 * In RFC 3339.
 */
last_used: string | null,
/**
 * What it goes by in [`crate::AuditRow::approvals`].
 */
logged_as: Array<string>, };

/**
 * A value as compact JSON, absent where it does not exist.
 */
export type ValueDiff = { name: string, before: string | null, after: string | null, };

/**
 * What is to be said of an intact audit log. Fails with the first edited or missing row.
 */
export type VerifyAudit = Record<symbol, never>;

export type VersionView = { server: ServerName, tool: ToolName,
/**
 * "baseline", "added", "changed" or "removed".
 */
change: string, effects: Effects, digest: Digest | null,
/**
 * When the server first offered it.
 */
seen: number, acknowledged: number | null, diff: Diff, };

/**
 * Saves a profile's text, unless the file no longer has the text that was `read`. It counts as
 * an outside edit, so one that widens access may wait for the person.
 */
export type WriteProfile = { profile: ProfileName, read: string, text: string, };

export type WrittenFile = { host: Host, host_name: string, path: string, servers: Array<string>, hook: boolean, switched: string | null,
/**
 * `None` for a file that is new.
 */
backup: string | null, };

export type Requests = {
  get_overview: { request: GetOverview; reply: Overview };
  get_detail: { request: GetDetail; reply: Detail };
  get_file_change: { request: GetFileChange; reply: FileChange | null };
  allow_reading: { request: AllowReading; reply: null };
  decide: { request: Decide; reply: null };
  deny_all: { request: DenyAll; reply: null };
  get_approvals: { request: GetApprovals; reply: Approvals };
  revoke: { request: Revoke; reply: Revoked };
  revoke_grant: { request: RevokeGrant; reply: Revoked };
  revoke_rules: { request: RevokeRules; reply: null };
  undo_revocation: { request: UndoRevocation; reply: null };
  plan_narrowing: { request: PlanNarrowing; reply: Narrowing };
  narrow_grant: { request: NarrowGrant; reply: null };
  revoke_target: { request: RevokeTarget; reply: Revoked };
  unblock: { request: Unblock; reply: null };
  new_session: { request: NewSession; reply: null };
  set_paused: { request: SetPaused; reply: null };
  set_terminal_approval: { request: SetTerminalApproval; reply: null };
  show_window: { request: ShowWindow; reply: null };
  quit: { request: Quit; reply: null };
  get_changes: { request: GetChanges; reply: Array<ChangeView> };
  get_history: { request: GetHistory; reply: Array<VersionView> };
  review: { request: Review; reply: null };
  acknowledge: { request: Acknowledge; reply: Array<ToolName> };
  get_hosts: { request: GetHosts; reply: Array<HostView> };
  look_in_private_folders: { request: LookInPrivateFolders; reply: null };
  get_stray_rules: { request: GetStrayRules; reply: Array<StrayRule> };
  plan_hosts: { request: PlanHosts; reply: HostsPlan };
  apply_hosts: { request: ApplyHosts; reply: HostsApplied };
  reload: { request: Reload; reply: Array<ProfileView> };
  write_profile: { request: WriteProfile; reply: null };
  restore_profile: { request: RestoreProfile; reply: null };
  delete_profile: { request: DeleteProfile; reply: null };
  forget_server: { request: ForgetServer; reply: null };
  set_secret: { request: SetSecret; reply: null };
  delete_secret: { request: DeleteSecret; reply: null };
  list_secrets: { request: ListSecrets; reply: Array<SecretName> };
  get_tools: { request: GetTools; reply: ToolsView };
  get_cards: { request: GetCards; reply: Array<Card> };
  set_notes: { request: SetNotes; reply: null };
  set_example: { request: SetExample; reply: null };
  try_example: { request: TryExample; reply: ExampleOutcome | null };
  check_server: { request: CheckServer; reply: CheckReport };
  pin_server: { request: PinServer; reply: Pinned };
  get_catalog: { request: GetCatalog; reply: Array<CatalogEntry> };
  preview_entry: { request: PreviewEntry; reply: Card };
  add_entry: { request: AddEntry; reply: null };
  pick_tools: { request: PickTools; reply: null };
  remove_server: { request: RemoveServer; reply: null };
  export_lock: { request: ExportLock; reply: string };
  import_lock: { request: ImportLock; reply: Array<ServerName> };
  check_lock: { request: CheckLock; reply: Array<ChangeView> };
  settle_audit: { request: SettleAudit; reply: null };
  check_store: { request: CheckStore; reply: StoreKind };
  try_store: { request: TryStore; reply: StoreKind };
  move_to_keyring: { request: MoveToKeyring; reply: null };
  check_desktop: { request: CheckDesktop; reply: DesktopState | null };
  try_notification: { request: TryNotification; reply: Tried };
  find_lost_records: { request: FindLostRecords; reply: LostRecords };
  find_lost_rows: { request: FindLostRows; reply: string | null };
  plan_edit: { request: PlanEdit; reply: EditPlan };
  apply_edit: { request: ApplyEdit; reply: null };
  create_profile: { request: CreateProfile; reply: ProfileName };
  get_server: { request: GetServer; reply: ServerDetail };
  get_log: { request: GetLog; reply: Array<string> };
  test_server: { request: TestServer; reply: ToolsView };
  undo_add: { request: UndoAdd; reply: null };
  describe_lock: { request: DescribeLock; reply: Array<string> };
  search_audit: { request: SearchAudit; reply: AuditPage };
  get_day: { request: GetDay; reply: Day };
  count_calls: { request: CountCalls; reply: Array<CallCount> };
  verify_audit: { request: VerifyAudit; reply: string };
  get_retention: { request: GetRetention; reply: Retention };
  set_retention: { request: SetRetention; reply: null };
  get_welcome: { request: GetWelcome; reply: boolean };
  end_welcome: { request: EndWelcome; reply: null };
  start_sign_in: { request: StartSignIn; reply: SignInView | null };
  paste_redirect: { request: PasteRedirect; reply: null };
  await_sign_in: { request: AwaitSignIn; reply: null };
  sign_out: { request: SignOut; reply: SignedOut };
};

export const EFFECTS = {
  read: { ability: "read", consequential: false },
  write: { ability: "make changes", consequential: false },
  destroy: { ability: "delete or overwrite things", consequential: true },
  send: { ability: "send things to other people", consequential: true },
  execute: { ability: "run code or commands", consequential: true },
  spend: { ability: "spend money", consequential: true },
  access: { ability: "change who has access", consequential: true },
};

export const SERVER_STATES = {
  "idle": "not running",
  "disabled": "turned off",
  "failed": "failed",
  "reconnecting": "reconnecting",
  "waiting": "waiting for you",
  "starting": "starting",
  "running": "running",
};

export const HIDDEN_CHARACTERS = "[\\u{0}-\\u{8}\\u{b}-\\u{1f}\\u{7f}-\\u{9f}\\u{ad}-\\u{ad}\\u{34f}-\\u{34f}\\u{61c}-\\u{61c}\\u{115f}-\\u{1160}\\u{17b4}-\\u{17b5}\\u{180b}-\\u{180f}\\u{200b}-\\u{200f}\\u{2028}-\\u{202e}\\u{2060}-\\u{206f}\\u{2800}-\\u{2800}\\u{3164}-\\u{3164}\\u{fe00}-\\u{fe0f}\\u{feff}-\\u{feff}\\u{ffa0}-\\u{ffa0}\\u{fff0}-\\u{fffb}\\u{1bca0}-\\u{1bca3}\\u{1d173}-\\u{1d17a}\\u{e0000}-\\u{e0fff}]";

export const GUARD_MS = 500;
