//! Single entries of the OS keyring, each read or written within a time limit.

use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use askfirst_core::text;
use keyring_core::{CredentialStore, Entry, Error};
use parking_lot::Mutex;

use super::pieces::{self, Slots};
use crate::{Home, Result, StoreError, os};

const TIME_LIMIT: Duration = Duration::from_secs(5);
/// While an unlock dialog stays open, how long to refuse at once instead of opening another.
const PATIENCE: Duration = Duration::from_secs(30);
/// An entry that every home that uses the keyring has. Some keyrings hide their entries while
/// locked.
const WITNESS: &str = "home";

pub(super) struct Keyring {
    service: String,
    home: String,
    link: Mutex<Link>,
}

#[derive(Default)]
struct Link {
    store: Option<Arc<CredentialStore>>,
    /// An operation that ran out of time, and when. The OS offers no way to cancel it.
    stuck: Option<(JoinHandle<()>, Instant)>,
}

impl Keyring {
    pub(super) fn new(home: &Home) -> Self {
        Self {
            service: format!("askfirst-{}", home.id()),
            home: pieces::whole(&home.path().to_string_lossy()),
            link: Mutex::default(),
        }
    }

    /// True for a locked keyring too.
    pub(super) fn exists(&self) -> bool {
        !matches!(self.claim(), Err(StoreError::KeyringAbsent(_)))
    }

    /// Notes that the home uses the keyring.
    pub(super) fn claim(&self) -> Result<()> {
        self.write(WITNESS, &self.home)
    }

    pub(super) fn is_claimed(&self) -> Result<bool> {
        Ok(self.read_once(WITNESS)?.is_some())
    }

    /// Like [`Self::is_claimed`], but only an entry that is there can be locked, and a keyring that
    /// is absent or broken knows nothing.
    pub(super) fn knows_the_home(&self) -> bool {
        let found = self.run(WITNESS, |entry| match entry.get_secret() {
            Err(error) => Ok(os::means_locked(&error)),
            Ok(_) => Ok(true),
        });
        found.unwrap_or(false)
    }

    /// Every entry of the home's, but for the one that claims it.
    pub(super) fn names(&self) -> Result<Vec<String>> {
        let service = self.service.clone();
        let mut names = Vec::new();
        for entry in self.within_limit(move |store| os::entries_of(store, &service))? {
            let found = self.within_limit(move |_| Ok(entry.get_specifiers()))?;
            let unnamed = || StoreError::KeyringLocked("it did not name an entry".into());
            let (service, name) = found.ok_or_else(unnamed)?;
            if service == self.service && name != WITNESS {
                names.push(name);
            }
        }
        Ok(names)
    }

    /// Removes every entry of the home's.
    pub(super) fn clear(&self) -> Result<()> {
        self.names()?.iter().try_for_each(|name| self.remove(name))?;
        self.remove(WITNESS)
    }

    fn read_once(&self, name: &str) -> Result<Option<String>> {
        self.run(name, |entry| match entry.get_secret() {
            Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
            Err(Error::NoEntry) => Ok(None),
            Err(error) => Err(error),
        })
    }

    fn run<T: Send + 'static>(
        &self,
        name: &str,
        operation: impl Fn(&Entry) -> Result<T, Error> + Send + 'static,
    ) -> Result<T> {
        let (service, name) = (self.service.clone(), name.to_owned());
        self.within_limit(move |store| operation(&store.build(&service, &name, None)?))
    }

    fn within_limit<T: Send + 'static>(
        &self,
        attempt: impl Fn(&CredentialStore) -> Result<T, Error> + Send + 'static,
    ) -> Result<T> {
        let no_answer = || StoreError::KeyringLocked(format!("waited {TIME_LIMIT:?}"));
        let mut link = self.link.lock();
        if let Some((thread, since)) = &link.stuck
            && !thread.is_finished()
            && since.elapsed() < PATIENCE
        {
            return Err(no_answer());
        }
        let cached = link.store.take();
        let (sender, receiver) = mpsc::channel();
        let work = move || {
            let _ = sender.send(with_store(cached, attempt));
        };
        let thread = thread::Builder::new()
            .name("keyring".into())
            .spawn(work)
            .map_err(|error| StoreError::Keyring(error.to_string()))?;
        let Ok(result) = receiver.recv_timeout(TIME_LIMIT) else {
            link.stuck = Some((thread, Instant::now()));
            return Err(no_answer());
        };
        let (store, value) = result?;
        *link = Link { store: Some(store), stuck: None };
        Ok(value)
    }
}

/// A connection dies with a keyring that restarts, so a failure on an old one gets a new one.
fn with_store<T>(
    cached: Option<Arc<CredentialStore>>,
    attempt: impl Fn(&CredentialStore) -> Result<T, Error>,
) -> Result<(Arc<CredentialStore>, T)> {
    if let Some(store) = cached {
        match attempt(&*store) {
            Ok(value) => return Ok((store, value)),
            Err(error @ Error::NoStorageAccess(_)) => return Err(explain(&error)),
            Err(_) => {}
        }
    }
    let store = os::connect_keyring().map_err(|error| StoreError::KeyringAbsent(cause(&error)))?;
    let value = attempt(&*store).map_err(|error| explain(&error))?;
    Ok((store, value))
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

impl Slots for Keyring {
    fn read(&self, name: &str) -> Result<Option<String>> {
        if let Some(value) = self.read_once(name)? {
            return Ok(Some(value));
        }
        if self.is_claimed()? {
            return Ok(None);
        }
        // Locked or emptied. Only one that is unlocked takes a write.
        self.claim()?;
        self.read_once(name)
    }

    fn write(&self, name: &str, value: &str) -> Result<()> {
        // As bytes: Windows stores a password as UTF-16, which halves the room.
        let value = value.to_owned();
        self.run(name, move |entry| entry.set_secret(value.as_bytes()))
    }

    fn remove(&self, name: &str) -> Result<()> {
        self.run(name, |entry| match entry.delete_credential() {
            Err(Error::NoEntry) => Ok(()),
            result => result,
        })
    }
}

/// The keyring while entries are brought into it. Reading from it does not claim it.
pub(super) struct Unclaimed<'a>(pub &'a Keyring);

impl Slots for Unclaimed<'_> {
    fn read(&self, name: &str) -> Result<Option<String>> {
        self.0.read_once(name)
    }

    fn write(&self, name: &str, value: &str) -> Result<()> {
        self.0.write(name, value)
    }

    fn remove(&self, name: &str) -> Result<()> {
        self.0.remove(name)
    }
}
