//! Server processes on Windows. Each tree lives in a job object that kills it when its handle
//! closes, which the system does for us however the gate ends.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use process_wrap::tokio::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use tokio::process::Command;

use super::environment::variable;
use super::{GRACE, Pipes};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub(super) const DEFAULT_PATH: &str = r"C:\Windows\System32;C:\Windows";

pub(super) const BASELINE: &[&str] = &[
    "ALLUSERSPROFILE",
    "APPDATA",
    "COMSPEC",
    "HOMEDRIVE",
    "HOMEPATH",
    "LANG",
    "LOCALAPPDATA",
    "NUMBER_OF_PROCESSORS",
    "OS",
    "PATH",
    "PATHEXT",
    "PROCESSOR_ARCHITECTURE",
    "PROGRAMDATA",
    "PROGRAMFILES",
    "PROGRAMFILES(X86)",
    "PROGRAMW6432",
    "SYSTEMDRIVE",
    "SYSTEMROOT",
    "TEMP",
    "TMP",
    "TZ",
    "USERNAME",
    "USERPROFILE",
    "WINDIR",
];

pub(super) fn same_name(name: &OsStr, known: &str) -> bool {
    name.eq_ignore_ascii_case(known)
}

/// The files that a command may mean. Node ships a shell script `npx` beside `npx.cmd`, so a
/// name with no runnable ending is never tried as it stands. Given a path that ends in `.cmd` or
/// `.bat`, the standard library quotes the arguments for `cmd.exe`.
pub(super) fn spellings(path: PathBuf, env: &[(OsString, OsString)]) -> Vec<PathBuf> {
    if is_executable(&path) {
        return vec![path];
    }
    let endings = variable(env, "PATHEXT").and_then(OsStr::to_str);
    endings
        .unwrap_or(".COM;.EXE;.BAT;.CMD")
        .split(';')
        .map(|ending| {
            let mut spelt = path.clone().into_os_string();
            spelt.push(ending.trim());
            PathBuf::from(spelt)
        })
        .filter(|spelt| is_executable(spelt))
        .collect()
}

pub(super) fn is_executable(path: &Path) -> bool {
    path.extension().is_some_and(|ending| {
        ["com", "exe", "bat", "cmd"].iter().any(|known| ending.eq_ignore_ascii_case(known))
    })
}

pub(crate) struct Process(Box<dyn ChildWrapper>);

impl Process {
    pub(super) fn spawn(command: Command) -> io::Result<(Self, Pipes)> {
        let mut child = CommandWrap::from(command)
            .wrap(CreationFlags(CREATE_NO_WINDOW))
            .wrap(KillOnDrop)
            .wrap(JobObject)
            .spawn()?;
        let pipes = Pipes {
            input: child.stdin().take(),
            output: child.stdout().take(),
            log: child.stderr().take(),
        };
        Ok((Self(child), pipes))
    }

    pub(crate) async fn ended(&mut self) -> String {
        // The job's own `wait` would also wait for every descendant.
        match self.0.inner_mut().wait().await.map(|status| status.code()) {
            Ok(Some(code)) if code < 0 => format!("crashed with status {code:#x}"),
            Ok(Some(code)) => format!("exited with status {code}"),
            Ok(None) => "exited".to_owned(),
            Err(cause) => format!("could not be watched: {cause}"),
        }
    }

    /// Windows has no gentle signal for a program without a console, so there is one step.
    pub(crate) async fn stop(mut self) {
        let _ = tokio::time::timeout(GRACE, self.ended()).await;
        let _ = self.0.start_kill();
        let _ = tokio::time::timeout(GRACE, self.ended()).await;
    }
}
