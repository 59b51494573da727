//! Owns the live sessions, and what they share: the pause, flagged results, placeholders, the memory
//! of what was read and each server's counters.

mod live;

use std::collections::BTreeMap;
use std::sync::Arc;

use askfirst_api::protocol::Connect;
use askfirst_core::digest::Digest;
use askfirst_core::names::ProfileName;
use askfirst_core::profile::Server;
use askfirst_core::session::{Alert, Session};
use askfirst_core::terms::Terms;
use askfirst_hosts::Host;
use askfirst_inspect::memory::Memory;
use askfirst_inspect::relay::Placeholders;
pub use live::{Health, Live, Visit};
use parking_lot::Mutex;

use crate::clock::{Clock, timestamp};
use crate::error::Result;
use crate::events::Events;
use crate::key::Key;
use crate::random::short_id;

/// The name that Askfirst has as the host of a session.
pub const OWN_HOST: &str = "Askfirst";

pub struct Sessions {
    clock: Arc<Clock>,
    events: Arc<Events>,
    open: Mutex<Open>,
}

#[derive(Default)]
struct Open {
    live: Vec<Arc<Live>>,
    paused: bool,
    memory: Arc<Memory>,
    health: BTreeMap<Key, Arc<Mutex<Health>>>,
    profiles: BTreeMap<ProfileName, Shared>,
}

/// What the sessions of one profile share.
#[derive(Default)]
struct Shared {
    /// The latest of each host.
    alerts: Vec<Arc<Alert>>,
    /// Whether the alerts of earlier gates have been read from the audit log.
    has_recalled: bool,
    placeholders: Arc<Placeholders>,
}

impl Sessions {
    pub fn new(paused: bool, clock: Arc<Clock>, events: Arc<Events>) -> Self {
        Self { clock, events, open: Mutex::new(Open { paused, ..Open::default() }) }
    }

    pub fn open(&self, connect: Connect, terms: Result<Arc<Terms>>) -> Arc<Live> {
        let (key, now) = (Key::new(&connect.profile, &connect.server), self.clock.now());
        let terms = terms.map_err(|error| error.to_string());
        let mut session = Session::new(
            key.profile.clone(),
            key.server.clone(),
            &short_id(),
            terms,
            Host::habits_of,
            now,
        );
        if let Some(host) = connect.host.as_ref().and_then(|id| id.as_str().parse::<Host>().ok()) {
            session.expect_host(host.habits_with_entry());
        }
        let mut open = self.open.lock();
        session.set_time(now, timestamp());
        session.set_paused(now, open.paused);
        session.share_memory(open.memory.clone());
        let shared = open.profiles.entry(key.profile.clone()).or_default();
        for alert in &shared.alerts {
            session.be_wary(alert.clone());
        }
        let launch =
            serde_json::json!([connect.target, connect.origin.directory.as_os_str()]).to_string();
        session.share_placeholders(shared.placeholders.clone(), Digest::of(launch));
        // Failures that a check provokes say nothing about the server's health.
        let health = if connect.origin.lacks_credentials() {
            Arc::default()
        } else {
            open.health.entry(key.clone()).or_default().clone()
        };
        let live = Arc::new(Live::new(key, connect, session, health));
        open.live.push(live.clone());
        self.events.changed();
        live
    }

    pub fn close(&self, ended: &Arc<Live>) {
        self.open.lock().live.retain(|live| !Arc::ptr_eq(live, ended));
        self.events.changed();
    }

    /// Oldest first.
    pub fn matching(&self, wanted: impl Fn(&Key) -> bool) -> Vec<Arc<Live>> {
        self.open.lock().live.iter().filter(|live| wanted(&live.key)).cloned().collect()
    }

    pub fn all(&self) -> Vec<Arc<Live>> {
        self.matching(|_| true)
    }

    pub fn of(&self, key: &Key) -> Vec<Arc<Live>> {
        self.matching(|own| own == key)
    }

    pub fn in_profile(&self, profile: &ProfileName) -> Vec<Arc<Live>> {
        self.matching(|key| key.profile == *profile)
    }

    pub fn health(&self, key: &Key) -> Arc<Mutex<Health>> {
        self.open.lock().health.get(key).cloned().unwrap_or_default()
    }

    pub fn is_paused(&self) -> bool {
        self.open.lock().paused
    }

    pub fn set_paused(&self, paused: bool) {
        let mut open = self.open.lock();
        open.paused = paused;
        for live in &open.live {
            live.with(|session| session.set_paused(self.clock.now(), paused));
        }
        self.events.changed();
    }

    /// Restarts the profile's servers whose settings, when they were started, are now outdated.
    pub fn restart_where(&self, profile: &ProfileName, is_outdated: impl Fn(&Server) -> bool) {
        for live in self.in_profile(profile) {
            if live.forget_start_if(&is_outdated) {
                live.with(|session| session.restart(self.clock.now()));
            }
        }
    }

    /// Makes every session of the profile, present or future, wary of the alert's host.
    pub fn spread(&self, profile: &ProfileName, alert: &Arc<Alert>) {
        let mut open = self.open.lock();
        let alerts = &mut open.profiles.entry(profile.clone()).or_default().alerts;
        alerts.retain(|old| old.host != alert.host && self.clock.now() < old.until);
        alerts.push(alert.clone());
        for live in open.live.iter().filter(|live| live.key.profile == *profile) {
            live.session().be_wary(alert.clone());
        }
    }

    /// A host's model still has what it read under an earlier gate. `earlier` is asked only once
    /// for each profile.
    pub fn recall(&self, profile: &ProfileName, earlier: impl FnOnce() -> Vec<Alert>) {
        let mut open = self.open.lock();
        let shared = open.profiles.entry(profile.clone()).or_default();
        if std::mem::replace(&mut shared.has_recalled, true) {
            return;
        }
        drop(open);
        for alert in earlier() {
            self.spread(profile, &Arc::new(alert));
        }
    }
}
