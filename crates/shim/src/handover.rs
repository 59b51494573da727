//! What `askfirst connect` tells the `askfirst-shim` that replaces it. It goes in a variable, because
//! it may hold a header's key, and other users can read a command line.

use std::ffi::OsString;
use std::process::{ExitCode, Stdio};

use askfirst_api::protocol::Connect;
use askfirst_api::{Home, Origin};
use serde::{Deserialize, Serialize};
use tokio::process::Command;

/// The hidden command of `askfirst` that starts a gate, or else prints why it cannot.
pub const START_GATE: &str = "start-gate";

#[derive(Serialize, Deserialize)]
pub struct Handover {
    /// The path of `askfirst`.
    pub program: OsString,
    pub home: OsString,
    /// Its origin is left empty: the shim has the same directory and variables.
    pub connect: Connect,
}

impl Handover {
    pub const VARIABLE: &str = "ASKFIRST_HANDOVER";

    /// `None` unless this release of `askfirst connect` started this process.
    pub fn received() -> Option<Self> {
        serde_json::from_str(&std::env::var(Self::VARIABLE).ok()?).ok()
    }

    pub fn run(self, home: Home) -> ExitCode {
        let Self { program, mut connect, .. } = self;
        connect.origin = Origin::here();
        // A wrapped server gets the rest.
        connect.origin.env.retain(|(name, _)| name != Self::VARIABLE);
        crate::run(home, connect, &|home| Box::pin(start_gate(program.clone(), home)))
    }
}

async fn start_gate(program: OsString, home: Home) -> Result<(), String> {
    let mut command = Command::new(&program);
    command.arg(START_GATE).arg("--home").arg(home.path());
    command.env_remove(Handover::VARIABLE).stdin(Stdio::null());
    let failed = |cause: &dyn std::fmt::Display| {
        format!("{} could not start a gate ({cause}). Restart the host.", program.display())
    };
    let output = command.output().await.map_err(|error| failed(&error))?;
    match String::from_utf8_lossy(&output.stdout).trim() {
        _ if output.status.success() => Ok(()),
        "" => Err(failed(&output.status)),
        cause => Err(cause.to_owned()),
    }
}
