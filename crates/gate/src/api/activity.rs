//! What the control API shows of the audit log. A row's text is raw, from hosts and servers.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct AuditRow {
    #[ts(type = "number")]
    pub row: u64,
    #[ts(type = "number")]
    pub time: u64,
    pub kind: String,
    pub profile: String,
    pub host: Option<String>,
    pub server: Option<String>,
    pub tool: Option<String>,
    pub arguments: Option<String>,
    pub decision: String,
    pub reason: String,
    /// Absent while the call runs, and if the gate died first.
    pub outcome: Option<String>,
    pub duration_ms: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CallCount {
    pub ran: u32,
    /// Denied, refused, timed out or cancelled.
    pub refused: u32,
}

/// How long the audit log keeps its rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RetentionView {
    pub days: u32,
    pub megabytes: u32,
}
