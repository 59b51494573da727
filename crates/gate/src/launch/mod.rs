//! From a session's request to start its server, to a connection: what would be started, whether
//! that has been acknowledged, and asking if it has not.

mod connect;
mod expand;
mod line;
mod project;
mod question;
mod remote;
mod resolve;

use std::sync::Arc;

use askfirst_core::session::Attempt;
use askfirst_upstream::Connection;
pub use expand::{mentions, references};
use question::Waiting;
pub use question::answer;
pub use resolve::{Way, resolve, warnings};

use crate::error::{LaunchError, Result};
use crate::gate::Gate;
use crate::servers;
use crate::sessions::Live;
use crate::stores::Stores;

pub async fn start(gate: Gate, live: Arc<Live>, attempt: Attempt) -> Result<Connection> {
    let own = live.clone();
    let (way, waiting) = gate.with_stores(move |gate, stores| prepare(gate, stores, &own)).await?;
    if let Some(waiting) = waiting {
        live.with(|session| session.launch_waits(gate.clock.now(), attempt));
        waiting.answer(&live).await?;
    }
    connect::connect(&gate, &live, way).await
}

/// What would be started, and the question that must be answered first, if any.
fn prepare(gate: &Gate, stores: &Stores, live: &Live) -> Result<(Way, Option<Waiting>)> {
    let (key, profile) = (&live.key, &live.key.profile);
    servers::refresh(gate, stores, key);
    gate.sessions.recall(profile, || gate.audit.recent_alerts(profile, gate.clock.now()));
    live.note_start(gate.profiles.in_memory(profile)?.server(&key.server).reach());
    let mut resolved = resolve(gate, stores, &live.connect)?;
    let record = gate.records.get(stores, key)?;
    let directory = &live.connect.origin.directory;
    resolved.launch.project = project::of(&resolved.launch, &record.launches, directory);
    gate.terms.set_project(live, resolved.launch.project.clone());
    live.set_surroundings(resolved.way.surroundings(&live.connect.origin));
    gate.secrets.mask_for(live, resolved.secrets);
    gate.records.conceal_all(stores, profile);
    if !live.lacks_credentials() {
        let waiting = question::ask_if_new(gate, stores, live, resolved.launch, resolved.stored)?;
        return Ok((resolved.way, waiting));
    }
    // A check starts a server only in a way that is acknowledged, and leaves no question behind.
    if !gate.records.get(stores, key)?.knows_launch(&resolved.launch) {
        return Err(LaunchError::TrialUnacknowledged.into());
    }
    Ok((resolved.way, None))
}
