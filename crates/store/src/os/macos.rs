//! macOS: the login keychain.

use std::sync::Arc;

use keyring_core::{CredentialStore, Entry, Error};

/// Under the user's directory, and outside every home.
pub(crate) const KEYRING_HOMES: &str = "Library/Application Support/Askfirst keyring homes";

pub(crate) const KEEPS_ONE_ITEM: bool = true;
pub(crate) const ASKS_FOR_SEVERAL: bool = false;

/// The keychain is part of the system, so only its dialog makes it slow.
pub(crate) fn keyring_that_answers() -> Option<String> {
    Some(String::new())
}

pub(crate) fn connect_keyring() -> Result<Arc<CredentialStore>, Error> {
    Ok(apple_native_keyring_store::keychain::Store::new()?)
}

pub(crate) fn entries_of(store: &CredentialStore, service: &str) -> Result<Vec<Entry>, Error> {
    store.search(&[("service", service)].into())
}

/// Every account has a keychain, so a failure means that it is locked.
pub(crate) fn means_no_keyring(_: &Error) -> bool {
    false
}

/// Whether an entry was found, and then not unlocked. The keychain does not tell that from a
/// keychain that cannot be opened.
pub(crate) fn means_locked(_: &Error) -> bool {
    false
}

/// Time since the system started, with the time that it slept.
pub(crate) fn uptime() -> Option<std::time::Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::Monotonic).try_into().ok()
}
