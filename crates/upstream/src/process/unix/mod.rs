//! Server processes on Unix. Each leads a session and process group of its own.
#![allow(unsafe_code)]

mod copies;
#[cfg(target_os = "macos")]
mod responsibility;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "macos.rs")]
mod strays;
mod watchdog;

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group, test_kill_process_group};
use tokio::process::{Child, Command};
use tokio::time::{Instant, sleep, timeout};

use super::{GRACE, Pipes};
use copies::Membership;
use strays::Strays;

/// How long a tree has between SIGTERM and SIGKILL.
const LAST_CHANCE: Duration = Duration::from_secs(2);

pub(super) const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

pub(super) const BASELINE: &[&str] = &[
    "HOME",
    "LANG",
    "LANGUAGE",
    "LOGNAME",
    "PATH",
    "SHELL",
    "TERM",
    "TMPDIR",
    "TZ",
    "USER",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "__CF_USER_TEXT_ENCODING",
];

pub(super) fn same_name(name: &OsStr, known: &str) -> bool {
    name == known
}

pub(super) fn spellings(path: PathBuf, _env: &[(OsString, OsString)]) -> Vec<PathBuf> {
    vec![path]
}

pub(super) fn is_executable(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

pub(crate) struct Process {
    child: Child,
    /// `None` once the group is known to be empty, since its number may then be used again.
    group: Option<Pid>,
    strays: Strays,
    membership: Membership,
    _watched: watchdog::Watched,
    gone: bool,
}

impl Process {
    pub(super) fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        let membership = Membership::join(command.as_std());
        let strays = Strays::new(membership.mark);
        let mark = strays.mark();
        let prepare = move || {
            rustix::process::setsid()?;
            strays::wear(mark);
            // An ignored signal stays ignored across exec, and the gate may have inherited some.
            for signal in 1..32 {
                // SAFETY: the default disposition runs none of our code, and the call only fails
                // for a signal that cannot be changed.
                unsafe { libc::signal(signal, libc::SIG_DFL) };
            }
            Ok(())
        };
        // SAFETY: `prepare` makes plain system calls. It neither allocates nor takes a lock.
        unsafe { command.pre_exec(prepare) };
        #[cfg(target_os = "macos")]
        responsibility::disclaim(&mut command);

        let mut child = command.spawn()?;
        let group = child
            .id()
            .and_then(|id| Pid::from_raw(i32::try_from(id).ok()?))
            .ok_or_else(|| io::Error::other("it has no process id"))?;
        let watched = watchdog::watch(group, mark).inspect_err(|_| {
            let _ = kill_process_group(group, Signal::KILL);
        })?;
        let pipes = Pipes {
            input: child.stdin.take(),
            output: child.stdout.take(),
            log: child.stderr.take(),
        };
        strays::widen(&pipes);
        Ok((
            Self { child, group: Some(group), strays, membership, _watched: watched, gone: false },
            pipes,
        ))
    }

    pub(crate) async fn ended(&mut self) -> String {
        let status = self.child.wait().await;
        self.group.take_if(|group| test_kill_process_group(*group).is_err());
        match status.map(|status| (status.code(), status.signal())) {
            Ok((Some(code), _)) => format!("exited with status {code}"),
            Ok((None, Some(signal))) => format!("was ended by signal {signal}{}", name(signal)),
            Ok((None, None)) => "exited".to_owned(),
            Err(cause) => format!("could not be watched: {cause}"),
        }
    }

    pub(crate) async fn stop(mut self) {
        self.strays.remember(self.group);
        let _ = timeout(GRACE, self.ended()).await;
        self.signal(Signal::TERM);
        // No event tells of the end of a process that is not our child.
        let deadline = Instant::now() + LAST_CHANCE;
        let mut pause = Duration::from_millis(5);
        while !self.gone && Instant::now() < deadline {
            sleep(pause).await;
            pause = (pause * 2).min(Duration::from_millis(200));
            self.gone = !matches!(self.child.try_wait(), Ok(None)) && self.living().is_empty();
        }
        self.kill();
        let _ = timeout(LAST_CHANCE, self.child.wait()).await;
    }

    /// What is to end with this copy of the server.
    fn living(&mut self) -> Vec<Pid> {
        let mut living = self.strays.living(self.group);
        if !self.membership.leave() {
            living.retain(|process| self.group.is_some() && session(*process) == self.group);
        }
        living
    }

    /// Signals each process once, and notes when there were none.
    fn signal(&mut self, signal: Signal) {
        let living = self.living();
        let reached = self.group.is_some_and(|group| kill_process_group(group, signal).is_ok());
        for &process in &living {
            if rustix::process::getpgid(Some(process)).ok() != self.group {
                let _ = kill_process(process, signal);
            }
        }
        self.gone = !reached && living.is_empty();
    }

    fn kill(&mut self) {
        // A stray may fork between being found and being killed, so look again.
        for _ in 0..3 {
            if !self.gone {
                self.signal(Signal::KILL);
            }
        }
        if let Some(group) = self.group.take() {
            let _ = kill_process_group(group, Signal::KILL);
        }
        self.gone = true;
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// rustix's `getsid` assumes an answer above zero, which kernel threads do not give.
fn session(process: Pid) -> Option<Pid> {
    // SAFETY: it takes and returns plain numbers.
    Pid::from_raw(unsafe { libc::getsid(process.as_raw_pid()) }.max(0))
}

fn name(signal: i32) -> &'static str {
    match signal {
        libc::SIGABRT => " (SIGABRT)",
        libc::SIGINT => " (SIGINT)",
        libc::SIGKILL => " (SIGKILL)",
        libc::SIGPIPE => " (SIGPIPE)",
        libc::SIGSEGV => " (SIGSEGV)",
        libc::SIGTERM => " (SIGTERM)",
        _ => "",
    }
}
