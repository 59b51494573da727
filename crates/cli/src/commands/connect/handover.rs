//! Replaces this process with `askfirst-shim`, which does the same in a fraction of the memory.
//!
//! `unsafe` is for the one call that sets what a signal does.
#![allow(unsafe_code)]

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

use askfirst_api::Home;
use askfirst_api::protocol::Connect;
use askfirst_shim::Handover;

/// Returns only if that program is missing or cannot be run. The process keeps its id, its streams
/// and its command line, by which a person can tell one shim from another.
pub fn exec_shim(home: &Home, connect: &Connect) {
    let Ok(program) = env::current_exe() else { return };
    let Ok(real) = program.canonicalize() else { return };
    let handover =
        Handover { program: program.into(), home: home.path().into(), connect: connect.clone() };
    let Ok(handover) = serde_json::to_string(&handover) else { return };
    let mut words = env::args_os();
    let _ = Command::new(real.with_file_name("askfirst-shim"))
        .arg0(words.next().unwrap_or_default())
        .args(words)
        .env(Handover::VARIABLE, handover)
        .exec();
    // `exec` prepared for a program that dies of a closed pipe, and the shim must outlive a gate.
    // SAFETY: ignoring a signal installs no handler.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
}
