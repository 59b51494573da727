//! Tells the gate's tasks to stop, and waits for those that must finish first.

use tokio::sync::watch;
use tokio::task::JoinHandle;

/// Why the gate is stopping.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// The person has quit, so shims start no other gate.
    Quit,
    Signal,
    Idle,
    /// A gate that the person started takes over.
    Replaced,
    /// It ran inside a command, whose request is answered.
    Done,
}

#[derive(Default)]
pub struct Tasks {
    stop: watch::Sender<Option<Stop>>,
    /// Each task that must finish before the process exits holds a receiver.
    running: watch::Sender<()>,
}

impl Tasks {
    /// The gate waits for this to be dropped before it stops.
    pub fn hold(&self) -> impl Send + use<> {
        self.running.subscribe()
    }

    /// Starts a task that the gate waits for before it stops.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
        let running = self.hold();
        tokio::spawn(async move {
            task.await;
            drop(running);
        })
    }

    pub fn are_idle(&self) -> bool {
        self.running.receiver_count() == 0
    }

    pub async fn finished(&self) {
        self.running.closed().await;
    }

    /// The first reason stays, except that "Quit" replaces any other.
    pub fn stop(&self, why: Stop) {
        self.stop.send_modify(|stop| *stop = stop.filter(|_| why != Stop::Quit).or(Some(why)));
    }

    pub fn stopping(&self) -> Option<Stop> {
        *self.stop.borrow()
    }

    /// Resolves once the gate is told to stop.
    pub fn stopped(&self) -> impl Future<Output = ()> + Send + use<> {
        let mut stop = self.stop.subscribe();
        async move { drop(stop.wait_for(Option::is_some).await) }
    }
}
