//! The gate as a handle on what all its parts share.
//!
//! Locks are taken in the order `desk`, `state`, then one session. Only `desk` is held across I/O.

use std::ops::Deref;
use std::sync::Arc;

use askfirst_store::{Audit, Home, HomeState, Records, Vault};
use parking_lot::{Mutex, ReentrantMutex};
use tokio::sync::{Notify, Semaphore, broadcast, watch};

use crate::accounts::Accounts;
use crate::clock::Clock;
use crate::service::{MAX_SESSIONS, Tenure};
use crate::state::State;
use askfirst_api::Notice;

/// Which program the gate is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Face {
    Tray {
        by_shim: bool,
    },
    Serve {
        strict: bool,
        by_shim: bool,
    },
    /// Inside a command, for one request, because no gate runs.
    Command,
}

impl Face {
    pub(crate) fn is_tray(self) -> bool {
        matches!(self, Self::Tray { .. })
    }
}

/// Why the gate is stopping.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    /// Shims start no other.
    Quit,
    Other,
}

#[derive(Clone)]
pub struct Gate(Arc<Shared>);

pub struct Shared {
    pub(crate) home: Home,
    pub(crate) face: Face,
    pub(crate) vault: Vault,
    pub(crate) records: Records,
    pub(crate) audit: Audit,
    pub(crate) clock: Clock,
    /// Held, on a blocking thread, by whatever reads or changes the stores.
    pub(crate) desk: ReentrantMutex<()>,
    pub(crate) state: Mutex<State>,
    pub(crate) accounts: Mutex<Accounts>,
    pub(crate) tenure: Mutex<Tenure>,
    /// Each session of a shim holds one.
    pub(crate) seats: Semaphore,
    pub(crate) audited: Notify,
    pub(crate) stop: watch::Sender<Option<Stop>>,
    /// Each task that must finish before the process exits holds a receiver.
    pub(crate) tasks: watch::Sender<()>,
    changes: watch::Sender<()>,
    notices: broadcast::Sender<Notice>,
}

impl Deref for Gate {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Gate {
    pub(crate) fn new(home: Home, face: Face, home_state: HomeState, tenure: Tenure) -> Self {
        let vault = Vault::new(&home);
        Self(Arc::new(Shared {
            records: Records::new(&home, vault.clone()),
            audit: Audit::new(&home, vault.clone()),
            vault,
            home,
            face,
            clock: Clock::default(),
            desk: ReentrantMutex::new(()),
            state: Mutex::new(State { home: home_state, ..State::default() }),
            accounts: Mutex::default(),
            tenure: Mutex::new(tenure),
            seats: Semaphore::new(MAX_SESSIONS),
            audited: Notify::new(),
            stop: watch::Sender::new(None),
            tasks: watch::Sender::new(()),
            changes: watch::Sender::new(()),
            notices: broadcast::Sender::new(64),
        }))
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    /// Fires when the overview has changed, other than in its counters.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub fn notices(&self) -> broadcast::Receiver<Notice> {
        self.notices.subscribe()
    }

    pub(crate) fn changed(&self) {
        self.changes.send_replace(());
    }

    pub(crate) fn notify(&self, notice: Notice) {
        let _ = self.notices.send(notice);
    }

    /// Runs work that touches the stores. It runs to its end even if the caller stops waiting, so
    /// memory and the stores never part ways.
    pub(crate) async fn at_desk<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> T {
        let gate = self.clone();
        let task = tokio::task::spawn_blocking(move || {
            let _desk = gate.desk.lock();
            work(&gate)
        });
        match task.await.map_err(tokio::task::JoinError::try_into_panic) {
            Ok(result) => result,
            Err(Ok(panic)) => std::panic::resume_unwind(panic),
            // The runtime is shutting down.
            Err(Err(_)) => std::future::pending().await,
        }
    }

    /// Starts a task that the gate waits for before it stops.
    pub(crate) fn spawn(
        &self,
        task: impl Future<Output = ()> + Send + 'static,
    ) -> tokio::task::JoinHandle<()> {
        let running = self.tasks.subscribe();
        tokio::spawn(async move {
            task.await;
            drop(running);
        })
    }
}

/// Random enough that an id from an earlier gate names nothing in this one.
pub(crate) fn nonce() -> String {
    std::iter::repeat_with(|| fastrand::digit(16)).take(8).collect()
}

/// A gate with no socket, in a home of its own that uses no keyring.
#[cfg(test)]
pub(crate) async fn temporary() -> (tempfile::TempDir, Gate) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::locate(Some(folder.path().to_owned())).unwrap();
    Vault::preferring_file(&home).unwrap();
    (folder, Gate::open(home, Face::Command).await.unwrap())
}
