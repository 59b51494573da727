//! What the tasks of one remote connection share.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use askfirst_core::restarts::Restarts;
use askfirst_wire::{Id, Setup};
use bytes::Bytes;
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};
use tokio::task::{AbortHandle, JoinSet};

use super::catalogue::Catalogue;
use super::endpoint::Endpoint;
use super::listening::Listener;
use super::newer_host::NewerHost;
use super::older_host::OlderHost;
use super::session::{Flag, Session};
use crate::site::Failure;

pub(super) type Answer = Result<Bytes, Failure>;

pub(super) struct Link {
    pub endpoint: Endpoint,
    pub patience: Duration,
    pub state: Mutex<State>,
    /// Held while a session is being opened.
    pub opening: tokio::sync::Mutex<()>,
    /// Held while the tools are being listed after an outage.
    pub checking: tokio::sync::Mutex<()>,
    /// The server has changed revision under a session, which only a new connection can follow.
    pub outgrown: Flag,
    lines: mpsc::Sender<Bytes>,
    tasks: Mutex<Option<JoinSet<()>>>,
    next_id: AtomicU64,
}

#[derive(Default)]
pub(super) struct State {
    pub session: Option<Arc<Session>>,
    /// What a new session must be told again.
    pub setup: Setup,
    pub catalogue: Catalogue,
    /// Each session that the server forgot counts as a restart.
    pub restarts: Restarts,
    /// The calls that only read, until their lines arrive.
    pub readers: HashSet<Id>,
    /// Who waits for each answer from the server.
    pub waiting: HashMap<Id, oneshot::Sender<Answer>>,
    /// The open `subscriptions/listen` requests.
    pub listeners: HashMap<Id, Listener>,
    /// The task that keeps a stream open for what the server says unasked.
    pub keeper: Option<AbortHandle>,
    pub stream_is_open: bool,
    /// Present while translating for a host that uses `initialize`.
    pub older_host: Option<OlderHost>,
    /// Present while translating for a host that does not.
    pub newer_host: Option<NewerHost>,
    /// Counts the times that news from the server may have been missed.
    pub outages: u64,
    /// The count when the gate was last told to compare the tools.
    pub announced: u64,
}

impl Link {
    pub(super) fn new(
        endpoint: Endpoint,
        lines: mpsc::Sender<Bytes>,
        patience: Duration,
    ) -> Arc<Self> {
        Arc::new(Self {
            endpoint,
            patience,
            state: Mutex::default(),
            opening: tokio::sync::Mutex::default(),
            checking: tokio::sync::Mutex::default(),
            outgrown: Flag::default(),
            lines,
            tasks: Mutex::new(Some(JoinSet::new())),
            // Random, so that no host's id, and no id from an earlier connection, is the same.
            next_id: AtomicU64::new(fastrand::u64(..1 << 60)),
        })
    }

    /// Runs a task until the link closes.
    pub(super) fn spawn(
        &self,
        task: impl Future<Output = ()> + Send + 'static,
    ) -> Option<AbortHandle> {
        let mut tasks = self.tasks.lock();
        let tasks = tasks.as_mut()?;
        while tasks.try_join_next().is_some() {}
        Some(tasks.spawn(task))
    }

    pub(super) fn close(&self) {
        let tasks = self.tasks.lock().take();
        drop(tasks);
    }

    /// Sends a line to the gate.
    pub(super) async fn say(&self, line: impl Into<Bytes>) {
        let _ = self.lines.send(line.into()).await;
    }

    pub(super) fn own_id(&self) -> Id {
        Id::text(&format!("askfirst-http-{:x}", self.next_id.fetch_add(1, Ordering::Relaxed)))
    }

    pub(super) fn origin(&self) -> String {
        self.endpoint.site.address().origin()
    }

    pub(super) fn current(&self) -> Option<Arc<Session>> {
        self.state.lock().session.clone()
    }

    pub(super) fn note_outage(&self) {
        let mut state = self.state.lock();
        if state.session.is_some() {
            state.outages += 1;
        }
    }

    /// The server is there. If it was not before, the gate must compare its tools again.
    pub(super) async fn note_contact(&self) {
        let due = {
            let mut state = self.state.lock();
            let outages = state.outages;
            std::mem::replace(&mut state.announced, outages) < outages
        };
        if due {
            self.announce_tools().await;
        }
    }
}
