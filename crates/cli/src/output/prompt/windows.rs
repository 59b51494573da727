//! Restores the console before Ctrl-C or Ctrl-Break ends the program, on Windows.
//!
//! `unsafe` is for the Win32 calls on the console.
#![allow(unsafe_code)]

use std::io::stdin;
use std::os::windows::io::AsRawHandle;
use std::sync::atomic::{AtomicU32, Ordering};

use windows_sys::Win32::System::Console::{GetConsoleMode, SetConsoleCtrlHandler, SetConsoleMode};

static MODE: AtomicU32 = AtomicU32::new(0);

pub struct Guard(());

impl Guard {
    /// `None` if standard input is no console.
    pub fn new() -> Option<Self> {
        let mut mode = 0;
        // SAFETY: the pointer is to a live value, and a handle that is no console only fails.
        if unsafe { GetConsoleMode(stdin().as_raw_handle(), &raw mut mode) } == 0 {
            return None;
        }
        MODE.store(mode, Ordering::Release);
        // SAFETY: the handler has the signature that Windows calls it with.
        unsafe { SetConsoleCtrlHandler(Some(on_event), 1) };
        Some(Self(()))
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        restore();
        // SAFETY: it removes the handler that `new` added.
        unsafe { SetConsoleCtrlHandler(Some(on_event), 0) };
    }
}

fn restore() {
    // SAFETY: it takes no pointer, and only fails for a handle that is no console.
    unsafe { SetConsoleMode(stdin().as_raw_handle(), MODE.load(Ordering::Acquire)) };
    let _ = dialoguer::console::Term::stderr().show_cursor();
}

/// Leaves the event to the next handler, which ends the program.
unsafe extern "system" fn on_event(_event: u32) -> i32 {
    restore();
    0
}
