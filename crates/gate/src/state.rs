//! What the gate holds in memory, and how it reaches the live sessions.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use askfirst_core::digest::Digest;
use askfirst_core::listing::Listing;
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::profile::Server;
use askfirst_core::record::Record;
use askfirst_core::session::{Moment, Session};
use askfirst_core::terms::Terms;
use askfirst_inspect::secrets::{Mask, Secret};
use askfirst_store::HomeState;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::control::Held;
use crate::editing::Addition;
use crate::gate::Gate;
use crate::guarded_paths::Surroundings;
use crate::guards::Guards;
use crate::launch::{LateLaunch, LaunchQuestion};
use crate::profiles::Loaded;
use crate::secrets::Secrets;
use crate::tray_rule::TrayRule;
use askfirst_api::protocol::Connect;

/// One server in one profile.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub profile: ProfileName,
    pub server: ServerName,
}

#[derive(Default)]
pub struct State {
    pub home: HomeState,
    pub store: &'static str,
    pub tray_rule: Option<TrayRule>,
    pub profiles: BTreeMap<ProfileName, Loaded>,
    pub secrets: BTreeMap<ProfileName, Result<Arc<Secrets>, String>>,
    pub guards: BTreeMap<ProfileName, Guards>,
    pub servers: BTreeMap<Key, Slot>,
    /// Whether `servers` has a slot for each stored record.
    pub has_listed: bool,
    pub sessions: Vec<Arc<Live>>,
    pub launch_questions: Vec<LaunchQuestion>,
    pub late_launches: Vec<LateLaunch>,
    pub commands: VecDeque<Held>,
    /// For each server that was added since the gate started, how to take that back.
    pub additions: BTreeMap<Key, Addition>,
    /// What is broken, by the part that reported it.
    pub troubles: BTreeMap<&'static str, String>,
}

#[derive(Default)]
pub struct Slot {
    /// `None` until it has been read.
    pub record: Option<Result<Arc<Record>, String>>,
    /// The stores may not hold the record that is in memory: a write failed, or they lost it.
    pub unsaved: bool,
    /// The changes that a notification has told of.
    pub announced: BTreeSet<Digest>,
    /// The pace of those notifications, and how many definitions were accepted when it began.
    pub announcing: (askfirst_core::pace::Pace<3, 3600>, usize),
    pub health: Arc<Mutex<Health>>,
}

#[derive(Default)]
pub struct Health {
    pub calls: u32,
    pub refusals: u32,
    pub finished: u32,
    pub busy: std::time::Duration,
    pub last_error: Option<String>,
    /// The server's latest lines of log, masked.
    pub log: VecDeque<String>,
}

/// One connected host.
pub struct Live {
    pub key: Key,
    pub connect: Connect,
    pub session: Mutex<Session>,
    pub health: Arc<Mutex<Health>>,
    /// Tells its task that the session has new actions.
    pub wake: Notify,
    pub memory: Mutex<Memory>,
}

/// What the gate remembers of a session beside its state machine.
#[derive(Default)]
pub struct Memory {
    /// The settings that its server was last started with.
    pub started_with: Option<Server>,
    /// What the record was last told of its host and its server's version.
    pub visit: Option<crate::evidence::Visit>,
    /// The person's answer to a launch line, for this session only.
    pub launch_answer: Option<(Digest, bool)>,
    /// The weak secrets that its server has been given. They are masked for no other.
    pub weak: BTreeSet<Secret>,
    pub mask: Arc<Mask>,
    pub surroundings: Arc<Surroundings>,
}

impl Live {
    /// Acts on the session from outside its own task.
    pub fn with<T>(&self, act: impl FnOnce(&mut Session) -> T) -> T {
        let result = act(&mut self.session.lock());
        self.wake.notify_one();
        result
    }

    /// Takes the profile's mask, and adds its own server's weak secrets.
    pub fn take_mask(&self, shared: &Mask) {
        let mut memory = self.memory.lock();
        let mask = Arc::new(shared.with_weak(memory.weak.iter().cloned().collect()));
        memory.mask = mask.clone();
        drop(memory);
        self.session.lock().set_mask(mask);
    }

    pub fn mask(&self) -> Arc<Mask> {
        self.memory.lock().mask.clone()
    }
}

impl State {
    pub fn sessions_of<'a>(&'a self, key: &'a Key) -> impl Iterator<Item = &'a Arc<Live>> {
        self.sessions.iter().filter(move |live| live.key == *key)
    }

    pub fn record(&self, key: &Key) -> Result<Arc<Record>, String> {
        let record = self.servers.get(key).and_then(|slot| slot.record.clone());
        record.unwrap_or_else(|| Ok(Arc::default()))
    }

    /// The rules and record of a server, even a disabled one.
    pub fn terms(&self, key: &Key) -> Result<Terms, String> {
        let mut rules = self.profile(&key.profile)?.rules(&key.server);
        rules.strict |= self.home.strict;
        let terms = Terms::new(rules, self.record(key)?);
        Ok(terms.among(key.server.clone(), self.neighbours(&key.profile)))
    }

    /// The same for a session, which gets none unless all that it needs could be read.
    pub fn session_terms(&self, key: &Key) -> Result<Arc<Terms>, String> {
        let terms = self.terms(key)?;
        self.secrets.get(&key.profile).cloned().transpose()?;
        if !terms.rules.enabled {
            return Err(format!(
                "The server {} is disabled in the profile {}.",
                key.server, key.profile
            ));
        }
        Ok(Arc::new(terms))
    }

    /// What the server lists in each live session, and what it listed last.
    pub fn listings(&self, key: &Key) -> Vec<Arc<Listing>> {
        let last = self.record(key).ok().filter(|record| record.has_baseline());
        let mut listings: Vec<_> =
            last.map(|record| Arc::new(record.latest_listing())).into_iter().collect();
        for listing in self.sessions_of(key).filter_map(|live| live.session.lock().listing()) {
            if !listings.iter().any(|known| known.tools().eq(listing.tools())) {
                listings.push(listing);
            }
        }
        listings
    }

    /// Gives the chosen sessions their present terms, and restarts a server whose settings changed.
    pub fn publish(&self, now: Moment, chosen: impl Fn(&Key) -> bool) {
        let mut made: BTreeMap<&Key, Result<Arc<Terms>, String>> = BTreeMap::new();
        for live in self.sessions.iter().filter(|live| chosen(&live.key)) {
            let terms =
                made.entry(&live.key).or_insert_with(|| self.session_terms(&live.key)).clone();
            let stale = |old: &mut Server| {
                self.profile(&live.key.profile).is_ok_and(|profile| {
                    profile.server(&live.key.server).reach() != *old
                        || !profile.rules(&live.key.server).enabled
                })
            };
            let restart = live.memory.lock().started_with.take_if(stale).is_some();
            live.with(|session| {
                session.set_terms(now, terms);
                if restart {
                    session.restart(now);
                }
            });
        }
    }
}

impl Gate {
    pub(crate) fn publish(&self, chosen: impl Fn(&Key) -> bool) {
        let mut state = self.state.lock();
        let renamed = state.survey_names();
        state.publish(self.clock.now(), |key| chosen(key) || renamed.contains(&key.profile));
        drop(state);
        self.changed();
    }

    /// Notes that a part is broken, or works again.
    pub(crate) fn set_trouble(&self, part: &'static str, trouble: Option<String>) {
        let mut state = self.state.lock();
        let before = match trouble.clone() {
            Some(trouble) => state.troubles.insert(part, trouble),
            None => state.troubles.remove(part),
        };
        if before != trouble {
            self.changed();
        }
    }
}
