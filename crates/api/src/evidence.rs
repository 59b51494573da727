//! What the control API returns about trying out and pinning a server.

pub use askfirst_review::card::Card;
pub use askfirst_review::catalog::CatalogEntry;
pub use askfirst_review::check::CheckReport;
pub use askfirst_review::notes::ExampleCall;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ExampleOutcome {
    pub ok: bool,
    /// A sentence. It never quotes a result, which nobody has approved showing.
    pub detail: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Pinned {
    /// The argument before and after.
    pub from: String,
    pub to: String,
    /// False for a wrapped server, whose launch line is in its host's config.
    pub applied: bool,
}
