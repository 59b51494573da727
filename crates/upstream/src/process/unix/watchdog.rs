//! Ends the servers' trees if the gate is killed. One small shell holds the current list, and
//! acts on it when its input ends, which the system sees to however the gate goes.

use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use parking_lot::Mutex;
use rustix::process::Pid;

/// Each line is the whole list, as `group:mark` words. A line cut short is not used.
const SCRIPT: &str = r#"trap '' HUP INT TERM
while read -r line; do trees=$line; done
[ -n "$trees" ] || exit 0
for signal in TERM KILL; do
  sleep 1
  for tree in $trees; do
    kill -s $signal -- "-${tree%:*}"
    [ "${tree#*:}" = 0 ] && continue
    for file in $(grep -l "^Max file locks  *${tree#*:} " /proc/[0-9]*/limits); do
      file=${file#/proc/}
      kill -s $signal "${file%/*}"
    done
  done
  [ $signal = KILL ] || sleep 1
done"#;

struct Watchdog {
    shell: Option<Child>,
    trees: Vec<(Pid, u64)>,
}

static WATCHDOG: Mutex<Watchdog> = Mutex::new(Watchdog { shell: None, trees: Vec::new() });

/// A tree's place on the list.
pub(super) struct Watched((Pid, u64));

pub(super) fn watch(group: Pid, mark: u64) -> io::Result<Watched> {
    let watched = Watched((group, mark));
    let told = {
        let mut watchdog = WATCHDOG.lock();
        watchdog.trees.push(watched.0);
        watchdog.tell()
    };
    told.map_err(|cause| io::Error::other(format!("/bin/sh is needed to watch it: {cause}")))?;
    Ok(watched)
}

impl Drop for Watched {
    fn drop(&mut self) {
        let mut watchdog = WATCHDOG.lock();
        watchdog.trees.retain(|tree| *tree != self.0);
        let _ = watchdog.tell();
    }
}

impl Watchdog {
    /// Sends the list, to a new shell if there is none or somebody ended the last.
    fn tell(&mut self) -> io::Result<()> {
        let mut line = String::new();
        for (group, mark) in &self.trees {
            let _ = write!(line, "{}:{mark} ", group.as_raw_pid());
        }
        line.push('\n');
        let send = |shell: &mut Child| match &mut shell.stdin {
            Some(input) => input.write_all(line.as_bytes()),
            None => Err(io::ErrorKind::BrokenPipe.into()),
        };
        if let Some(shell) = &mut self.shell {
            if send(shell).is_ok() {
                return Ok(());
            }
            let _ = shell.try_wait();
        }
        let shell = Command::new("/bin/sh")
            .args(["-c", SCRIPT, "askfirst-watchdog"])
            .env_clear()
            .env("PATH", "/usr/bin:/bin:/run/current-system/sw/bin")
            .current_dir("/")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        send(self.shell.insert(shell))
    }
}
