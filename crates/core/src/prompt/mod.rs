//! A question as the person sees it.

mod arguments;
mod call;
mod launch;
mod offers;
mod sentence;
mod targets;

use askfirst_inspect::scan::Finding;
pub(crate) use call::Grounds;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub(crate) use targets::{Provenance, views};
pub use targets::{SeenIn, TargetView};
use ts_rs::TS;

pub use crate::answer::{Answer, Breadth, Choice};
use crate::diff::Diff;
use crate::effects::Effects;
use crate::moment::Timestamp;
use crate::names::{ProfileName, QuestionId, ServerName, SessionId, ToolName};

/// Who asks.
#[derive(Debug, Clone)]
pub struct Asker {
    pub profile: ProfileName,
    pub server: ServerName,
    pub session: Option<SessionId>,
    pub host: String,
    /// How long its session lasts: "until Claude quits".
    pub until: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum QuestionKind {
    Call,
    Launch,
}

/// What one id shows never changes, apart from `waiting` and `deadline`: another call gets another id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Prompt {
    pub id: QuestionId,
    pub kind: QuestionKind,
    pub profile: ProfileName,
    pub server: ServerName,
    pub session: Option<SessionId>,
    /// The host in the person's words: "Claude Desktop". It is what the host calls itself.
    pub host: String,
    /// How long its session lasts: "until Claude quits".
    pub until: String,
    pub tool: Option<ToolName>,
    pub effects: Effects,
    /// The call's arguments, cut to what a JSON reader can hold. `Detail` has them in full.
    #[ts(type = "unknown")]
    pub arguments: Value,
    /// Whom and what the call reaches.
    pub targets: Vec<TargetView>,
    /// How many calls wait on it. Zero once they have timed out: approval then serves a retry.
    pub waiting: u32,
    /// When the call that it shows will stop waiting.
    #[ts(type = "number | null")]
    pub deadline: Option<Timestamp>,
    /// "Claude Desktop wants to mail office@acme.example". Hidden characters are spelt out.
    pub headline: String,
    /// The end of the headline, from its first target on. A notification's title is too short for it.
    pub whom: String,
    /// Why it asks, as sentences.
    pub reason: String,
    /// The same without what the notes of its targets say.
    pub why: String,
    /// The tool and the start of its arguments on one line, for a notification.
    pub summary: String,
    /// Every answer that may be given, narrowest approval first.
    pub offers: Vec<Offer>,
    /// The answer `within` for the folder above, or for the whole mail domain.
    pub wider: Option<Offer>,
    /// The buttons of its notification, in order.
    pub buttons: Vec<Button>,
    /// How far and how long the approving buttons reach, for the notification's text. A line each.
    pub reach: String,
    /// What those buttons leave asking, as sentences.
    pub beyond_reach: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Offer {
    pub answer: Answer,
    pub label: String,
    /// How far and how long it reaches: "Reading and writing (11 tools), until Claude quits."
    pub reach: String,
    /// The same if it is remembered. Absent for an answer that cannot be.
    pub reach_always: Option<String>,
    /// How far a granting answer reaches, in a few words: "This address".
    pub extent: String,
    /// What comes before and after the time in `reach`, for any other time.
    pub around_time: (String, String),
    /// What it covers, without the targets: "send_mail and 1 tool like it".
    pub subject: String,
    pub covers: u32,
    pub still_ask: Vec<ToolName>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Button {
    pub label: String,
    /// Absent for "Review", which opens the window.
    pub answer: Option<Answer>,
    pub always: bool,
    pub breadth: Option<Breadth>,
}

impl Prompt {
    /// Whether its calls have been refused for time, so that an approval serves only a retry.
    pub fn is_late(&self) -> bool {
        self.kind == QuestionKind::Call && self.waiting == 0
    }
}

impl Button {
    pub fn choice(&self) -> Option<Choice> {
        Some(Choice { breadth: self.breadth, ..Choice::new(self.answer?, self.always) })
    }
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

impl Asker {
    /// A question that can be reviewed or denied.
    fn prompt(
        &self,
        id: QuestionId,
        kind: QuestionKind,
        headline: String,
        reason: String,
    ) -> Prompt {
        Prompt {
            id,
            kind,
            profile: self.profile.clone(),
            server: self.server.clone(),
            session: self.session.clone(),
            host: self.host.clone(),
            until: self.until.clone(),
            tool: None,
            effects: Effects::NONE,
            arguments: Value::Null,
            targets: Vec::new(),
            waiting: 1,
            deadline: None,
            headline,
            whom: String::new(),
            why: reason.clone(),
            reason,
            summary: String::new(),
            offers: Vec::new(),
            wider: None,
            buttons: vec![Button::review(), Button::deny()],
            reach: String::new(),
            beyond_reach: String::new(),
        }
    }
}
