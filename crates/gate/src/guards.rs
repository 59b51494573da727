//! What the guards share between the sessions of a profile: secrets, flagged results and tools' names.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, ServerName, ToolName};
use askfirst_core::neighbours::Neighbours;
use askfirst_core::profile::Sandbox;
use askfirst_core::session::{Alert, WARY_FOR};
use askfirst_inspect::relay::Placeholders;
use askfirst_inspect::secrets::{Mask, Secret};
use askfirst_store::audit::{Filter, Row};
use askfirst_upstream::Confinement;

use crate::clock::timestamp;
use crate::gate::Gate;
use crate::state::{Key, State};

/// More clashes than this are only counted.
const MOST_CLASHES: usize = 20;

/// More than ten minutes of any real use, and few enough not to delay a start.
const MOST_RECALLED_ROWS: u64 = 50_000;

#[derive(Default)]
pub struct Guards {
    /// The latest of each host.
    pub alerts: Vec<Arc<Alert>>,
    has_recalled: bool,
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
        self.spread(profile, alert);
        self.journal_alert(profile, alert);
    }

    fn spread(&self, profile: &ProfileName, alert: &Arc<Alert>) {
        let mut state = self.state.lock();
        let alerts = &mut state.guards.entry(profile.clone()).or_default().alerts;
        alerts.retain(|old| old.host != alert.host && self.clock.now() < old.until);
        alerts.push(alert.clone());
        for live in state.sessions.iter().filter(|live| live.key.profile == *profile) {
            live.session.lock().be_wary(alert.clone());
        }
    }

    /// A host's model still has what it read under an earlier gate. Call it at the desk, before a
    /// server starts. A log that cannot be read refuses every call by itself.
    pub(crate) fn recall_alerts(&self, profile: &ProfileName) {
        let mut state = self.state.lock();
        if std::mem::replace(
            &mut state.guards.entry(profile.clone()).or_default().has_recalled,
            true,
        ) {
            return;
        }
        drop(state);
        let filter = Filter {
            profile: Some(profile.to_string()),
            decision: Some("flagged".to_owned()),
            since: Some(timestamp().saturating_sub(WARY_FOR.as_millis() as u64)),
            after: self.audit.last_row().unwrap_or_default().saturating_sub(MOST_RECALLED_ROWS),
            ..Filter::default()
        };
        let alert = |row: Row| {
            let age = Duration::from_millis(timestamp().saturating_sub(row.time));
            Some(Alert {
                host: row.host?,
                session: row.session?.into(),
                server: row.server?.parse().ok()?,
                tool: row.tool.as_deref().map(ToolName::from),
                source: "a result".to_owned(),
                findings: Vec::new(),
                until: self.clock.now() + WARY_FOR.saturating_sub(age),
            })
        };
        let _ = self.audit.query(&filter, |row| {
            if let Some(alert) = alert(row) {
                self.spread(profile, &Arc::new(alert));
            }
            true
        });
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
