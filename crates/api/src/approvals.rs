//! Everything that runs without asking, and how it has been used.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::views::GrantView;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Approvals {
    pub grants: Vec<UsedGrant>,
    /// Why nothing is known of their use.
    pub trouble: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct UsedGrant {
    #[serde(flatten)]
    pub grant: GrantView,
    #[serde(flatten)]
    pub usage: Usage,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Usage {
    /// The calls that it has let run.
    #[ts(type = "number")]
    pub uses: u64,
    /// In RFC 3339.
    pub last_used: Option<String>,
}
