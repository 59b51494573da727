//! The gate's owner-only socket or named pipe. Each end checks that the other is the same user.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

use std::fs::{File, TryLockError};
use std::io;

use crate::home::Home;
#[cfg(windows)]
pub use os::is_this_users;
pub use os::{Listener, connect, leave_terminal, stop_signal};

/// Takes a lock file in the home, which the system frees when the process ends, however it ends.
pub fn try_lock(home: &Home, name: &str) -> io::Result<Option<File>> {
    let file = home.open_file(name)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
