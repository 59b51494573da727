//! Notices a launch line that fixes no version, and fixes it to one.

use askfirst_api::{Origin, PinServer, Pinned};
use askfirst_core::profile::Server;
use askfirst_core::record::Record;
use askfirst_review::dossier::command;
use askfirst_review::source::Package;
use serde_json::json;

use crate::error::{EvidenceError, Result};
use crate::gate::Gate;
use crate::key::Key;
use crate::stores::Stores;
use crate::{launch, servers};

fn words(settings: &Server, record: &Record) -> Vec<String> {
    match record.launches.last().filter(|_| !settings.is_defined()) {
        Some(launch) => launch.words(),
        None => settings.command.iter().chain(&settings.args).cloned().collect(),
    }
}

pub fn warning(key: &Key, settings: &Server, record: &Record) -> Option<String> {
    let package = Package::of(&words(settings, record)).filter(|it| it.fixed().is_none())?;
    Some(format!(
        "Its version is not pinned, so {} may download new code each time it starts. See `{}`.",
        package.runner,
        command(&key.profile, &["pin", key.server.as_str()])
    ))
}

/// What pinning would change, and the server's arguments afterwards.
pub fn plan(
    gate: &Gate,
    stores: &Stores,
    request: &PinServer,
) -> Result<(Key, Pinned, Vec<String>)> {
    let key = servers::existing(gate, stores, &request.profile, &request.server)?;
    let settings = gate.profiles.get(stores, &key.profile)?.server(&key.server);
    let mut words = words(&settings, &*gate.records.get(stores, &key)?);
    let package =
        Package::of(&words).ok_or_else(|| EvidenceError::NothingToPin(key.server.clone()))?;
    let (index, to) = package.pinned_to(&request.version).map_err(EvidenceError::invalid)?;
    let from = std::mem::replace(&mut words[index], to.clone());
    Ok((key, Pinned { from, to, applied: settings.is_defined() }, words.split_off(1)))
}

/// The pinned line takes the place of the open one among the acknowledged, if that was there.
pub fn apply(gate: &Gate, stores: &Stores, request: PinServer) -> Result<Pinned> {
    let (key, pinned, args) = plan(gate, stores, &request)?;
    if !pinned.applied {
        return Ok(pinned);
    }
    let connect = key.connect(request.origin.unwrap_or_else(Origin::here));
    let before = launch::resolve(gate, stores, &connect);
    gate.profiles
        .edit(stores, &key.profile, |draft| draft.set_for(&key.server, &["args"], &json!(args)))?;
    if let (Ok(before), Ok(after)) = (before, launch::resolve(gate, stores, &connect)) {
        gate.records.update(stores, &key, |record| {
            if record.knows_launch(&before.launch) {
                record.launches.retain(|known| !known.is_same(&before.launch));
                record.accept_launch(&after.launch);
            }
        })?;
    }
    gate.audit.note(&key, None, "launch", "pinned", &pinned.to);
    Ok(pinned)
}
