//! What was done in a day, in sentences.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::activity::Calls;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Day {
    /// In order of host, profile and server.
    pub servers: Vec<ServerDay>,
    /// If not, older rows are still to be counted, and asking again goes on with them.
    pub is_whole: bool,
}

/// What one host did with one server. Its text is safe to show.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ServerDay {
    /// In the person's words.
    pub host: String,
    pub profile: String,
    pub server: String,
    /// The gravest first, and what did not run last.
    pub lines: Vec<DayLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct DayLine {
    /// "Sent 3 mails, to 2 addresses."
    pub text: String,
    pub kind: Deed,
    /// Without those that failed.
    #[ts(type = "number")]
    pub count: u64,
    /// Those that the server answered with an error.
    #[ts(type = "number")]
    pub failed: u64,
    pub calls: Calls,
}

/// What a call is said to have done, or why it did not run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Paid,
    ChangedAccess,
    Mailed,
    Sent,
    RanCommands,
    ChangedFiles,
    /// It used a tool of which nothing plainer can be said.
    Used,
    Changed,
    UsedModel,
    Opened,
    Read,
    Denied,
    Refused,
    TimedOut,
    Cancelled,
    Previewed,
}
