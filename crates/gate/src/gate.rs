//! Joins the owners of the gate's state. It holds none itself, and decides nothing.
//!
//! Locks are taken in this order, and only the first is held while a store is read or written:
//!
//! 1. the store queue;
//! 2. the lock of one of `profiles`, `secrets`, `records`, `accounts` and `sign_ins`;
//! 3. `inbox` or `terms`;
//! 4. `sessions`;
//! 5. one session;
//! 6. `settings`, `events` or `clock`, under which nothing else is locked.

use std::sync::Arc;

use askfirst_store::{Audit, Home, HomeState, Vault};

use crate::accounts::{self, Accounts, SignIns};
use crate::additions::Additions;
use crate::audit::AuditLog;
use crate::clock::Clock;
use crate::desktop::Desktop;
use crate::events::Events;
use crate::inbox::Inbox;
use crate::last_revocation::LastRevocation;
use crate::profiles::{self, Profiles};
use crate::records::{self, Records};
use crate::run_as::RunAs;
use crate::secrets::{self, Secrets};
use crate::sessions::Sessions;
use crate::settings::Settings;
use crate::stores::{StoreQueue, Stores};
use crate::tasks::Tasks;
use crate::terms::TermsInForce;

#[derive(Clone)]
pub struct Gate {
    pub home: Home,
    pub run_as: RunAs,
    pub accounts: Arc<Accounts>,
    pub additions: Arc<Additions>,
    pub audit: Arc<AuditLog>,
    pub clock: Arc<Clock>,
    pub desktop: Arc<Desktop>,
    pub events: Arc<Events>,
    pub inbox: Arc<Inbox>,
    pub last_revocation: Arc<LastRevocation>,
    pub profiles: Arc<Profiles>,
    pub records: Arc<Records>,
    pub secrets: Arc<Secrets>,
    pub sessions: Arc<Sessions>,
    pub settings: Arc<Settings>,
    pub sign_ins: Arc<SignIns>,
    pub tasks: Arc<Tasks>,
    pub terms: Arc<TermsInForce>,
    /// Only to ask whether it is waiting for the person. Its entries are for the queue's jobs.
    pub vault: Vault,
    queue: StoreQueue,
}

impl Gate {
    /// Each owner is given only owners that were made before it.
    pub fn new(home: Home, run_as: RunAs, state: HomeState) -> Self {
        let vault = Vault::new(&home);
        let queue = StoreQueue::new(&home, vault.clone());
        let clock = Arc::new(Clock::default());
        let events = Arc::new(Events::default());
        let tasks = Arc::new(Tasks::default());
        let audit = Arc::new(AuditLog::new(Audit::new(&home, vault.clone()), events.clone()));
        let sessions = Arc::new(Sessions::new(state.paused, clock.clone(), events.clone()));
        let terms =
            TermsInForce::new(state.strict, clock.clone(), events.clone(), sessions.clone());
        let terms = Arc::new(terms);
        let inbox = Arc::new(Inbox::new(clock.clone(), events.clone(), sessions.clone()));
        let settings = Arc::new(Settings::new(state));
        let profiles = Arc::new(Profiles::new(profiles::Uses {
            run_as,
            audit: audit.clone(),
            events: events.clone(),
            inbox: inbox.clone(),
            sessions: sessions.clone(),
            settings: settings.clone(),
            terms: terms.clone(),
        }));
        let secrets = Arc::new(Secrets::new(secrets::Uses {
            audit: audit.clone(),
            events: events.clone(),
            profiles: profiles.clone(),
            sessions: sessions.clone(),
            terms: terms.clone(),
        }));
        let records = Arc::new(Records::new(records::Uses {
            audit: audit.clone(),
            clock: clock.clone(),
            events: events.clone(),
            inbox: inbox.clone(),
            profiles: profiles.clone(),
            secrets: secrets.clone(),
            terms: terms.clone(),
        }));
        let sign_ins =
            Arc::new(SignIns::new(audit.clone(), events.clone(), inbox.clone(), tasks.clone()));
        let accounts = Arc::new(Accounts::new(accounts::Uses {
            run_as,
            audit: audit.clone(),
            events: events.clone(),
            profiles: profiles.clone(),
            queue: queue.clone(),
            secrets: secrets.clone(),
            sign_ins: sign_ins.clone(),
        }));
        Self {
            home,
            run_as,
            accounts,
            additions: Arc::default(),
            audit,
            clock,
            desktop: Arc::default(),
            events,
            inbox,
            last_revocation: Arc::default(),
            profiles,
            records,
            secrets,
            sessions,
            settings,
            sign_ins,
            tasks,
            terms,
            vault,
            queue,
        }
    }

    /// Runs a job on the stores: on a blocking thread, one job at a time, and always to its end.
    pub async fn with_stores<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Self, &Stores) -> T + Send + 'static,
    ) -> T {
        let gate = self.clone();
        self.queue.run(move |stores| job(&gate, stores)).await
    }
}

/// A gate with no socket, in a home of its own that uses no keyring.
#[cfg(test)]
pub fn temporary(run_as: RunAs) -> (tempfile::TempDir, Gate) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::locate(Some(folder.path().to_owned())).unwrap();
    Vault::preferring_file(&home).unwrap();
    (folder, Gate::new(home, run_as, HomeState::default()))
}
