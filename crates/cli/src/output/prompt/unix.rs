//! Restores the terminal before a signal ends or stops the program, on Linux and macOS.
//!
//! `unsafe` is for the signal handlers. Tokio's could not be taken off again after the prompt, and
//! the program must still end by its signal, as a shell expects.
#![allow(unsafe_code)]

use std::io::{IsTerminal, stderr};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use libc::{STDERR_FILENO, STDIN_FILENO, TCSANOW, c_int, sigaction, termios};

const SIGNALS: [c_int; 10] = [
    libc::SIGINT,
    libc::SIGTERM,
    libc::SIGHUP,
    libc::SIGQUIT,
    libc::SIGTSTP,
    libc::SIGALRM,
    libc::SIGUSR1,
    libc::SIGUSR2,
    libc::SIGABRT,
    libc::SIGXCPU,
];
const SHOW_CURSOR: &[u8] = b"\x1b[?25h";

/// Never freed, because a handler may be reading it on another thread.
static BEFORE: AtomicPtr<Before> = AtomicPtr::new(null_mut());

struct Before {
    mode: termios,
    actions: [sigaction; SIGNALS.len()],
    has_cursor: bool,
}

pub struct Guard(&'static Before);

impl Guard {
    /// `None` if standard input is no terminal.
    pub fn new() -> Option<Self> {
        // SAFETY: these are plain C structs, valid as zeroes, and each pointer is to a live one.
        unsafe {
            let mut before: Before = std::mem::zeroed();
            if libc::tcgetattr(STDIN_FILENO, &raw mut before.mode) != 0 {
                return None;
            }
            before.has_cursor = stderr().is_terminal();
            for (signal, action) in SIGNALS.into_iter().zip(&mut before.actions) {
                sigaction(signal, null_mut(), action);
            }
            let before: &'static Before = Box::leak(Box::new(before));
            BEFORE.store(std::ptr::from_ref(before).cast_mut(), Ordering::Release);
            let mut own: sigaction = std::mem::zeroed();
            own.sa_sigaction = on_signal as extern "C" fn(c_int) as usize;
            own.sa_flags = libc::SA_NODEFER | libc::SA_RESTART;
            for signal in SIGNALS {
                sigaction(signal, &raw const own, null_mut());
            }
            Some(Self(before))
        }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.restore();
        for (signal, action) in SIGNALS.into_iter().zip(&self.0.actions) {
            // SAFETY: it is the action that this signal had before.
            unsafe { sigaction(signal, action, null_mut()) };
        }
    }
}

impl Before {
    fn restore(&self) {
        // SAFETY: both pointers are to live values, and both calls are allowed in a handler.
        unsafe {
            libc::tcsetattr(STDIN_FILENO, TCSANOW, &raw const self.mode);
            if self.has_cursor {
                libc::write(STDERR_FILENO, SHOW_CURSOR.as_ptr().cast(), SHOW_CURSOR.len());
            }
        }
    }
}

/// Does what the signal would have done. If the program lives on, as after Ctrl-Z and `fg`, so
/// does the prompt, in its own mode.
extern "C" fn on_signal(signal: c_int) {
    // SAFETY: the pointer is null or leaked, the structs are valid as zeroes, and every call is
    // allowed in a handler.
    unsafe {
        let Some(before) = BEFORE.load(Ordering::Acquire).as_ref() else { return };
        let Some(index) = SIGNALS.iter().position(|own| *own == signal) else { return };
        let (mut mode, mut own): (termios, sigaction) = std::mem::zeroed();
        let has_mode = libc::tcgetattr(STDIN_FILENO, &raw mut mode) == 0;
        // Half a secret that has been typed must not reach the shell.
        libc::tcflush(STDIN_FILENO, libc::TCIFLUSH);
        before.restore();
        sigaction(signal, &raw const before.actions[index], &raw mut own);
        libc::raise(signal);
        sigaction(signal, &raw const own, null_mut());
        if has_mode {
            libc::tcsetattr(STDIN_FILENO, TCSANOW, &raw const mode);
        }
    }
}
