//! The person's decision on something that waits in the inbox.

use askfirst_core::prompt::Choice;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Decision {
    /// On a call or a launch.
    Answer(Choice),
    /// On a held command, or an outside edit of a profile.
    Accept,
    /// On a sign-in, which goes on with these of its scopes.
    AcceptScopes { scopes: Vec<String> },
    /// On a held command, an outside edit or a sign-in.
    Reject,
}

impl Decision {
    pub fn approves(&self) -> bool {
        match self {
            Self::Answer(choice) => choice.answer.approves(),
            Self::Accept | Self::AcceptScopes { .. } => true,
            Self::Reject => false,
        }
    }
}
