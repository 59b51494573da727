//! What a session asks the gate to do. Actions are carried out in order.

use std::sync::Arc;
use std::time::Duration;

use askfirst_wire::Id;
use bytes::Bytes;

use super::{Alert, Cleared, PathQuery};
use crate::bounds::Aims;
use crate::consent::Permit;
use crate::effects::Effects;
use crate::listing::Listing;
use crate::names::{SessionId, ToolName};

#[derive(Debug)]
pub enum Action {
    /// `answers` holds the requests that this line ends, each with whether it succeeded.
    ToHost {
        line: Bytes,
        answers: Vec<(Id, bool)>,
    },
    /// Never a tool call.
    ToServer(Bytes),
    /// Write its audit row, then send it. If the row cannot be written, call `unrecorded`.
    Forward(Forward),
    Finished {
        id: Id,
        outcome: Outcome,
        took: Duration,
    },
    /// The call has become a task, and `Finished` will name it by this new id.
    Deferred {
        id: Id,
        task: Id,
    },
    /// A call ended without being forwarded.
    NotRun {
        call: CallNote,
        decision: &'static str,
        reason: String,
    },
    /// Write the audit row of a request for the host's model, then call `sampled`.
    Sample {
        permit: Permit,
        call: CallNote,
        reason: &'static str,
        cleared: Cleared,
    },
    /// Find out where these paths of a call lead, then call `followed`.
    Follow(PathQuery),
    /// Send this request, unless its paths lead into a home. Then call `refuse_read`.
    Read {
        id: Id,
        line: Bytes,
        query: PathQuery,
    },
    /// Audit this, and have every session in the profile `be_wary`.
    Flagged(Arc<Alert>),
    /// Connect to the server, then call `started` or `ended`.
    Start(Attempt),
    Stop,
    /// Note this in the record, then call `observed`.
    Observe(Sighting),
    Log(String),
    /// Its questions, grants or state have changed.
    Changed,
}

/// The only way for a call to reach a server.
#[derive(Debug)]
pub struct Forward {
    pub permit: Permit,
    pub id: Id,
    pub line: Bytes,
    pub call: CallNote,
    /// The rule or answer that let it run.
    pub reason: &'static str,
    pub effects: Effects,
    /// No call of this host's has reached a server before.
    pub is_first: bool,
}

#[derive(Debug)]
pub struct CallNote {
    pub host: String,
    pub session: SessionId,
    pub tool: ToolName,
    /// JSON, not yet masked.
    pub arguments: Bytes,
    /// Its targets and the tool's effects, unless it ended before it was looked at.
    pub reach: Option<(Arc<Aims>, Effects)>,
    /// The ids of the grants that let it run.
    pub grants: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Succeeded,
    Failed,
    InputRequired,
    Cancelled,
    TimedOut,
    /// The server or the host went away first. It may have run.
    Lost,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Succeeded => "ok",
            Self::Failed => "error",
            Self::InputRequired => "input_required",
            Self::Cancelled => "cancelled",
            Self::TimedOut => "timed_out",
            Self::Lost => "lost",
        }
    }
}

/// Numbers the connections to the server, so that news of an old one is ignored.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Attempt(pub(super) u64);

#[derive(Debug, Clone)]
pub enum Sighting {
    Listing(Arc<Listing>),
    Instructions(String),
}
