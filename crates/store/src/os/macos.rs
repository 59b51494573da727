//! macOS: the home's place, and the login keychain.

use std::sync::Arc;

use keyring_core::{CredentialStore, Error};

/// Under the user's directory.
pub(crate) const DEFAULT_HOME: &str = "Library/Application Support/Askfirst";

pub(crate) fn connect_keyring() -> Result<Arc<CredentialStore>, Error> {
    Ok(apple_native_keyring_store::keychain::Store::new()?)
}

/// Every account has a keychain, so a failure means that it is locked.
pub(crate) fn means_no_keyring(_: &Error) -> bool {
    false
}
