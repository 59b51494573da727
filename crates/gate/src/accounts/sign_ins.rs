//! Follows each sign-in to its end, and keeps it in the inbox meanwhile.

use std::collections::VecDeque;
use std::sync::Arc;

use askfirst_api::{Notice, Page};
use askfirst_core::names::QuestionId;
use askfirst_upstream::oauth::{AccountError, SignIn, Stage};
use parking_lot::Mutex;

use crate::audit::AuditLog;
use crate::error::{Error, Result};
use crate::events::Events;
use crate::inbox::{About, Inbox};
use crate::key::Key;
use crate::random::short_id;
use crate::tasks::Tasks;

const MOST_REMEMBERED: usize = 32;

pub struct SignIns {
    audit: Arc<AuditLog>,
    events: Arc<Events>,
    inbox: Arc<Inbox>,
    tasks: Arc<Tasks>,
    /// Ended ones too, so that a command can learn how one ended.
    latest: Mutex<VecDeque<(QuestionId, SignIn)>>,
}

impl SignIns {
    pub fn new(
        audit: Arc<AuditLog>,
        events: Arc<Events>,
        inbox: Arc<Inbox>,
        tasks: Arc<Tasks>,
    ) -> Self {
        Self { audit, events, inbox, tasks, latest: Mutex::default() }
    }

    pub fn find(&self, id: &QuestionId) -> Result<SignIn> {
        let found = self.latest.lock().iter().find(|(own, _)| own == id).cloned();
        found.map(|(_, sign_in)| sign_in).ok_or(Error::SignInEnded)
    }

    /// Begins to follow it, unless that has begun. Returns its id in the inbox.
    pub fn follow(self: &Arc<Self>, key: &Key, sign_in: SignIn) -> QuestionId {
        let mut latest = self.latest.lock();
        if let Some((id, _)) = latest.iter().find(|(_, known)| known.id() == sign_in.id()) {
            return id.clone();
        }
        if latest.len() >= MOST_REMEMBERED
            && let Some(old) = latest.iter().position(|(_, known)| known.is_done())
        {
            latest.remove(old);
        }
        let id = QuestionId::from(short_id());
        latest.push_back((id.clone(), sign_in.clone()));
        self.inbox.post(id.clone(), About::SignIn { key: key.clone(), sign_in: sign_in.clone() });
        let (this, key, own) = (self.clone(), key.clone(), id.clone());
        // As a task of the gate's, it keeps a gate that a shim started from stopping when idle.
        self.tasks.spawn(async move {
            this.report(&key, &own, &sign_in).await;
            this.inbox.withdraw(&own);
        });
        id
    }

    /// Opens its page when it needs the person, and tells how it ended.
    async fn report(&self, key: &Key, id: &QuestionId, sign_in: &SignIn) {
        let mut summary = None;
        let steps = async {
            let stage = wait_for(sign_in, |stage| *stage != Stage::Preparing).await?;
            if matches!(stage, Stage::Proposed(_)) {
                self.events.notify(Notice::Offer { page: Page::SignIn { id: id.clone() } });
            }
            let stage = wait_for(sign_in, |stage| matches!(stage, Stage::Browser(..))).await?;
            if let Stage::Browser(proposal, _) = stage {
                summary = Some(proposal.sentence());
            }
            wait_for(sign_in, |_| false).await
        };
        let outcome = tokio::select! {
            outcome = steps => outcome,
            () = self.tasks.stopped() => return sign_in.cancel(),
        };
        let Key { profile, server } = key;
        tracing::info!(%profile, %server, succeeded = outcome.is_ok(), "a sign-in ended");
        if let Err(Error::Account(AccountError::NotRegistered(_))) = outcome {
            let title = format!("Askfirst cannot sign in to {server}");
            let body = "Its provider may admit only the apps that it knows. If it worked in your AI \
                        app before, unprotect it there, and it will work again.";
            return self.events.notify(Notice::NotAdmitted { title, body: body.to_owned() });
        }
        let Some(summary) = summary else { return };
        match outcome {
            Ok(_) => self.audit.note(key, None, "sign_in", "signed_in", &summary),
            Err(cause) => {
                let body = cause.to_string();
                self.audit.note(key, None, "sign_in", "failed", &body);
                if !sign_in.is_cancelled() {
                    let title = format!("You are not signed in to {server}");
                    self.events.notify(Notice::Trouble { title, body });
                }
            }
        }
    }
}

/// The first stage that is wanted, or the last.
pub async fn wait_for(sign_in: &SignIn, wanted: impl Fn(&Stage) -> bool) -> Result<Stage> {
    let mut stages = sign_in.stages();
    let stage = stages.wait_for(|stage| wanted(stage) || matches!(stage, Stage::Done(_))).await;
    let stage = stage.map_err(|_| Error::SignInStopped)?.clone();
    if let Stage::Done(Err(cause)) = stage { Err(Error::Account(cause)) } else { Ok(stage) }
}
