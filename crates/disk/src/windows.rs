//! Files on Windows. They take the access list of their directory, which under the user's profile
//! admits only the user, administrators and the system.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::path::Path;

pub fn create_private_dir(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// For writing. It makes the file if need be, and keeps what it holds.
pub fn open_private(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).create(true).truncate(false).open(path)
}

/// A directory cannot be flushed here; NTFS journals the rename.
pub(crate) fn sync_dir(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Access goes by the directory's list, not by the owner.
pub(crate) fn keep_owner(_: &File, _: &Metadata) {}
