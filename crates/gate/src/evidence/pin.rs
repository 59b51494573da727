//! Notices a launch line that fixes no version, and fixes it to one.

use askfirst_core::profile::Server;
use askfirst_core::record::Record;
use askfirst_review::dossier::command;
use askfirst_review::source::Package;
use serde_json::json;

use crate::gate::Gate;
use crate::state::Key;
use askfirst_api::protocol::Connect;
use askfirst_api::{Origin, PinServer, Pinned};

fn words(settings: &Server, record: &Record) -> Vec<String> {
    match record.launches.last().filter(|_| !settings.is_defined()) {
        Some(launch) => super::dossier::line(launch),
        None => settings.command.iter().chain(&settings.args).cloned().collect(),
    }
}

pub fn warning(key: &Key, settings: &Server, record: &Record) -> Option<String> {
    let package = Package::of(&words(settings, record)).filter(|it| it.fixed().is_none())?;
    Some(format!(
        "Its version is not pinned, so {} may fetch new code at any start. See `{}`.",
        package.runner,
        command(&key.profile, &["pin", key.server.as_str()])
    ))
}

impl Gate {
    /// What pinning would change, and the server's arguments afterwards.
    pub(crate) fn plan_pin(
        &self,
        request: &PinServer,
    ) -> Result<(Key, Pinned, Vec<String>), String> {
        let key = self.existing(request.profile.clone(), request.server.clone())?;
        let settings = self.accepted_profile(&key.profile)?.server(&key.server);
        let mut words = words(&settings, &*self.record(&key)?);
        let package = Package::of(&words).ok_or_else(|| {
            format!("{} runs no package or image, so it has no version to pin.", key.server)
        })?;
        let (index, to) = package.pinned_to(&request.version)?;
        let from = std::mem::replace(&mut words[index], to.clone());
        Ok((key, Pinned { from, to, applied: settings.is_defined() }, words.split_off(1)))
    }

    /// The pinned line takes the place of the open one among the acknowledged, if that was there.
    pub(crate) fn pin(&self, request: PinServer) -> Result<Pinned, String> {
        let (key, pinned, args) = self.plan_pin(&request)?;
        if !pinned.applied {
            return Ok(pinned);
        }
        let connect = Connect::defined(
            &key.profile,
            &key.server,
            request.origin.unwrap_or_else(Origin::here),
        );
        let before = self.resolve(&connect);
        self.edit_profile(&key.profile, |draft| {
            draft.set_for(&key.server, &["args"], &json!(args))
        })?;
        if let (Ok(before), Ok(after)) = (before, self.resolve(&connect)) {
            self.update(&key, |record| {
                if record.knows_launch(&before.launch) {
                    record.launches.retain(|known| !known.is_same(&before.launch));
                    record.accept_launch(&after.launch);
                }
            })?;
        }
        self.journal(&key, None, "launch", "pinned", &pinned.to);
        Ok(pinned)
    }
}
