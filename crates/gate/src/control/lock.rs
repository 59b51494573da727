//! Exports, imports and checks a profile's lock file.

use std::sync::Arc;

use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::record::{Lock, Record};
use askfirst_core::terms::Terms;
use askfirst_wire::Json;

use super::changes::change_view;
use crate::api::{ChangeView, CheckLock, Origin};
use crate::clock::timestamp;
use crate::gate::Gate;
use crate::protocol::Connect;
use crate::state::Key;

const TOO_DEEP: &str = "A definition is nested too deeply for a lock file. Remove its server.";

/// A line for each thing that importing would acknowledge.
pub(super) fn describe(text: &str) -> Result<Vec<String>, String> {
    let servers = Lock::decode(text).map_err(|error| error.to_string())?.servers;
    let lines = servers.iter().flat_map(|(server, locked)| {
        locked.summary().into_iter().map(move |line| format!("{server}: {line}"))
    });
    Ok(lines.collect())
}

impl Gate {
    pub(super) fn export_lock(&self, profile: &ProfileName) -> Result<String, String> {
        // An unreadable store must not look like a profile with nothing acknowledged.
        self.records.list().map_err(|error| error.to_string())?;
        let mut lock = Lock::default();
        for key in self.known_servers(Some(profile), None)? {
            lock.servers.extend(self.record(&key)?.locked().map(|locked| (key.server, locked)));
        }
        // A server may quote its credential in a definition, and lock files are committed.
        let (text, mask) = (lock.encode(), self.mask_of(profile)?);
        let masked = mask.arguments(Json::parse(&text).map_err(|_| TOO_DEEP)?);
        Ok(masked.map_or(text, |masked| format!("{}\n", masked.trim_end())))
    }

    pub(super) fn import_lock(
        &self,
        profile: &ProfileName,
        text: &str,
    ) -> Result<Vec<ServerName>, String> {
        self.check_profile_exists(profile)?;
        let lock = Lock::decode(text).map_err(|error| error.to_string())?;
        for (server, locked) in &lock.servers {
            let key = Key { profile: profile.clone(), server: server.clone() };
            self.update(&key, |record| record.import(locked, timestamp()))?;
            self.journal(&key, None, "acknowledgement", "acknowledged", "a lock file");
        }
        Ok(lock.servers.into_keys().collect())
    }

    /// A defined server is started and asked, unless its launch line has drifted. A wrapped one is
    /// judged by what it listed last.
    pub(super) async fn check_lock(
        &self,
        CheckLock { profile, text, origin }: CheckLock,
    ) -> Result<Vec<ChangeView>, String> {
        let origin = origin.unwrap_or_else(Origin::here);
        let mut drift = Vec::new();
        for (server, locked) in Lock::decode(&text).map_err(|error| error.to_string())?.servers {
            let key = Key { profile: profile.clone(), server };
            let mut expected = Record::default();
            expected.import(&locked, timestamp());

            let (own, connect) = (key.clone(), Connect::defined(&key, origin.clone()));
            let defined = self.at_desk(move |gate| {
                gate.refresh(&own);
                let settings = gate.accepted_profile(&own.profile)?.server(&own.server);
                (settings.is_defined() && settings.enabled)
                    .then(|| gate.resolve(&connect).map(|resolved| resolved.launch))
                    .transpose()
            });
            let defined = defined.await?;
            if defined.as_ref().is_some_and(|launch| expected.knows_launch(launch)) {
                self.probe(&key, origin.clone()).await?;
            }

            let Terms { rules, record, .. } = self.state.lock().terms(&key)?;
            let launch = defined
                .or_else(|| record.offered_launch.clone().or(record.launches.last().cloned()));
            expected.offered_launch = launch.filter(|launch| !expected.knows_launch(launch));
            if expected.offered_launch.is_none() && !record.has_baseline() {
                return Err(format!(
                    "{} cannot be checked: the profile does not define it, and no host has started it here.",
                    key.server
                ));
            }
            let instructions = record.offered_instructions.as_ref().map(|seen| &seen.content);
            if let Some(text) =
                instructions.or(record.instructions.last().map(|version| &version.content))
            {
                expected.observe_instructions(text, timestamp());
            }
            expected.blocked.clone_from(&record.blocked);
            let terms = Terms::new(rules, Arc::new(expected));
            let listing = record.has_baseline().then(|| record.latest_listing());
            drift.extend(
                terms.changes(&listing).iter().map(|change| change_view(&key, &terms, &[], change)),
            );
        }
        Ok(drift)
    }
}
