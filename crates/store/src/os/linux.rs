//! Linux: the home's place, and the Secret Service.

use std::sync::Arc;

use keyring_core::{CredentialStore, Error};

/// Under the user's directory. `XDG_DATA_HOME` is ignored, as some hosts withhold it.
pub(crate) const DEFAULT_HOME: &str = ".local/share/askfirst";

pub(crate) fn connect_keyring() -> Result<Arc<CredentialStore>, Error> {
    Ok(zbus_secret_service_keyring_store::Store::new()?)
}

/// Whether the service runs but has no default collection, as on a machine with no desktop.
pub(crate) fn means_no_keyring(error: &Error) -> bool {
    matches!(error, Error::NoStorageAccess(cause)
        if matches!(cause.downcast_ref(), Some(secret_service::Error::NoResult)))
}
