//! Windows: file identity and the Credential Manager.

use std::fs::Metadata;
use std::os::windows::fs::MetadataExt;
use std::sync::Arc;

use keyring_core::{CredentialStore, Entry, Error};

/// Under the user's directory, and outside every home.
pub(crate) const KEYRING_HOMES: &str = r"AppData\Local\Askfirst keyring homes";

pub(crate) const KEEPS_ONE_ITEM: bool = false;
pub(crate) const ASKS_FOR_SEVERAL: bool = false;

/// The Credential Manager has no dialog to wait for.
pub(crate) fn keyring_that_answers() -> Option<String> {
    None
}

pub(crate) fn connect_keyring() -> Result<Arc<CredentialStore>, Error> {
    Ok(windows_native_keyring_store::Store::new()?)
}

pub(crate) fn entries_of(store: &CredentialStore, service: &str) -> Result<Vec<Entry>, Error> {
    store.search(&[("pattern", service)].into())
}

/// The Credential Manager has no lock: it denies access only to a logon that has no credentials.
pub(crate) fn means_no_keyring(error: &Error) -> bool {
    matches!(error, Error::NoStorageAccess(_))
}

pub(crate) fn means_locked(_: &Error) -> bool {
    false
}

/// Differs once another file has taken this one's name.
pub(crate) fn identity(metadata: &Metadata) -> u64 {
    metadata.creation_time()
}

pub(crate) fn changed(metadata: &Metadata) -> (i64, i64) {
    (metadata.last_write_time().cast_signed(), 0)
}

/// Not needed: here an `Instant` counts the time that the system slept.
pub(crate) fn uptime() -> Option<std::time::Duration> {
    None
}
