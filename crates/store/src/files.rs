//! Reads and writes whole files: atomically, within a limit, and as people really save them.

use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Result, StoreError, os};

/// Replaces a file with an owner-only one. A crash leaves the old content or the new.
pub fn write_private(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    replace(path, bytes.as_ref(), None).map_err(|error| StoreError::unwritable(path, &error))
}

pub(crate) fn replace(path: &Path, bytes: &[u8], mode: Option<Permissions>) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let directory = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    os::create_private_dir(directory)?;
    let mut file = tempfile::NamedTempFile::new_in(directory)?;
    file.write_all(bytes)?;
    if let Some(mode) = mode {
        file.as_file().set_permissions(mode)?;
    }
    file.as_file().sync_all()?;
    file.persist(&path)?;
    os::sync_dir(directory)
}

/// Reads UTF-8 or UTF-16 of at most `most_mib` MiB, and returns it without a BOM or CRLF.
pub fn read_text(path: &Path, most_mib: u64) -> Result<String> {
    let file = File::open(path).map_err(|error| StoreError::unreadable(path, &error))?;
    let bytes = read_at_most(file, most_mib).map_err(|e| StoreError::unreadable(path, &e))?;
    let bytes = bytes.ok_or_else(|| {
        StoreError::file(path, format!("is larger than {most_mib} MiB. Is it the right file?"))
    })?;
    let text = decode(&bytes).map_err(|line| {
        StoreError::file(path, format!("is not UTF-8 text, on line {line}. Save it as UTF-8."))
    })?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn read_at_most(file: File, most_mib: u64) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    file.take((most_mib << 20) + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= most_mib << 20).then_some(bytes))
}

/// The text without its BOM, or the line of the first byte that is not text.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, usize> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let mut text = String::new();
        let (pairs, odd) = bytes.as_chunks();
        for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
            text.push(c.map_err(|_| line_at(text.as_bytes(), text.len()))?);
        }
        if odd.is_empty() { Ok(text) } else { Err(line_at(text.as_bytes(), text.len())) }
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes)?,
        _ => str::from_utf8(bytes).map_err(|error| line_at(bytes, error.valid_up_to()))?.to_owned(),
    };
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

pub(crate) fn line_at(text: &[u8], offset: usize) -> usize {
    text.iter().take(offset).filter(|byte| **byte == b'\n').count() + 1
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
    let file = os::open_private(path)?;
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
