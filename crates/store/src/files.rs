//! The files in the home: whole, versioned, locked, and stamped to notice an edit.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Result, StoreError, os};

/// Replaces a file with an owner-only one. A crash leaves the old content or the new.
pub fn write_private(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    askfirst_disk::write_private(path, bytes.as_ref())
        .map_err(|error| StoreError::unwritable(path, &error))
}

/// Reads UTF-8 or UTF-16 of at most `most_mib` MiB, and returns it without a BOM or CRLF.
pub fn read_text(path: &Path, most_mib: u64) -> Result<String> {
    let (text, _) = askfirst_disk::read(path, most_mib)
        .map_err(|unreadable| StoreError::file(path, unreadable.problem()))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// The format version of each small JSON document that Askfirst writes for itself.
const VERSION: u64 = 1;

pub(crate) fn to_versioned(value: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        version: u64,
        #[serde(flatten)]
        value: &'a T,
    }
    // Structs of strings and numbers always serialise; "" would read back as damaged.
    serde_json::to_string(&Versioned { version: VERSION, value }).unwrap_or_default()
}

/// `None` for a damaged document. serde's message is dropped, as it may quote a secret.
pub(crate) fn from_versioned<T: DeserializeOwned>(what: &str, text: &str) -> Result<Option<T>> {
    let value: Value = serde_json::from_str(text).unwrap_or_default();
    match value["version"].as_u64() {
        Some(VERSION) => Ok(serde_json::from_value(value).ok()),
        Some(found) if found > VERSION => Err(StoreError::Newer { what: what.to_owned(), found }),
        _ => Ok(None),
    }
}

/// `None` for a file that does not exist.
pub(crate) fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    if is_missing(path) {
        return Ok(None);
    }
    from_versioned(&path.display().to_string(), &read_text(path, 256)?)?
        .map(Some)
        .ok_or_else(|| StoreError::file(path, "is damaged. Restore it, or move it away."))
}

/// A link whose target is gone is not missing: it must fail to read, not read as empty.
pub(crate) fn is_missing(path: &Path) -> bool {
    path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}

/// Keeps other threads and processes out until the returned file is dropped.
pub(crate) fn lock(path: &Path) -> io::Result<File> {
    let deadline = Instant::now() + Duration::from_secs(8);
    let file = askfirst_disk::open_private(path)?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if Instant::now() > deadline => {
                return Err(io::Error::other("another Askfirst process is holding it"));
            }
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(1)),
        }
    }
}

/// Changes whenever its file is written, replaced or removed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stamp(Option<Facts>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Facts {
    identity: u64,
    size: u64,
    modified: Option<SystemTime>,
    changed: (i64, i64),
}

impl Stamp {
    pub(crate) fn of(path: &Path) -> Self {
        Self(fs::metadata(path).ok().map(|metadata| Facts {
            identity: os::identity(&metadata),
            size: metadata.len(),
            modified: metadata.modified().ok(),
            changed: os::changed(&metadata),
        }))
    }
}
