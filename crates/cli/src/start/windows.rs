//! Starting a gate on Windows, where a host's children end with the host.
//!
//! Hosts keep them in a job that none may leave, or end the whole tree. So a second `askfirst`
//! starts the gate and exits, and it is made a child of the desktop's shell. It then has the
//! shell's job, and not the private `AppData` of a host from the Microsoft Store.
//!
//! `unsafe` is for the Win32 calls that do so, which the standard library does not offer.
#![allow(unsafe_code)]

use std::os::windows::ffi::OsStrExt as _;
use std::os::windows::io::{AsRawHandle as _, FromRawHandle as _, OwnedHandle};
use std::os::windows::process::CommandExt as _;
use std::path::Path;
use std::process::Command;
use std::ptr::{null, null_mut};
use std::{ffi::OsStr, io};

use windows_sys::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CreateProcessW,
    DeleteProcThreadAttributeList, EXTENDED_STARTUPINFO_PRESENT, GetExitCodeProcess, INFINITE,
    InitializeProcThreadAttributeList, OpenProcess, PROC_THREAD_ATTRIBUTE_PARENT_PROCESS,
    PROCESS_CREATE_PROCESS, PROCESS_INFORMATION, STARTF_USESTDHANDLES, STARTUPINFOEXW,
    UpdateProcThreadAttribute, WaitForSingleObject,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{FindWindowW, GetWindowThreadProcessId};

pub fn detached(program: &Path, _log: &Path) -> Command {
    let mut command = Command::new(program);
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
    command
}

pub fn has_desktop() -> bool {
    ["SSH_CONNECTION", "CI"].iter().all(|name| std::env::var_os(name).is_none())
}

/// Runs `askfirst` with these words and this process's variables, but none of its handles, and
/// returns whether it succeeded. With no shell, as over SSH, it leaves the job if it may.
pub fn run_apart(program: &Path, words: &str, directory: &Path) -> io::Result<bool> {
    let start = |parent, flags| start(program, words, directory, parent, flags);
    let shell = shell();
    let process = (shell.as_ref().and_then(|shell| start(Some(shell), 0).ok()))
        .map_or_else(|| start(None, CREATE_BREAKAWAY_FROM_JOB).or_else(|_| start(None, 0)), Ok)?;
    let mut code = 1;
    // SAFETY: the handle is open, and `code` is a valid place for the result.
    unsafe {
        WaitForSingleObject(process.as_raw_handle(), INFINITE);
        GetExitCodeProcess(process.as_raw_handle(), &raw mut code);
    }
    Ok(code == 0)
}

/// The process that shows the taskbar, if it is this user's: its child runs as its user.
fn shell() -> Option<OwnedHandle> {
    let (class, mut id) = (wide("Shell_TrayWnd"), 0);
    // SAFETY: `class` ends in a NUL, and for no window `id` stays zero. The handle is checked
    // before it is owned.
    unsafe {
        GetWindowThreadProcessId(FindWindowW(class.as_ptr(), null()), &raw mut id);
        askfirst_api::socket::is_this_users(id).ok().filter(|is_own| *is_own)?;
        let process = OpenProcess(PROCESS_CREATE_PROCESS, 0, id);
        (!process.is_null()).then(|| OwnedHandle::from_raw_handle(process))
    }
}

fn start(
    program: &Path,
    words: &str,
    directory: &Path,
    parent: Option<&OwnedHandle>,
    flags: u32,
) -> io::Result<OwnedHandle> {
    let (program, mut line, directory) =
        (wide(program), wide(format!("askfirst {words}")), wide(directory));
    let parent = parent.map(|parent| parent.as_raw_handle());
    let mut room = [0usize; 32];
    let (mut size, attributes) = (size_of_val(&room), room.as_mut_ptr().cast());
    let mut startup = STARTUPINFOEXW { lpAttributeList: attributes, ..Default::default() };
    startup.StartupInfo.cb = size_of::<STARTUPINFOEXW>() as u32;
    // With none named. The gate would otherwise keep the host's pipes open, long after the shim.
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    let flags = flags | EXTENDED_STARTUPINFO_PRESENT | CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW;
    let mut started = PROCESS_INFORMATION::default();
    // SAFETY: each string ends in a NUL, and each pointer is to a local that outlives the list of
    // attributes. On success the two handles are ours to close.
    unsafe {
        if InitializeProcThreadAttributeList(attributes, 1, 0, &raw mut size) == 0 {
            return Err(io::Error::last_os_error());
        }
        let is_set = parent.as_ref().is_none_or(|parent| {
            let (key, value) =
                (PROC_THREAD_ATTRIBUTE_PARENT_PROCESS as usize, std::ptr::from_ref(parent));
            UpdateProcThreadAttribute(
                attributes,
                0,
                key,
                value.cast(),
                size_of_val(parent),
                null_mut(),
                null(),
            ) != 0
        });
        let has_started = is_set
            && CreateProcessW(
                program.as_ptr(),
                line.as_mut_ptr(),
                null(),
                null(),
                0,
                flags,
                null(),
                directory.as_ptr(),
                (&raw const startup).cast(),
                &raw mut started,
            ) != 0;
        let failure = io::Error::last_os_error();
        DeleteProcThreadAttributeList(attributes);
        if !has_started {
            return Err(failure);
        }
        drop(OwnedHandle::from_raw_handle(started.hThread));
        Ok(OwnedHandle::from_raw_handle(started.hProcess))
    }
}

fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}
