//! The question whether a server may start. It belongs to no one session, because hosts start
//! several copies of a server, and give up on a slow one.

use askfirst_core::launch::Launch;
use askfirst_core::names::SecretName;
use askfirst_core::prompt::{Answer, Detail, Prompt};
use askfirst_core::record::Record;
use tokio::sync::watch;

use crate::key::Key;

pub struct LaunchQuestion {
    pub key: Key,
    pub launch: Launch,
    /// The stored secrets that it would be given for the first time.
    pub secrets: Vec<SecretName>,
    detail: Detail,
    /// Each session that waits holds a receiver. Dropping it unanswered refuses them.
    answer: watch::Sender<Option<Answer>>,
}

impl LaunchQuestion {
    pub fn new(key: Key, launch: Launch, secrets: Vec<SecretName>, detail: Detail) -> Self {
        Self { key, launch, secrets, detail, answer: watch::Sender::new(None) }
    }

    pub fn prompt(&self) -> Prompt {
        Prompt { waiting: self.answer.receiver_count() as u32, ..self.detail.prompt.clone() }
    }

    pub fn is_awaited(&self) -> bool {
        self.answer.receiver_count() > 0
    }

    /// Tells the sessions that wait.
    pub fn settle(&self, answer: Answer) {
        self.answer.send_replace(Some(answer));
    }

    pub(super) fn detail(&self) -> Detail {
        Detail { prompt: self.prompt(), ..self.detail.clone() }
    }

    pub(super) fn subscribe(&self) -> watch::Receiver<Option<Answer>> {
        self.answer.subscribe()
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.key == other.key
            && self.launch.digest == other.launch.digest
            && self.secrets == other.secrets
    }

    pub(super) fn is_answered_by(&self, key: &Key, record: &Record) -> bool {
        self.key == *key
            && record.knows_launch(&self.launch)
            && self.secrets.iter().all(|name| record.secrets.contains(name))
    }
}
