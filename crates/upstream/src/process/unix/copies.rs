//! The running copies of one server. A copy may start a detached daemon that the others then use,
//! so what has left a copy's session is ended only with the last of them.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::process::Command;

use askfirst_core::digest::Digest;
use parking_lot::Mutex;

struct Copies {
    mark: u64,
    count: usize,
}

/// By command and arguments.
static RUNNING: Mutex<BTreeMap<Digest, Copies>> = Mutex::new(BTreeMap::new());

/// One copy's place among them.
pub(super) struct Membership {
    /// `None` once it has left.
    server: Option<Digest>,
    /// A huge number that all the copies share.
    pub mark: u64,
    was_last: bool,
}

impl Membership {
    pub(super) fn join(command: &Command) -> Self {
        let words = [command.get_program()].into_iter().chain(command.get_args());
        let server = Digest::of_parts(words.map(|word| word.as_encoded_bytes()));
        let mut running = RUNNING.lock();
        let copies = running.entry(server).or_insert_with(|| Copies {
            mark: (1 << 62) | (RandomState::new().hash_one(()) >> 2),
            count: 0,
        });
        copies.count += 1;
        Self { server: Some(server), mark: copies.mark, was_last: false }
    }

    /// Returns whether it was the last. It may be called again.
    pub(super) fn leave(&mut self) -> bool {
        let mut running = RUNNING.lock();
        if let Some(server) = self.server.take()
            && let Some(copies) = running.get_mut(&server)
        {
            copies.count -= 1;
            self.was_last = copies.count == 0;
            running.retain(|_, copies| copies.count > 0);
        }
        self.was_last
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.leave();
    }
}
