//! The shim's standard streams, and starting a gate, on Windows.

use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Command;

use askfirst_gate::pipe::{Reader, Writer};

const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub struct Restore;

/// An anonymous pipe cannot be polled, so these go through threads.
pub fn standard_streams() -> (Reader, Writer, Restore) {
    (Box::new(tokio::io::stdin()), Box::new(tokio::io::stdout()), Restore)
}

pub fn detached(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
    command
}

pub fn has_desktop() -> bool {
    ["SSH_CONNECTION", "CI"].iter().all(|name| std::env::var_os(name).is_none())
}
