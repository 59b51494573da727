//! Reads and replaces a host's file, keeping its encoding, permissions, owner and links.

use std::path::Path;
use std::{fs, io};

use askfirst_disk::{Encoding, Replacement};

use crate::{HostsError, Result};

/// Claude Code keeps its history in its config, which makes that one large.
pub(crate) const MOST_MIB: u64 = 64;

const CHANGED: &str = "was changed by another program in the meantime. Try again.";

pub(crate) fn read(path: &Path) -> Result<(String, Encoding)> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(HostsError::new(path, "is not a file."));
    }
    read_once(path)
}

/// Reads a pipe too, for text that is never written back.
pub(crate) fn read_once(path: &Path) -> Result<(String, Encoding)> {
    let read = askfirst_disk::read(path, MOST_MIB);
    read.map_err(|unreadable| HostsError::new(path, unreadable.problem()))
}

/// Fails if the file no longer holds `old`. A crash leaves the old content or the new.
pub(crate) fn replace(path: &Path, old: &[u8], new: &[u8]) -> Result<()> {
    let failed = |error| unwritable(path, &error);
    if old.is_empty() && path.symlink_metadata().is_err() {
        // An empty config means what none does, should the rest fail.
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
        fs::File::create_new(path).map_err(failed)?;
    }
    let target = path.canonicalize().map_err(failed)?;
    let metadata = target.metadata().map_err(failed)?;
    if metadata.permissions().readonly() {
        return Err(HostsError::new(path, "is read-only. Make it writable and try again."));
    }
    let replacement = Replacement::stage(&target, new, Some(&metadata)).map_err(failed)?;
    if fs::read(&target).map_err(failed)? != old {
        return Err(HostsError::new(path, CHANGED));
    }
    // The folder is synced after the file is replaced, and only that may have failed.
    let is_replaced = || fs::read(&target).is_ok_and(|now| now == new);
    replacement.commit().or_else(|error| if is_replaced() { Ok(()) } else { Err(failed(error)) })
}

/// Fails if the file no longer holds `old`. So many folders above it go too, if they are empty.
pub(crate) fn remove(path: &Path, old: &[u8], folders: usize) -> Result<()> {
    let failed = |error| unwritable(path, &error);
    if fs::read(path).map_err(failed)? != old {
        return Err(HostsError::new(path, CHANGED));
    }
    fs::remove_file(path).map_err(failed)?;
    let _ = path.ancestors().skip(1).take(folders).try_for_each(fs::remove_dir);
    Ok(())
}

/// Writes one of Askfirst's own files, for its owner alone.
pub(crate) fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    askfirst_disk::write_private(path, bytes).map_err(|error| unwritable(path, &error))
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> HostsError {
    HostsError::new(path, format!("cannot be written: {error}."))
}
