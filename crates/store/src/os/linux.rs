//! Linux: the Secret Service.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use keyring_core::{CredentialStore, Entry, Error};

/// Under the user's directory, and outside every home.
pub(crate) const KEYRING_HOMES: &str = ".local/state/askfirst/keyring-homes";

const PING_LIMIT: Duration = Duration::from_secs(2);

pub(crate) const KEEPS_ONE_ITEM: bool = false;
/// Whether a search has all that it finds unlocked, in one dialog.
pub(crate) const ASKS_FOR_SEVERAL: bool = true;

/// The keyring's own name on the bus, if it answers now. A keyring that restarts gets a new one.
pub(crate) fn keyring_that_answers() -> Option<String> {
    // It may be the bus itself that hangs, and connecting to that has no time limit.
    let (answer, answered) = mpsc::channel();
    thread::Builder::new().spawn(move || answer.send(ping())).ok()?;
    answered.recv_timeout(PING_LIMIT).ok()?
}

fn ping() -> Option<String> {
    let bus = zbus::blocking::connection::Builder::session().ok()?;
    let bus = bus.method_timeout(PING_LIMIT).build().ok()?;
    let (service, peer) = (Some("org.freedesktop.secrets"), Some("org.freedesktop.DBus.Peer"));
    let reply = bus.call_method(service, "/org/freedesktop/secrets", peer, "Ping", &()).ok()?;
    Some(reply.header().sender()?.to_string())
}

pub(crate) fn connect_keyring() -> Result<Arc<CredentialStore>, Error> {
    Ok(zbus_secret_service_keyring_store::Store::new()?)
}

pub(crate) fn entries_of(store: &CredentialStore, service: &str) -> Result<Vec<Entry>, Error> {
    store.search(&[("service", service)].into())
}

/// Whether the service runs but has no default collection, as on a machine with no desktop.
pub(crate) fn means_no_keyring(error: &Error) -> bool {
    matches!(error, Error::NoStorageAccess(cause)
        if matches!(cause.downcast_ref(), Some(secret_service::Error::NoResult)))
}

/// Whether an entry was found, and then not unlocked.
pub(crate) fn means_locked(error: &Error) -> bool {
    matches!(error, Error::NoStorageAccess(_)) && !means_no_keyring(error)
}

/// Time since the system started, with the time that it slept.
pub(crate) fn uptime() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::Boottime).try_into().ok()
}
