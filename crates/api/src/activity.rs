//! What the control API shows of the audit log.

use std::fmt;

use askfirst_core::bounds::Bound;
use askfirst_core::effects::Effects;
use askfirst_core::text;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::views::BoundView;

/// How long the log keeps its rows. It is in the vault, so that no edit of a file can shorten it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Retention {
    pub days: u32,
    pub megabytes: u32,
}

impl Default for Retention {
    fn default() -> Self {
        Self { days: 90, megabytes: 512 }
    }
}

impl fmt::Display for Retention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let days = text::count(self.days as usize, "day");
        write!(f, "Rows are kept for {days}, up to {} MB.", self.megabytes)
    }
}

/// Its text is raw, from hosts and servers: a view makes it visible.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct AuditRow {
    #[ts(type = "number")]
    pub row: u64,
    #[ts(type = "number")]
    pub time: u64,
    pub kind: String,
    pub profile: String,
    pub host: Option<String>,
    /// The host in the person's words. Only the control API fills it in.
    pub app: Option<String>,
    /// For exports. The control API leaves it out.
    #[serde(skip)]
    pub session: Option<String>,
    pub server: Option<String>,
    pub tool: Option<String>,
    pub arguments: Option<String>,
    pub decision: String,
    pub reason: String,
    /// Absent while the call runs, and if the gate died first.
    pub outcome: Option<String>,
    pub duration_ms: Option<f64>,
    /// Empty if the call ended before it was looked at, and in a row of the first release.
    pub effects: Effects,
    /// Its targets, as they are stored.
    #[serde(skip)]
    pub bounds: Vec<Bound>,
    /// The first of them, for a view. Only the control API fills it in.
    pub targets: Vec<BoundView>,
    /// How many more it had.
    pub more_targets: u32,
    /// The ids of the grants, the rule or the mode that let it run.
    pub approvals: Vec<String>,
}

/// Which rows are wanted. Every part that is set must match.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct AuditSearch {
    /// Found anywhere in a row's text, in any ASCII letter case.
    pub text: String,
    pub only: Only,
    /// A target's value. A folder stands for those below it too.
    pub target: Option<String>,
    #[ts(type = "number | null")]
    pub since: Option<u64>,
    /// Exclusive.
    #[ts(type = "number | null")]
    pub until: Option<u64>,
    pub calls: Option<Calls>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Only {
    #[default]
    All,
    /// Calls that ran, other than a reader's.
    Changes,
    /// Calls that did not run.
    Refused,
}

/// One host's calls to some tools of one server that met one decision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Calls {
    pub profile: String,
    pub host: String,
    pub server: String,
    pub tools: Vec<String>,
    pub decision: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct AuditPage {
    /// Newest first.
    pub rows: Vec<AuditRow>,
    /// The next page's `before`. A page may be short, or empty, and still have a next.
    #[ts(type = "number | null")]
    pub older: Option<u64>,
    /// The number of the log's newest row.
    #[ts(type = "number")]
    pub newest: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CallCount {
    pub ran: u32,
    /// Denied, refused, timed out or cancelled.
    pub refused: u32,
}
