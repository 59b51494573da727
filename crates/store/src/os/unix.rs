//! File identity on Linux and macOS.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;

/// Differs once another file has taken this one's name.
pub(crate) fn identity(metadata: &Metadata) -> u64 {
    metadata.ino()
}

/// Moves on every write, even one that puts the modification time back.
pub(crate) fn changed(metadata: &Metadata) -> (i64, i64) {
    (metadata.ctime(), metadata.ctime_nsec())
}
