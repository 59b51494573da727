//! What `askfirst hook` says on the gate's socket.
//!
//! After its [`HookEvent`] it sends a line with the call's arguments, and for a result a second
//! line with that. It then reads [`HookReply`]s until one is final.

use std::path::PathBuf;

use askfirst_core::names::{ProfileName, ServerName, ToolName};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct HookEvent {
    pub profile: ProfileName,
    /// As the host names it.
    pub server: ServerName,
    pub tool: ToolName,
    /// What the host calls itself to a server.
    pub client_name: String,
    /// Absent if the host did not say. The call is then a session of its own.
    pub conversation: Option<String>,
    /// The host's, or none if the server is known to run on another machine.
    pub directory: Option<PathBuf>,
    pub has_run: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HookReply {
    /// The call waits for the person, for at most this many seconds.
    Waits(u64),
    Passes,
    /// With whole sentences for the model.
    Stopped(String),
}
