//! The answers that a person can give to a question.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Once,
    Tool,
    Reading,
    Server,
    Deny,
    Block,
}

impl Answer {
    pub const ALL: [Self; 6] =
        [Self::Once, Self::Tool, Self::Reading, Self::Server, Self::Deny, Self::Block];

    pub fn name(self) -> &'static str {
        match self {
            Self::Once => "once",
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
}
