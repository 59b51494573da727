//! Windows: the home's place, file identity, and the Credential Manager.
//!
//! Files take the access list of their directory, which under the user's profile admits only
//! the user, administrators and the system.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::os::windows::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use keyring_core::{CredentialStore, Error};

/// Under the user's directory. `LOCALAPPDATA` is ignored, as some hosts withhold it.
pub(crate) const DEFAULT_HOME: &str = r"AppData\Local\Askfirst";

pub(crate) fn connect_keyring() -> Result<Arc<CredentialStore>, Error> {
    Ok(windows_native_keyring_store::Store::new()?)
}

/// The Credential Manager has no lock: it denies access only to a logon that has no credentials.
pub(crate) fn means_no_keyring(error: &Error) -> bool {
    matches!(error, Error::NoStorageAccess(_))
}

pub(crate) fn create_private_dir(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub(crate) fn open_private(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).create(true).truncate(false).open(path)
}

/// Without the `\\?\` before a drive letter, which hosts' configs and people do not expect.
pub(crate) fn canonical(path: &Path) -> io::Result<PathBuf> {
    let path = path.canonicalize()?;
    let plain = path.to_str().and_then(|text| text.strip_prefix(r"\\?\"));
    Ok(plain.filter(|text| text.get(1..2) == Some(":")).map_or_else(|| path.clone(), Into::into))
}

/// A directory cannot be flushed here; NTFS journals the rename.
pub(crate) fn sync_dir(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Differs once another file has taken this one's name.
pub(crate) fn identity(metadata: &Metadata) -> u64 {
    metadata.creation_time()
}

pub(crate) fn changed(metadata: &Metadata) -> (i64, i64) {
    (metadata.last_write_time().cast_signed(), 0)
}
