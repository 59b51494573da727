//! What the gate tells its views: that something changed, one-off notices, and what is broken.

use std::collections::BTreeMap;

use askfirst_api::Notice;
use parking_lot::Mutex;
use tokio::sync::{broadcast, watch};

use crate::error::Error;

/// A part of the gate that can be broken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Accounts,
    Audit,
    LostRecords,
    Shim,
    Store,
}

pub struct Events {
    changes: watch::Sender<()>,
    notices: broadcast::Sender<Notice>,
    troubles: Mutex<BTreeMap<Part, Error>>,
}

impl Default for Events {
    fn default() -> Self {
        Self {
            changes: watch::Sender::new(()),
            notices: broadcast::Sender::new(64),
            troubles: Mutex::default(),
        }
    }
}

impl Events {
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub fn notices(&self) -> broadcast::Receiver<Notice> {
        self.notices.subscribe()
    }

    /// The overview has changed, other than in its counters.
    pub fn changed(&self) {
        self.changes.send_replace(());
    }

    pub fn notify(&self, notice: Notice) {
        let _ = self.notices.send(notice);
    }

    /// Notes that a part is broken, or works again.
    pub fn set_trouble(&self, part: Part, trouble: Option<Error>) {
        let before = match trouble.clone() {
            Some(trouble) => self.troubles.lock().insert(part, trouble),
            None => self.troubles.lock().remove(&part),
        };
        if before == trouble {
            return;
        }
        match trouble {
            Some(cause) => tracing::warn!(?part, %cause, "a part is broken"),
            None => tracing::info!(?part, "a part works again"),
        }
        self.changed();
    }

    pub fn trouble(&self, part: Part) -> Option<Error> {
        self.troubles.lock().get(&part).cloned()
    }

    pub fn troubles(&self) -> Vec<Error> {
        self.troubles.lock().values().cloned().collect()
    }
}
