//! Lets one long message at a time into memory. The others stay in their senders' pipes meanwhile.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

/// A message may stop half-way, or wait for the person. After this long the next one goes ahead.
const PATIENCE: Duration = Duration::from_secs(5);

/// Each direction needs its own: a server may read no request until its answer has been read.
pub struct Turns {
    /// How long a whole message may be worked on before its stream is read again.
    working: Duration,
    state: Mutex<State>,
    freed: Notify,
}

struct State {
    latest: u64,
    /// When the latest turn counts as stuck. `None` once it has ended.
    lapses: Option<Instant>,
}

/// It ends when it is dropped.
pub(crate) struct Turn {
    turns: &'static Turns,
    number: u64,
}

impl Turns {
    pub const fn new(working: Duration) -> Self {
        Self {
            working,
            state: Mutex::new(State { latest: 0, lapses: None }),
            freed: Notify::const_new(),
        }
    }

    /// Safe to cancel.
    pub(crate) async fn take(&'static self) -> Turn {
        loop {
            let freed = self.freed.notified();
            let lapses = {
                let mut state = self.state();
                match state.lapses.filter(|at| Instant::now() < *at) {
                    Some(lapses) => lapses,
                    None => {
                        *state = State {
                            latest: state.latest + 1,
                            lapses: Some(Instant::now() + PATIENCE),
                        };
                        return Turn { turns: self, number: state.latest };
                    }
                }
            };
            let _ = timeout_at(lapses, freed).await;
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Turn {
    pub fn note_progress(&self) {
        self.set(Some(Instant::now() + PATIENCE));
    }

    pub fn note_work(&self) {
        self.set(Some(Instant::now() + self.turns.working));
    }

    /// Its message is still in memory, but nothing more is being done with it.
    pub fn note_rest(&self) {
        self.note_progress();
        self.turns.freed.notify_waiters();
    }

    /// A turn that the next one has overtaken no longer counts.
    fn set(&self, lapses: Option<Instant>) {
        let mut state = self.turns.state();
        if state.latest == self.number {
            state.lapses = lapses;
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.set(None);
        self.turns.freed.notify_waiters();
    }
}
