//! Reads each server's profile and record together, and keeps the live sessions' terms current.
//!
//! The owners of profiles, records and secrets report each change here. Sessions are opened and
//! told under one lock, so none can miss a change, and a change holds when its report returns.

mod accepted;
mod copies;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use accepted::{Accepted, WaitingEdit};
use askfirst_api::protocol::Connect;
use askfirst_core::launch::Project;
use askfirst_core::listing::Listing;
use askfirst_core::names::{ProfileName, ServerName, ToolName};
use askfirst_core::neighbours::Neighbours;
use askfirst_core::record::Record;
use askfirst_core::terms::Terms;
use parking_lot::Mutex;

use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::events::Events;
use crate::key::Key;
use crate::sessions::{Live, Sessions};

pub struct TermsInForce {
    clock: Arc<Clock>,
    events: Arc<Events>,
    sessions: Arc<Sessions>,
    reported: Mutex<Reported>,
}

#[derive(Default)]
struct Reported {
    /// Whether every profile counts as strict.
    strict: bool,
    profiles: BTreeMap<ProfileName, Result<Arc<Accepted>>>,
    records: BTreeMap<Key, Result<Arc<Record>>>,
    unread_secrets: BTreeMap<ProfileName, Error>,
    names: BTreeMap<ProfileName, ToolNames>,
}

/// The tools of all the servers in a profile.
#[derive(Default)]
struct ToolNames {
    all: Vec<(ServerName, ToolName)>,
    neighbours: Arc<Neighbours>,
}

impl TermsInForce {
    pub fn new(
        strict: bool,
        clock: Arc<Clock>,
        events: Arc<Events>,
        sessions: Arc<Sessions>,
    ) -> Self {
        let reported = Mutex::new(Reported { strict, ..Reported::default() });
        Self { clock, events, sessions, reported }
    }

    pub fn set_profile(&self, name: &ProfileName, profile: Result<Arc<Accepted>>) {
        let mut reported = self.reported.lock();
        reported.profiles.insert(name.clone(), profile);
        self.tell_sessions(&reported, |key| key.profile == *name);
    }

    /// For a profile that has neither a file nor a session.
    pub fn forget_profile(&self, name: &ProfileName) {
        self.reported.lock().profiles.remove(name);
    }

    pub fn set_record(&self, key: &Key, record: Result<Arc<Record>>) {
        let mut reported = self.reported.lock();
        reported.records.insert(key.clone(), record);
        let renamed = reported.gather_names(&key.profile);
        self.tell_sessions(&reported, |own| own == key || (renamed && own.profile == key.profile));
    }

    /// A profile whose secrets cannot be read cannot mask them, so its sessions get no terms.
    pub fn set_secrets_fault(&self, profile: &ProfileName, fault: Option<Error>) {
        let mut reported = self.reported.lock();
        match fault {
            Some(fault) => reported.unread_secrets.insert(profile.clone(), fault),
            None => reported.unread_secrets.remove(profile),
        };
        self.tell_sessions(&reported, |key| key.profile == *profile);
    }

    pub fn open_session(&self, connect: Connect) -> Arc<Live> {
        let reported = self.reported.lock();
        let terms = reported.for_session(&Key::new(&connect.profile, &connect.server), None);
        self.sessions.open(connect, terms)
    }

    /// From now on the session has the lasting grants of this project alone.
    pub fn set_project(&self, live: &Live, project: Option<Project>) {
        let reported = self.reported.lock();
        if live.replace_project(project.clone()) != project {
            self.tell_sessions(&reported, |key| *key == live.key);
        }
    }

    /// The rules and record of a server, even a disabled one.
    pub fn of(&self, key: &Key) -> Result<Terms> {
        self.reported.lock().terms(key)
    }

    /// The same for a session, which gets none unless all that it needs could be read.
    pub fn for_session(&self, key: &Key) -> Result<Arc<Terms>> {
        self.reported.lock().for_session(key, None)
    }

    /// What the server listed last, and what it lists in each live session.
    pub fn listings(&self, key: &Key) -> Vec<Arc<Listing>> {
        let last = self.reported.lock().record(key).ok().filter(|record| record.has_baseline());
        let mut listings = Vec::from_iter(last.map(|record| Arc::new(record.latest_listing())));
        for listing in self.sessions.of(key).iter().filter_map(|live| live.session().listing()) {
            if !listings.iter().any(|known| known.tools().eq(listing.tools())) {
                listings.push(listing);
            }
        }
        listings
    }

    /// Warns of those of these tools that share a name, or nearly, with another server's.
    pub fn clashes<'a>(&self, key: &Key, tools: impl Iterator<Item = &'a ToolName>) -> Vec<String> {
        let neighbours = self.reported.lock().neighbours(&key.profile);
        let record =
            |server: &ServerName| self.reported.lock().record(&Key::new(&key.profile, server));
        neighbours.clashes(&key.server, tools, |other| {
            let both = record(&key.server).ok().zip(record(other).ok());
            both.is_some_and(|(own, other)| copies::are_copies(&own, &other))
        })
    }

    /// Gives the chosen sessions their terms, and restarts a server whose settings changed.
    fn tell_sessions(&self, reported: &Reported, chosen: impl Fn(&Key) -> bool) {
        let (now, sessions) = (self.clock.now(), self.sessions.matching(chosen));
        let mut made = BTreeMap::new();
        for live in &sessions {
            let Key { profile, server } = &live.key;
            let terms = made.entry((&live.key, live.project()));
            let terms = terms
                .or_insert_with_key(|(key, project)| reported.for_session(key, project.clone()));
            let restart = live.forget_start_if(|started_with| {
                reported.profile(profile).is_ok_and(|profile| {
                    profile.server(server).reach() != *started_with
                        || !profile.rules(server).enabled
                })
            });
            live.with(|session| {
                session.set_terms(now, terms.clone().map_err(|error| error.to_string()));
                if restart {
                    session.restart(now);
                }
            });
        }
        self.events.changed();
    }
}

impl Reported {
    fn profile(&self, name: &ProfileName) -> Result<Arc<Accepted>> {
        self.profiles.get(name).cloned().unwrap_or_else(|| Err(Error::ProfileUnread(name.clone())))
    }

    fn record(&self, key: &Key) -> Result<Arc<Record>> {
        self.records.get(key).cloned().unwrap_or_else(|| Ok(Arc::default()))
    }

    fn neighbours(&self, profile: &ProfileName) -> Arc<Neighbours> {
        self.names.get(profile).map(|names| names.neighbours.clone()).unwrap_or_default()
    }

    fn terms(&self, key: &Key) -> Result<Terms> {
        let mut rules = self.profile(&key.profile)?.rules(&key.server);
        rules.strict |= self.strict;
        let terms = Terms::new(rules, self.record(key)?);
        Ok(terms.among(key.server.clone(), self.neighbours(&key.profile)))
    }

    fn for_session(&self, key: &Key, project: Option<Project>) -> Result<Arc<Terms>> {
        let terms = self.terms(key)?.in_project(project);
        if let Some(fault) = self.unread_secrets.get(&key.profile) {
            return Err(fault.clone());
        }
        if !terms.rules.enabled {
            let Key { profile, server } = key.clone();
            return Err(Error::Disabled { profile, server });
        }
        Ok(Arc::new(terms))
    }

    /// Returns whether some server's tools have other names than before.
    fn gather_names(&mut self, profile: &ProfileName) -> bool {
        let records = self.records.iter().filter(|(key, _)| key.profile == *profile);
        let all = records.flat_map(|(key, record)| {
            let tools = record.iter().flat_map(|record| &record.latest);
            tools.map(|seen| (key.server.clone(), seen.content.name().clone()))
        });
        let all: Vec<_> = all.collect();
        let names = self.names.entry(profile.clone()).or_default();
        let differ = names.all != all;
        if differ {
            *names = ToolNames { neighbours: Arc::new(all.iter().cloned().collect()), all };
        }
        differ
    }
}
