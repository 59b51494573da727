//! Everything that runs without asking, and how it has been used.

use askfirst_core::digest::Digest;
use askfirst_core::effects::Effects;
use askfirst_core::names::{ProfileName, ServerName, ToolName};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::views::{BoundView, GrantView};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Approvals {
    pub grants: Vec<UsedGrant>,
    /// The `allow` rules and the modes that let something run.
    pub rules: Vec<RuleView>,
    /// The last revocation, while it can be taken back.
    pub undo: Option<UndoView>,
    /// Why nothing is known of their use.
    pub trouble: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct UsedGrant {
    #[serde(flatten)]
    pub grant: GrantView,
    #[serde(flatten)]
    pub usage: Usage,
    /// The listed tools that it covers some calls of.
    pub tools: Vec<ToolName>,
    /// It covers any target, and its calls can have some.
    pub is_unbounded: bool,
    /// It was neither given nor used in the last 30 days.
    pub is_stale: bool,
}

/// One entry of a server's `allow`, or a profile's mode.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RuleView {
    pub id: String,
    pub profile: ProfileName,
    /// Absent for a mode.
    pub server: Option<ServerName>,
    /// The entry, or the mode's name. Raw text.
    pub rule: String,
    /// The listed tools that it lets run. A mode's come after their servers' names. Raw text.
    pub tools: Vec<String>,
    pub effects: Effects,
    /// What the profile's `within` holds it to, each as a sentence.
    pub limits: Vec<String>,
    #[serde(flatten)]
    pub usage: Usage,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct UndoView {
    pub id: String,
    /// What would run without asking again, each on a line.
    pub restores: Vec<String>,
}

/// What an unbounded grant would be held to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Narrowing {
    pub id: Digest,
    /// Those of its calls that the audit log still has.
    pub targets: Vec<BoundView>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Usage {
    /// The calls that it has let run.
    #[ts(type = "number")]
    pub uses: u64,
    /// In RFC 3339.
    pub last_used: Option<String>,
    /// What it goes by in [`crate::AuditRow::approvals`].
    pub logged_as: Vec<String>,
}
