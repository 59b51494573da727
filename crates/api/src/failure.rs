//! Why a request failed.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Why a request failed, in words that name the cause and the fix.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub message: String,
}

impl Failure {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string() }
    }
}
