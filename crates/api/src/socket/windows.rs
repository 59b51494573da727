//! A named pipe that only its owner can open.
//!
//! `unsafe` is for the Win32 calls that read a process's user and make the pipe's access list.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::null_mut;
use std::time::Duration;

use crate::home::Home;
use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeServer, ServerOptions};
use windows_sys::Win32::Foundation::{ERROR_PIPE_BUSY, HANDLE, LocalFree};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::{
    GetTokenInformation, SECURITY_ATTRIBUTES, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::System::Pipes::{GetNamedPipeClientProcessId, GetNamedPipeServerProcessId};
use windows_sys::Win32::System::Threading::{
    OpenProcess, OpenProcessToken, PROCESS_QUERY_LIMITED_INFORMATION,
};

use crate::pipe::{Reader, Writer};

pub struct Listener {
    name: String,
    next: NamedPipeServer,
}

impl Listener {
    pub fn bind(home: &Home) -> io::Result<Self> {
        let name = name(home);
        Ok(Self { next: instance(&name, true)?, name })
    }

    pub async fn accept(&mut self) -> io::Result<(Reader, Writer)> {
        let connected = self.next.connect().await;
        let pipe = std::mem::replace(&mut self.next, instance(&self.name, false)?);
        connected?;
        check_peer(pipe.as_raw_handle(), GetNamedPipeClientProcessId)?;
        let (reader, writer) = tokio::io::split(pipe);
        Ok((Box::new(reader), Box::new(writer)))
    }
}

pub async fn connect(home: &Home) -> io::Result<(Reader, Writer)> {
    let pipe = loop {
        match ClientOptions::new().open(name(home)) {
            Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY as i32) => {
                tokio::time::sleep(Duration::from_millis(5)).await;
            }
            opened => break opened?,
        }
    };
    check_peer(pipe.as_raw_handle(), GetNamedPipeServerProcessId)?;
    let (reader, writer) = tokio::io::split(pipe);
    Ok((Box::new(reader), Box::new(writer)))
}

fn name(home: &Home) -> String {
    format!(r"\\.\pipe\askfirst-{}", home.id())
}

fn instance(name: &str, first: bool) -> io::Result<NamedPipeServer> {
    let rule = format!("D:P(A;;GA;;;{})\0", user_of(std::process::id())?);
    let rule: Vec<u16> = rule.encode_utf16().collect();
    let mut descriptor = null_mut();
    // SAFETY: `rule` ends in a NUL, and `descriptor` is a valid place for the result.
    succeeded(unsafe {
        ConvertStringSecurityDescriptorToSecurityDescriptorW(
            rule.as_ptr(),
            SDDL_REVISION_1,
            &mut descriptor,
            null_mut(),
        )
    })?;
    let mut attributes = SECURITY_ATTRIBUTES {
        nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
        lpSecurityDescriptor: descriptor,
        bInheritHandle: 0,
    };
    let mut options = ServerOptions::new();
    options.first_pipe_instance(first).reject_remote_clients(true);
    // SAFETY: `attributes` and its descriptor outlive the call, which copies them.
    let pipe = unsafe {
        options.create_with_security_attributes_raw(name, (&raw mut attributes).cast::<c_void>())
    };
    // SAFETY: the system allocated it above, and nothing uses it any more.
    unsafe { LocalFree(descriptor) };
    pipe
}

fn check_peer(
    pipe: HANDLE,
    process_of: unsafe extern "system" fn(HANDLE, *mut u32) -> i32,
) -> io::Result<()> {
    let mut process = 0;
    // SAFETY: the caller keeps the pipe open, and `process` is a valid place for the result.
    succeeded(unsafe { process_of(pipe, &mut process) })?;
    if !is_this_users(process)? {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it belongs to another user"));
    }
    Ok(())
}

pub fn is_this_users(process: u32) -> io::Result<bool> {
    Ok(user_of(process)? == user_of(std::process::id())?)
}

/// The security id of a process's user, as text.
fn user_of(process: u32) -> io::Result<String> {
    let mut token = null_mut();
    // Aligned for `TOKEN_USER`, with room for the longest security id after it.
    let mut buffer = [0u64; 32];
    let (mut length, mut text) = (0, null_mut());
    // SAFETY: each handle is checked before it is owned, and each pointer is to a local that
    // outlives its call. The system fills `buffer` with a `TOKEN_USER` that points into `buffer`,
    // and `text` with a NUL-terminated string, which is freed only after it has been copied.
    unsafe {
        let process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, process);
        succeeded(i32::from(!process.is_null()))?;
        let process = OwnedHandle::from_raw_handle(process);
        succeeded(OpenProcessToken(process.as_raw_handle(), TOKEN_QUERY, &mut token))?;
        let token = OwnedHandle::from_raw_handle(token);
        let size = size_of_val(&buffer) as u32;
        succeeded(GetTokenInformation(
            token.as_raw_handle(),
            TokenUser,
            buffer.as_mut_ptr().cast(),
            size,
            &mut length,
        ))?;
        succeeded(ConvertSidToStringSidW(
            (*buffer.as_ptr().cast::<TOKEN_USER>()).User.Sid,
            &mut text,
        ))?;
        let units = (0..).take_while(|at| *text.add(*at) != 0).count();
        let user = String::from_utf16_lossy(std::slice::from_raw_parts(text, units));
        LocalFree(text.cast());
        Ok(user)
    }
}

fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Listens from now on, and resolves when the process is asked to stop.
pub fn stop_signal() -> io::Result<impl Future<Output = ()> + use<>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

/// The shim has already started the gate without a console.
pub fn leave_terminal() {}
