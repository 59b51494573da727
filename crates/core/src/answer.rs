//! The answers that a person can give to a question.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::moment::Timestamp;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Once,
    Within,
    Tool,
    Reading,
    Server,
    Deny,
    Block,
}

impl Answer {
    pub const ALL: [Self; 7] = [
        Self::Once,
        Self::Within,
        Self::Tool,
        Self::Reading,
        Self::Server,
        Self::Deny,
        Self::Block,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Once => "once",
            Self::Within => "within",
            Self::Tool => "tool",
            Self::Reading => "reading",
            Self::Server => "server",
            Self::Deny => "deny",
            Self::Block => "block",
        }
    }

    pub fn approves(self) -> bool {
        !matches!(self, Self::Deny | Self::Block)
    }

    pub fn grants(self) -> bool {
        self.approves() && self != Self::Once
    }
}

/// An answer, with how far and how long it is meant.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Choice {
    pub answer: Answer,
    /// Whether the grant outlasts the session.
    pub always: bool,
    /// When the grant ends. Until then it outlasts the session.
    #[serde(default)]
    #[ts(optional, type = "number")]
    pub until: Option<Timestamp>,
    #[serde(default)]
    #[ts(optional)]
    pub breadth: Option<Breadth>,
    /// With a denial, the person's words for the model.
    #[serde(default)]
    #[ts(optional)]
    pub reason: Option<String>,
}

/// A departure from the targets that an answer usually covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Breadth {
    /// For `reading` and `server`: only calls that have no target.
    NoTargets,
    /// For `within`: the folder above, or the whole mail domain.
    Wider,
}

impl Choice {
    pub fn new(answer: Answer, always: bool) -> Self {
        Self { answer, always, until: None, breadth: None, reason: None }
    }

    /// Whether its grant is stored.
    pub fn lasts(&self) -> bool {
        self.always || self.until.is_some()
    }
}
