//! A question as the person sees it.

mod guards;
mod wording;

use askfirst_inspect::scan::Finding;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
pub use wording::Asker;

pub use crate::answer::Answer;
use crate::diff::Diff;
use crate::effects::Effects;
use crate::names::{ProfileName, QuestionId, ServerName, SessionId, ToolName};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum QuestionKind {
    Call,
    Launch,
}

/// What one id shows never changes, apart from `waiting`: another call gets another id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Prompt {
    pub id: QuestionId,
    pub kind: QuestionKind,
    pub profile: ProfileName,
    pub server: ServerName,
    pub session: Option<SessionId>,
    /// The host in the person's words: "Claude Desktop". It is what the host calls itself.
    pub host: String,
    pub tool: Option<ToolName>,
    pub effects: Effects,
    /// The call's arguments, cut to what a JSON reader can hold. `Detail` has them in full.
    #[ts(type = "unknown")]
    pub arguments: Value,
    /// How many calls wait on it. Zero once they have timed out: approval then serves a retry.
    pub waiting: u32,
    /// "Claude Desktop wants to use files to make changes". Hidden characters are spelt out.
    pub headline: String,
    /// Why it asks, as a sentence.
    pub reason: String,
    /// The tool and the start of its arguments on one line, for a notification.
    pub summary: String,
    /// Every answer that may be given, narrowest approval first.
    pub offers: Vec<Offer>,
    /// The buttons of its notification, in order.
    pub buttons: Vec<Button>,
    /// How far and how long the approving buttons reach, for the notification's text.
    pub reach: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Offer {
    pub answer: Answer,
    pub label: String,
    /// How far and how long it reaches: "Reading and writing (11 tools), until Claude quits."
    pub reach: String,
    /// The same with "Remember" ticked. Absent for an answer that cannot be remembered.
    pub reach_always: Option<String>,
    pub covers: u32,
    pub still_ask: Vec<ToolName>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Button {
    pub label: String,
    /// Absent for "Review", which opens the window.
    pub answer: Option<Answer>,
    pub always: bool,
}

/// All that the approval window shows. Beyond `prompt`, its text is raw: a view makes it visible.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Detail {
    pub prompt: Prompt,
    /// The server's own description of the tool.
    pub description: Option<String>,
    /// The evidence for its effects.
    pub why: String,
    /// The arguments as a form. For a launch: the command, the variables and the secrets' names.
    pub fields: Vec<Field>,
    /// The arguments exactly as the host sent them.
    pub raw_arguments: String,
    /// What changed, for a new or changed tool or launch line.
    pub diff: Option<Diff>,
    /// Why the tool's definition is flagged.
    pub findings: Vec<Finding>,
    /// What was flagged in a result that the model has just read.
    pub read: Vec<Finding>,
}

/// One value of the arguments. Numbers keep their spelling, which JavaScript would lose.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Field {
    /// The keys and positions that lead to it: `["edits", "1", "oldText"]`.
    pub path: Vec<String>,
    pub value: String,
}
