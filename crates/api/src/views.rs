//! What the control API returns and announces. Tool names and diffs are raw text from a server,
//! which a view makes visible; whole sentences are already safe to show as plain text.

use askfirst_core::bounds::TargetKind;
use askfirst_core::diff::{Diff, Span};
use askfirst_core::digest::Digest;
use askfirst_core::effects::Effects;
use askfirst_core::names::{ProfileName, QuestionId, ServerName, SessionId, ToolName};
use askfirst_core::profile::Mode;
use askfirst_core::prompt::Prompt;
use askfirst_inspect::scan::Finding;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::accounts::{AccountView, SignInView};
use crate::hosts::HostId;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Overview {
    /// "keyring" or "file".
    pub store: String,
    pub paused: bool,
    pub strict: bool,
    /// Whether commands may widen access.
    pub terminal_approval: bool,
    /// What is broken now, each as a sentence with its fix.
    pub troubles: Vec<String>,
    /// Oldest first.
    pub questions: Vec<Prompt>,
    pub servers: Vec<ServerView>,
    pub grants: Vec<GrantView>,
    pub profiles: Vec<ProfileView>,
    pub commands: Vec<HeldCommand>,
    /// The sign-ins that wait for the person.
    pub sign_ins: Vec<SignInView>,
}

/// A command that would widen access. It exited non-zero; the person may still carry it out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct HeldCommand {
    pub id: QuestionId,
    /// "A command wants to unblock send_message on mail."
    pub title: String,
    pub details: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ServerView {
    pub profile: ProfileName,
    pub name: ServerName,
    /// "stdio", "http", or "hook" for one that is seen only through its host's hook.
    pub transport: String,
    pub state: ServerState,
    /// How many tools a host is shown.
    pub tools: u32,
    /// The hosts that are connected, each once.
    pub hosts: Vec<String>,
    pub unreviewed: u32,
    pub blocked: Vec<ToolName>,
    pub last_error: Option<String>,
    /// Rules that match no tool, and the like.
    pub warnings: Vec<String>,
    /// Calls forwarded and refused since the gate started, and their mean time in the server.
    pub calls: u32,
    pub refusals: u32,
    pub latency_ms: Option<f64>,
    pub sign_in: Option<AccountView>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ServerState {
    /// No host is connected.
    Idle,
    Disabled,
    Failed,
    Reconnecting,
    /// Its launch line waits for an answer.
    Waiting,
    Starting,
    Running,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct GrantView {
    pub id: String,
    pub profile: ProfileName,
    pub server: ServerName,
    /// "*" for a grant that covers more than one tool.
    pub tool: ToolName,
    /// "within", "tool", "reading" or "server".
    pub scope: String,
    /// "session", "always", or "timed" for one that `expires`.
    pub duration: String,
    pub effects: Effects,
    /// Tools that were revoked one by one.
    pub except: Vec<ToolName>,
    pub session: Option<SessionId>,
    /// If not, it covers `targets` alone.
    pub any_target: bool,
    pub targets: Vec<BoundView>,
    /// In RFC 3339. It is not known of a grant from the first release.
    pub granted: Option<String>,
    pub expires: Option<String>,
    /// Its label without its targets and its end: "create_directory".
    pub title: String,
    /// "always" or "until Claude quits".
    pub lasts: String,
    /// "create_directory, always" or "reading and writing, until Claude quits".
    pub label: String,
}

/// One target that a grant names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct BoundView {
    pub kind: TargetKind,
    /// Raw text. For a source, the server's name.
    pub value: String,
    /// For a source or an attachment, the recipient that it is approved together with.
    pub to: Option<String>,
    /// "text from notes to office@acme.example".
    pub label: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Revoked {
    pub grants: u32,
    /// What still runs, such as a tool in `allow`, each as a sentence.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ProfileView {
    pub name: ProfileName,
    pub mode: Mode,
    pub strict: bool,
    /// Why its calls are refused.
    pub error: Option<String>,
    pub edit: Option<RuleEdit>,
}

/// An outside edit of a profile that widens access, and waits for the person.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RuleEdit {
    pub id: QuestionId,
    /// Each way in which it widens access, as a sentence.
    pub widens: Vec<String>,
    /// The file, one span a line.
    pub lines: Vec<Span>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ChangeView {
    pub id: Digest,
    pub profile: ProfileName,
    pub server: ServerName,
    /// A tool's name, "(instructions)" or "(launch line)".
    pub tool: ToolName,
    /// "added", "removed" or "changed".
    pub change: String,
    pub effects: Effects,
    /// Those that it did not have in the baseline; for a new tool, that the server did not have.
    pub new_effects: Effects,
    pub why: String,
    /// Whether "Accept all harmless" takes it: a removal, or a tool that only reads.
    pub harmless: bool,
    /// Whether "Keep the old text" is offered.
    pub prose_only: bool,
    pub can_block: bool,
    /// What accepting leads to: "It will then run without asking, under your approval of …".
    pub consequence: String,
    /// Connected hosts that must be restarted to see it once accepted.
    pub restart: Vec<String>,
    pub diff: Diff,
    /// Why it is flagged. Such a change is never harmless, and is accepted only on its own.
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReviewVerdict {
    Accept,
    KeepWording,
    Block,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct VersionView {
    pub server: ServerName,
    pub tool: ToolName,
    /// "baseline", "added", "changed" or "removed".
    pub change: String,
    pub effects: Effects,
    pub digest: Option<Digest>,
    /// When the server first offered it.
    #[ts(type = "number")]
    pub seen: u64,
    #[ts(type = "number | null")]
    pub acknowledged: Option<u64>,
    pub diff: Diff,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolsView {
    pub tools: Vec<ToolView>,
    pub warnings: Vec<String>,
    /// How long the server took to start and list its tools, if it was asked.
    pub connect_ms: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolView {
    pub name: ToolName,
    pub description: Option<String>,
    pub effects: Effects,
    pub why: String,
    /// "baseline", "acknowledged", "new" or "changed".
    pub standing: String,
    /// What a call would meet now, in the session where it gets furthest: "runs", "asks",
    /// "previews", "refused" or "hidden". Where `runs_for` is set, that is a call to another target.
    pub verdict: String,
    /// The targets for which it runs all the same: "~/Notes and 2 more".
    pub runs_for: Option<String>,
    /// The host, if it runs only until that quits.
    pub runs_until: Option<String>,
    /// Why it is flagged, and so withheld.
    pub findings: Vec<Finding>,
}

/// Something to tell the person once. What lasts is in the [`Overview`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Notice {
    NewServer {
        profile: ProfileName,
        server: ServerName,
        /// The digests of the readers that would ask, for [`crate::AllowReading`].
        readers: Vec<Digest>,
        title: String,
        body: String,
    },
    Changed {
        profile: ProfileName,
        server: ServerName,
        title: String,
        body: String,
    },
    Trouble {
        title: String,
        body: String,
    },
    /// A host's file has a server that was added, or written back, without the shim.
    Unprotected {
        host: HostId,
        title: String,
        body: String,
    },
    /// A server's issuer would not register Askfirst, so it may work only without the shim.
    NotAdmitted {
        title: String,
        body: String,
    },
    /// A command or a server needs the person, who may be busy with something else.
    Offer {
        page: Page,
    },
    /// The person has asked for the window, as by starting the app a second time.
    Show {
        page: Page,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "page", rename_all = "snake_case")]
pub enum Page {
    Question {
        id: QuestionId,
    },
    Changes {
        profile: ProfileName,
        server: ServerName,
    },
    RuleEdit {
        profile: ProfileName,
    },
    /// A command that widens access, held until the person confirms it.
    Command {
        id: QuestionId,
    },
    SignIn {
        id: QuestionId,
    },
    Tour,
    Home,
}
