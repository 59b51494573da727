//! Files as both the stores and hosts' configs need them: owner-only, replaced atomically, and
//! read as editors really save them. The callers put the errors into words.
#![forbid(unsafe_code)]

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod text;
mod write;

pub use os::{create_private_dir, open_private};
pub use text::{Encoding, Lines, Unreadable, decode, line_at, read, read_from};
pub use write::{Replacement, write_private};
