//! Finds a server's descendants on Linux, even orphans that have left its session.
//!
//! Each server carries a mark: its soft limit on file locks, set to a huge number of its own. The
//! kernel does not enforce that limit, every descendant inherits it, and unlike a variable it
//! survives `env -i` and changes nothing that the server sees.

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::{Pipes, session};

/// Large results cross in fewer wake-ups. A user's pipes share a quota, so this stays modest.
const PIPE_SIZE: usize = 256 * 1024;

pub(super) struct Strays {
    mark: u64,
}

impl Strays {
    pub(super) fn new(mark: u64) -> Self {
        Self { mark }
    }

    pub(super) fn mark(&self) -> u64 {
        self.mark
    }

    /// Nothing to do: the mark outlives a process's parent.
    pub(super) fn remember(&mut self, _group: Option<Pid>) {}

    /// The processes of the tree that have not ended.
    pub(super) fn living(&mut self, group: Option<Pid>) -> Vec<Pid> {
        let Ok(entries) = std::fs::read_dir("/proc") else { return Vec::new() };
        entries
            .filter_map(|entry| Pid::from_raw(entry.ok()?.file_name().to_str()?.parse().ok()?))
            .filter(|&process| {
                mark_of(process) == Some(self.mark) || group.is_some() && session(process) == group
            })
            .filter(|&process| !is_zombie(process))
            .collect()
    }
}

/// Marks this process. It runs between fork and exec.
pub(super) fn wear(mark: u64) {
    let maximum = getrlimit(Resource::Locks).maximum;
    let _ = setrlimit(Resource::Locks, Rlimit { current: Some(mark), maximum });
}

pub(super) fn widen(pipes: &Pipes) {
    if let (Some(input), Some(output)) = (&pipes.input, &pipes.output) {
        let _ = rustix::pipe::fcntl_setpipe_size(input, PIPE_SIZE);
        let _ = rustix::pipe::fcntl_setpipe_size(output, PIPE_SIZE);
    }
}

fn mark_of(process: Pid) -> Option<u64> {
    let mut limit = libc::rlimit64 { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: a null new limit changes nothing, and `limit` is valid to write.
    let failed = unsafe {
        libc::prlimit64(process.as_raw_pid(), libc::RLIMIT_LOCKS, std::ptr::null(), &mut limit)
    };
    (failed == 0).then_some(limit.rlim_cur)
}

/// In a container with no init, nobody reaps an orphan.
fn is_zombie(process: Pid) -> bool {
    let Ok(stat) = std::fs::read(format!("/proc/{}/stat", process.as_raw_pid())) else {
        return true;
    };
    stat.rsplit(|&byte| byte == b')').next().is_some_and(|rest| rest.starts_with(b" Z"))
}
