//! What the guards share between the sessions of a profile: secrets, flagged results and tools' names.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, ServerName, ToolName};
use askfirst_core::neighbours::Neighbours;
use askfirst_core::profile::Sandbox;
use askfirst_core::session::Alert;
use askfirst_inspect::relay::Placeholders;
use askfirst_inspect::secrets::{Mask, Secret};
use askfirst_upstream::Confinement;

use crate::gate::Gate;
use crate::state::{Key, State};

/// More clashes than this are only counted.
const MOST_CLASHES: usize = 20;

#[derive(Default)]
pub struct Guards {
    /// The latest of each host.
    pub alerts: Vec<Arc<Alert>>,
    /// Every strong secret that the profile has stored or given to a server since the gate started.
    pub secrets: BTreeSet<Secret>,
    pub mask: Arc<Mask>,
    pub placeholders: Arc<Placeholders>,
    pub neighbours: Arc<Neighbours>,
    /// What `neighbours` was made from.
    names: Vec<(ServerName, ToolName)>,
}

impl Gate {
    /// Audits a flagged result, and makes every session of its profile wary of that host.
    pub(crate) fn raise(&self, profile: &ProfileName, alert: &Arc<Alert>) {
        let mut state = self.state.lock();
        let alerts = &mut state.guards.entry(profile.clone()).or_default().alerts;
        alerts.retain(|old| old.host != alert.host && self.clock.now() < old.until);
        alerts.push(alert.clone());
        for live in state.sessions.iter().filter(|live| live.key.profile == *profile) {
            live.session.lock().be_wary(alert.clone());
        }
        drop(state);
        self.journal_alert(profile, alert);
    }

    pub(crate) fn confinement(&self, key: &Key, sandbox: Sandbox) -> Confinement {
        let homes = [Some(self.home.path().to_owned()), askfirst_store::Home::usual_path()];
        Confinement {
            sandbox,
            hidden: homes.into_iter().flatten().collect(),
            store: self.sandbox_store(key),
        }
    }

    pub(crate) fn sandbox_store(&self, key: &Key) -> PathBuf {
        let name = Digest::of_parts([key.profile.as_str(), key.server.as_str()]).short();
        self.home.path().join("sandboxes").join(name)
    }
}

impl State {
    /// Returns the profiles in which some server's tools have other names than before.
    pub fn survey_names(&mut self) -> Vec<ProfileName> {
        let mut changed = Vec::new();
        for profile in self.profiles.keys() {
            let slots = self.servers.iter().filter(|(key, _)| key.profile == *profile);
            let names = slots.flat_map(|(key, slot)| {
                let tools = slot.record.iter().flatten().flat_map(|record| &record.latest);
                tools.map(|seen| (key.server.clone(), seen.content.name().clone()))
            });
            let names: Vec<_> = names.collect();
            let guards = self.guards.entry(profile.clone()).or_default();
            if guards.names != names {
                guards.neighbours = Arc::new(names.iter().cloned().collect());
                guards.names = names;
                changed.push(profile.clone());
            }
        }
        changed
    }

    pub fn neighbours(&self, profile: &ProfileName) -> Arc<Neighbours> {
        self.guards.get(profile).map(|guards| guards.neighbours.clone()).unwrap_or_default()
    }

    /// A sentence for each of these tools that shares its name, or nearly, with another server's.
    pub fn clashes<'a>(&self, key: &Key, tools: impl Iterator<Item = &'a ToolName>) -> Vec<String> {
        let neighbours = self.neighbours(&key.profile);
        let mut clashes = tools.filter_map(|tool| neighbours.clash(&key.server, tool));
        let mut sentences: Vec<_> =
            clashes.by_ref().take(MOST_CLASHES).map(|own| own.sentence()).collect();
        match clashes.count() {
            0 => {}
            more => sentences.push(format!("{more} more names clash.")),
        }
        sentences
    }
}
