//! One connected host: its state machine, and what the gate remembers beside it.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use askfirst_api::protocol::Connect;
use askfirst_core::digest::Digest;
use askfirst_core::launch::Project;
use askfirst_core::profile::Server;
use askfirst_core::session::{LinkState, Moment, Session};
use askfirst_core::text;
use askfirst_inspect::secrets::{Mask, Secret};
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::Notify;
use tokio::sync::futures::Notified;

use crate::guarded_paths::Surroundings;
use crate::key::Key;

pub struct Live {
    pub key: Key,
    pub connect: Connect,

    session: Mutex<Session>,
    health: Arc<Mutex<Health>>,
    wake: Notify,
    memory: Mutex<Memory>,
}

/// A server's counters since the gate started, over all its sessions.
#[derive(Default)]
pub struct Health {
    pub calls: u32,
    pub refusals: u32,
    pub finished: u32,
    pub busy: Duration,
    pub last_error: Option<String>,
    /// The server's latest lines of log, masked.
    pub log: VecDeque<String>,
}

/// Which host a session serves, and which version its server claims.
#[derive(Clone, PartialEq)]
pub struct Visit {
    pub host: String,
    pub version: Option<String>,
}

#[derive(Default)]
struct Memory {
    /// The settings that its server was last started with.
    started_with: Option<Server>,
    /// That of its launch line.
    project: Option<Project>,
    /// What the record was last told.
    visit: Option<Visit>,
    /// The person's answer to a launch line, for this session only.
    launch_answer: Option<(Digest, bool)>,
    /// The weak secrets that its server has been given. They are masked for no other.
    weak: BTreeSet<Secret>,
    mask: Arc<Mask>,
    surroundings: Arc<Surroundings>,
}

impl Live {
    pub(super) fn new(
        key: Key,
        connect: Connect,

        session: Session,
        health: Arc<Mutex<Health>>,
    ) -> Self {
        let (session, wake, memory) = (Mutex::new(session), Notify::new(), Mutex::default());
        Self { key, connect, session, health, wake, memory }
    }

    /// For reading, and for the session's own task. Any other change goes through [`Self::with`].
    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock()
    }

    /// Changes the session, and wakes its task to carry out what follows.
    pub fn with<T>(&self, change: impl FnOnce(&mut Session) -> T) -> T {
        let result = change(&mut self.session.lock());
        self.wake.notify_one();
        result
    }

    pub fn woken(&self) -> Notified<'_> {
        self.wake.notified()
    }

    pub fn health(&self) -> MutexGuard<'_, Health> {
        self.health.lock()
    }

    /// Whether a check runs its server without its credentials.
    pub fn lacks_credentials(&self) -> bool {
        self.connect.origin.lacks_credentials()
    }

    pub fn mask(&self) -> Arc<Mask> {
        self.memory.lock().mask.clone()
    }

    /// Takes the profile's mask, and adds its own server's weak secrets: `weak`, and earlier ones.
    pub fn set_mask(&self, shared: &Mask, weak: Vec<Secret>) {
        let mut memory = self.memory.lock();
        memory.weak.extend(weak);
        let mask = Arc::new(shared.with_weak(memory.weak.iter().cloned().collect()));
        memory.mask = mask.clone();
        drop(memory);
        self.session.lock().set_mask(mask);
    }

    pub fn surroundings(&self) -> Arc<Surroundings> {
        self.memory.lock().surroundings.clone()
    }

    pub fn set_surroundings(&self, surroundings: Surroundings) {
        self.memory.lock().surroundings = Arc::new(surroundings);
    }

    pub fn project(&self) -> Option<Project> {
        self.memory.lock().project.clone()
    }

    pub fn replace_project(&self, project: Option<Project>) -> Option<Project> {
        std::mem::replace(&mut self.memory.lock().project, project)
    }

    pub fn note_start(&self, settings: Server) {
        self.memory.lock().started_with = Some(settings);
    }

    /// True once for each start whose settings are outdated. The caller restarts the server.
    pub fn forget_start_if(&self, is_outdated: impl FnOnce(&Server) -> bool) -> bool {
        self.memory.lock().started_with.take_if(|settings| is_outdated(settings)).is_some()
    }

    pub fn launch_answer(&self, launch: Digest) -> Option<bool> {
        let answer = self.memory.lock().launch_answer;
        answer.filter(|(asked, _)| *asked == launch).map(|(_, approved)| approved)
    }

    pub fn note_launch_answer(&self, launch: Digest, approved: bool) {
        self.memory.lock().launch_answer = Some((launch, approved));
    }

    /// Begins a new session. A server that was started for the old one alone stops, and asks again.
    pub fn renew(&self, now: Moment) {
        let answer = self.memory.lock().launch_answer.take();
        self.with(|session| {
            session.renew(now);
            if answer.is_some_and(|(_, approved)| approved) {
                session.restart(now);
            }
        });
    }

    /// `None` until both sides have introduced themselves.
    pub fn visit(&self) -> Option<Visit> {
        let mask = self.mask();
        let session = self.session();
        let version = session.server_version().map(|version| text::line(&mask.text(version), 60));
        let has_met = session.link_state() == LinkState::Up
            && (version.is_some() || session.listing().is_some());
        (has_met && !self.lacks_credentials())
            .then(|| Visit { host: session.host().name.clone(), version })
    }

    /// The same, but `None` if this has returned it before.
    pub fn new_visit(&self) -> Option<Visit> {
        let visit = self.visit()?;
        let before = self.memory.lock().visit.replace(visit.clone());
        (before.as_ref() != Some(&visit)).then_some(visit)
    }
}
