//! Finds a server's descendants on macOS and the BSDs, by following parents in the process table.
//! One that left the group and lost its parent before the server was stopped is not found.

use std::collections::HashSet;
use std::process::Command;

use rustix::process::Pid;

use super::Pipes;

pub(super) struct Strays {
    /// The tree at the last look. Looks are moments apart, too soon for a number to be reused.
    known: HashSet<i32>,
}

impl Strays {
    pub(super) fn new(_mark: u64) -> Self {
        Self { known: HashSet::new() }
    }

    /// Zero: processes cannot be marked here.
    pub(super) fn mark(&self) -> u64 {
        0
    }

    /// Notes the tree while its parents are still there to be followed.
    pub(super) fn remember(&mut self, group: Option<Pid>) {
        self.living(group);
    }

    /// The processes of the tree that have not ended.
    pub(super) fn living(&mut self, group: Option<Pid>) -> Vec<Pid> {
        let group = group.map(Pid::as_raw_pid);
        let table = table();
        let mut tree = HashSet::new();
        loop {
            let before = tree.len();
            for &[id, parent, its_group] in &table {
                if Some(its_group) == group || self.known.contains(&id) || tree.contains(&parent) {
                    tree.insert(id);
                }
            }
            if tree.len() == before {
                break;
            }
        }
        self.known = tree;
        self.known.iter().filter_map(|&id| Pid::from_raw(id)).collect()
    }
}

pub(super) fn wear(_mark: u64) {}

/// Pipes grow by themselves here.
pub(super) fn widen(_pipes: &Pipes) {}

/// The id, parent and group of each process that is not a zombie.
fn table() -> Vec<[i32; 3]> {
    let columns = ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "state="];
    let Ok(listing) = Command::new("/bin/ps").args(columns).output() else { return Vec::new() };
    String::from_utf8_lossy(&listing.stdout)
        .lines()
        .filter_map(|line| {
            let mut words = line.split_whitespace();
            let mut number = || words.next()?.parse().ok();
            let row = [number()?, number()?, number()?];
            (!words.next()?.starts_with('Z')).then_some(row)
        })
        .collect()
}
