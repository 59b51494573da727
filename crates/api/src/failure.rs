//! Why a request failed.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Why a request failed, in words that name the cause and the fix.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
}

/// What a caller may branch on. The message is only for the person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    Failed,
    /// Nothing was done yet. The person has been asked, and may still carry it out.
    Held,
}

impl Failure {
    pub fn new(message: impl ToString) -> Self {
        Self { kind: FailureKind::Failed, message: message.to_string() }
    }
}
