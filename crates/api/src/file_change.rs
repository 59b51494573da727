//! What a waiting call would make of a file.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::hosts::Hunk;

/// Its text is raw, with secrets masked: a view makes it visible.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct FileChange {
    /// With its links resolved.
    pub path: String,
    pub state: FileState,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FileState {
    New,
    /// `left_out` counts the lines for which there was no room.
    Changed {
        hunks: Vec<Hunk>,
        left_out: u32,
    },
    /// A folder, a pipe or a device.
    NotAFile,
    NotText,
    TooLarge,
    Unreadable,
    /// The text that is to be replaced is not in it.
    NoMatch,
}
