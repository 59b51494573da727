//! Starting a gate on Windows.
//!
//! `unsafe` is for the one Win32 call that keeps a handle from being inherited.
#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Command;

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub fn detached(program: &Path) -> Command {
    // A child inherits these whatever its own streams are. The gate would hold the host's pipes
    // open long after the shim, and the host would wait for their end.
    for stream in [&io::stdin() as &dyn AsRawHandle, &io::stdout(), &io::stderr()] {
        // SAFETY: it takes no pointer, and only fails for a handle that is not open.
        unsafe { SetHandleInformation(stream.as_raw_handle(), HANDLE_FLAG_INHERIT, 0) };
    }
    let mut command = Command::new(program);
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
    command
}

pub fn has_desktop() -> bool {
    ["SSH_CONNECTION", "CI"].iter().all(|name| std::env::var_os(name).is_none())
}
