//! One home's items in the OS keyring, each read or written within a time limit.

use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use askfirst_core::text;
use keyring_core::{CredentialStore, Entry, Error};
use parking_lot::Mutex;

use super::pieces::Slots;
use crate::{Home, Result, StoreError, os};

const TIME_LIMIT: Duration = Duration::from_secs(5);
/// The limit if the keyring has a dialog open. A call that waits for it must not outlast its host.
const DIALOG_LIMIT: Duration = Duration::from_secs(20);
/// How long a keyring that has stopped answering is left alone.
const REST: Duration = Duration::from_secs(30);

pub(super) struct Items {
    service: String,
    /// Held for the length of an operation, so that they run in order.
    turn: Mutex<()>,
    /// KeePassXC remembers the person's consent for one connection, so it outlives a slow answer.
    connection: Arc<Mutex<Connection>>,
    overdue: Mutex<Option<Overdue>>,
}

#[derive(Clone, Default)]
struct Connection {
    store: Option<Arc<CredentialStore>>,
    has_asked_for_all: bool,
}

/// An operation that ran out of time. The OS offers no way to cancel it.
struct Overdue {
    thread: JoinHandle<()>,
    since: Instant,
    /// The keyring that had it, if that still answered others and so was waiting for the person.
    asker: Option<String>,
}

impl Overdue {
    fn is_asking(&self) -> bool {
        !self.thread.is_finished()
            && self.asker.is_some()
            && os::keyring_that_answers() == self.asker
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Consent {
    /// A keyring that asks about each item is first asked for all, which it does in one dialog.
    ForAll,
    AsNeeded,
}

impl Items {
    pub(super) fn new(home: &Home) -> Self {
        let service = format!("askfirst-{}", home.id());
        Self {
            service,
            turn: Mutex::default(),
            connection: Arc::default(),
            overdue: Mutex::default(),
        }
    }

    /// Whether the last operation ran out of time. It does not wait.
    pub(super) fn is_overdue(&self) -> bool {
        self.overdue.try_lock().is_none_or(|last| last.is_some())
    }

    /// Whether a dialog of the keyring's is still open, after an operation gave up waiting for it.
    pub(super) fn is_asking(&self) -> bool {
        self.overdue.lock().as_ref().is_some_and(Overdue::is_asking)
    }

    /// Only an item that is there can be locked, and a keyring that is absent or broken has none.
    pub(super) fn has(&self, name: &str) -> bool {
        let found = self.run(name, Consent::AsNeeded, |entry| match entry.get_secret() {
            Err(error) => Ok(os::means_locked(&error)),
            Ok(_) => Ok(true),
        });
        found.unwrap_or(false)
    }

    pub(super) fn names(&self) -> Result<Vec<String>> {
        let service = self.service.clone();
        let list = move |store: &CredentialStore| os::entries_of(store, &service);
        let mut names = Vec::new();
        for entry in self.within_limit(Consent::AsNeeded, list)? {
            let found =
                self.within_limit(Consent::AsNeeded, move |_| Ok(entry.get_specifiers()))?;
            let unnamed = || StoreError::KeyringLocked("it did not name an entry".into());
            let (service, name) = found.ok_or_else(unnamed)?;
            if service == self.service {
                names.push(name);
            }
        }
        Ok(names)
    }

    fn run<T: Send + 'static>(
        &self,
        name: &str,
        consent: Consent,
        operation: impl Fn(&Entry) -> Result<T, Error> + Send + 'static,
    ) -> Result<T> {
        let (service, name) = (self.service.clone(), name.to_owned());
        self.within_limit(consent, move |store| operation(&store.build(&service, &name, None)?))
    }

    fn within_limit<T: Send + 'static>(
        &self,
        consent: Consent,
        attempt: impl Fn(&CredentialStore) -> Result<T, Error> + Send + 'static,
    ) -> Result<T> {
        let no_answer = || StoreError::KeyringLocked(format!("waited {TIME_LIMIT:?}"));
        let _turn = self.turn.lock();
        match &*self.overdue.lock() {
            // Another operation would open another dialog.
            Some(last) if last.is_asking() => return Err(StoreError::KeyringAsking),
            Some(last) if !last.thread.is_finished() && last.since.elapsed() < REST => {
                return Err(no_answer());
            }
            Some(_) | None => {}
        }
        let (kept, service) = (self.connection.clone(), self.service.clone());
        let (sender, receiver) = mpsc::channel();
        let work = move || {
            let mut connection = std::mem::take(&mut *kept.lock());
            let result =
                connection.attempt((consent == Consent::ForAll).then_some(&service), attempt);
            *kept.lock() = connection;
            let _ = sender.send(result);
        };
        let thread = thread::Builder::new()
            .name("keyring".into())
            .spawn(work)
            .map_err(|error| StoreError::Keyring(error.to_string()))?;
        let mut asker = None;
        let result = receiver.recv_timeout(TIME_LIMIT).or_else(|_| {
            asker = os::keyring_that_answers();
            receiver.recv_timeout(if asker.is_some() {
                DIALOG_LIMIT - TIME_LIMIT
            } else {
                Duration::ZERO
            })
        });
        let failure = if asker.is_some() { StoreError::KeyringAsking } else { no_answer() };
        *self.overdue.lock() =
            result.is_err().then(|| Overdue { thread, since: Instant::now(), asker });
        result.unwrap_or(Err(failure))
    }
}

impl Connection {
    /// A connection dies with a keyring that restarts, so a failure on an old one gets a new one.
    fn attempt<T>(
        &mut self,
        all_of: Option<&String>,
        attempt: impl Fn(&CredentialStore) -> Result<T, Error>,
    ) -> Result<T> {
        let on = |store: &CredentialStore, has_asked: &mut bool| {
            if let Some(service) = all_of.filter(|_| os::ASKS_FOR_SEVERAL && !*has_asked) {
                os::entries_of(store, service)?;
                *has_asked = true;
            }
            attempt(store)
        };
        if let Some(store) = &self.store {
            match on(&**store, &mut self.has_asked_for_all) {
                Ok(value) => return Ok(value),
                Err(error @ Error::NoStorageAccess(_)) => return Err(explain(&error)),
                Err(_) => *self = Self::default(),
            }
        }
        let store =
            os::connect_keyring().map_err(|error| StoreError::KeyringAbsent(cause(&error)))?;
        on(&**self.store.insert(store), &mut self.has_asked_for_all)
            .map_err(|error| explain(&error))
    }
}

fn explain(error: &Error) -> StoreError {
    if os::means_no_keyring(error) {
        StoreError::KeyringAbsent("it has no default collection".into())
    } else if matches!(error, Error::NoStorageAccess(_) | Error::PlatformFailure(_)) {
        StoreError::KeyringLocked(cause(error))
    } else {
        StoreError::Keyring(cause(error))
    }
}

fn cause(error: &Error) -> String {
    text::line(&error.to_string(), 200)
}

impl Slots for Items {
    fn read(&self, name: &str) -> Result<Option<String>> {
        self.run(name, Consent::ForAll, |entry| match entry.get_secret() {
            Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
            Err(Error::NoEntry) => Ok(None),
            Err(error) => Err(error),
        })
    }

    fn write(&self, name: &str, value: &str) -> Result<()> {
        // As bytes: Windows stores a password as UTF-16, which halves the room.
        let value = value.to_owned();
        self.run(name, Consent::ForAll, move |entry| entry.set_secret(value.as_bytes()))
    }

    fn remove(&self, name: &str) -> Result<()> {
        self.run(name, Consent::ForAll, |entry| match entry.delete_credential() {
            Err(Error::NoEntry) => Ok(()),
            result => result,
        })
    }
}
