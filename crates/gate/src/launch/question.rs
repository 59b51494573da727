//! Asks before a server is started in a new way, or is first given a stored secret.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use askfirst_core::bounds::Bounds;
use askfirst_core::digest::Digest;
use askfirst_core::effects::Effects;
use askfirst_core::grant::{Grant, Scope};
use askfirst_core::launch::Launch;
use askfirst_core::names::{QuestionId, SecretName};
use askfirst_core::profile::Mode;
use askfirst_core::prompt::Answer;
use askfirst_core::session::{AnswerError, Moment};
use tokio::sync::watch;

use super::project;
use crate::clock::{Clock, timestamp};
use crate::error::{LaunchError, Result};
use crate::gate::Gate;
use crate::inbox::{Inbox, LaunchQuestion};
use crate::random::short_id;
use crate::sessions::{Live, OWN_HOST};
use crate::stores::Stores;

const OPEN_AFTER_TIMEOUT: Duration = Duration::from_secs(10 * 60);

/// A session's wait for the answer.
pub(super) struct Waiting {
    clock: Arc<Clock>,
    inbox: Arc<Inbox>,
    id: QuestionId,
    launch: Digest,
    /// When the host is told that nobody answered.
    lapses: Moment,
    answer: Option<watch::Receiver<Option<Answer>>>,
}

/// `None` if the server may start now.
pub(super) fn ask_if_new(
    gate: &Gate,
    stores: &Stores,
    live: &Live,
    launch: Launch,
    stored: BTreeSet<SecretName>,
) -> Result<Option<Waiting>> {
    let (key, now, digest) = (&live.key, gate.clock.now(), launch.digest);
    let terms = gate.terms.for_session(key)?;
    let (known, twin) = (&terms.record.launches, project::twin(&launch, &terms.record.launches));
    let earlier = known.iter().rfind(|known| known.project == launch.project);
    let before = earlier.or(twin).or(known.last()).filter(|_| !terms.record.knows_launch(&launch));
    let mut secrets = Vec::new();
    if gate.profiles.only_person_widens(stores)? {
        secrets.extend(stored.difference(&terms.record.secrets).cloned());
    }

    if before.is_none() && secrets.is_empty() {
        let asked = gate.inbox.asks_about_launch(|own| own == key);
        gate.records.update(stores, key, |record| {
            record.offered_launch.take_if(|_| !asked);
            record.accept_launch(&launch);
            record.secrets.extend(stored);
        })?;
        return Ok(None);
    }
    if gate.inbox.take_late_approval(key, digest) {
        live.note_launch_answer(digest, true);
    }
    if let Some(approved) = live.launch_answer(digest) {
        return check_approved(live, approved).map(|()| None);
    }

    let offered = before.map(|_| launch.clone());
    gate.records.update(stores, key, |record| record.offered_launch = offered)?;
    let (asker, patience) = live.with(|session| (session.asker(), session.host().patience));
    let unasked = match before {
        Some(_) => LaunchError::LineChanged(key.server.clone()),
        None => LaunchError::NewSecret(key.server.clone()),
    };
    if terms.rules.mode == Mode::Unattended || (asker.host == OWN_HOST && !gate.run_as.is_tray()) {
        return Err(unasked.into());
    }
    let mut detail = asker.about_launch(short_id().into(), before, &launch, &secrets);
    if let (Some(project), Some(_), None, []) = (&launch.project, twin, earlier, &secrets[..]) {
        let record = gate.records.get(stores, key)?;
        let reads_elsewhere = record.grants.iter().any(|grant| grant.scope == Scope::Reading);
        asker.about_project(&mut detail.prompt, project, reads_elsewhere);
    }
    let question = LaunchQuestion::new(key.clone(), launch, secrets, detail);
    let (id, answer) = gate.inbox.ask_launch(question).ok_or(unasked)?;
    let wait = terms.rules.ask_timeout.unwrap_or(patience);
    Ok(Some(Waiting {
        clock: gate.clock.clone(),
        inbox: gate.inbox.clone(),
        id,
        launch: digest,
        lapses: now + wait.saturating_sub(Duration::from_millis(500)),
        answer: Some(answer),
    }))
}

/// The sessions that wait hear of the answer only once it is stored.
pub fn answer(
    gate: &Gate,
    stores: &Stores,
    question: &LaunchQuestion,
    answer: Answer,
    always: bool,
) -> Result<()> {
    // A launch line is one thing, so the wider answers all mean the same here.
    let answer = match answer {
        Answer::Tool => Answer::Server,
        Answer::Once if always => Answer::Server,
        Answer::Block => Answer::Deny,
        Answer::Once | Answer::Within | Answer::Reading | Answer::Server | Answer::Deny => answer,
    };
    let prompt = question.prompt();
    prompt.check(answer)?;
    if !gate.inbox.withdraw(&prompt.id) {
        return Err(AnswerError::Closed.into());
    }
    if answer == Answer::Once && !question.is_awaited() {
        gate.inbox.keep_late_approval(question);
    }
    let LaunchQuestion { key, launch, secrets, .. } = question;
    gate.records.update(stores, key, |record| {
        record.offered_launch.take_if(|offered| offered.is_same(launch));
        if matches!(answer, Answer::Server | Answer::Reading) {
            record.accept_launch(launch);
            record.secrets.extend(secrets.iter().cloned());
        }
        if answer == Answer::Reading {
            record.grants.add(Grant {
                bounds: Some(Bounds::default()),
                granted: Some(timestamp()),
                project: launch.project.clone(),
                ..Grant::new(Scope::Reading, Effects::READ)
            });
        }
    })?;
    if let Some(project) = launch.project.as_ref().filter(|_| answer == Answer::Reading) {
        let reason = format!("the answer reading: reading in {}, always", project.name());
        gate.audit.note(key, None, "grant", "granted", &reason);
    }
    let decision = if answer.approves() { "approved" } else { "denied" };
    gate.audit.note(key, None, "launch", decision, &launch.text());
    question.settle(answer);
    Ok(())
}

impl Waiting {
    pub async fn answer(mut self, live: &Live) -> Result<()> {
        let answer = match &mut self.answer {
            Some(answer) => answer.wait_for(Option::is_some).await.ok().and_then(|answer| *answer),
            None => None,
        };
        let answer = answer.ok_or_else(|| LaunchError::AnswerNotStored(live.key.server.clone()))?;
        // The record holds the answer that lasts.
        if matches!(answer, Answer::Once | Answer::Deny) {
            live.note_launch_answer(self.launch, answer.approves());
        }
        check_approved(live, answer.approves())
    }
}

impl Drop for Waiting {
    /// A question whose host gave up stays open, so that approving it serves the next start.
    fn drop(&mut self) {
        let answered = self.answer.take().is_some_and(|answer| answer.borrow().is_some());
        if answered || self.clock.now() < self.lapses {
            return self.inbox.withdraw_unawaited_launch(&self.id);
        }
        let (inbox, id) = (self.inbox.clone(), self.id.clone());
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(async move {
                tokio::time::sleep(OPEN_AFTER_TIMEOUT).await;
                inbox.withdraw_unawaited_launch(&id);
            });
        }
    }
}

fn check_approved(live: &Live, approved: bool) -> Result<()> {
    if approved { Ok(()) } else { Err(LaunchError::Denied(live.key.server.clone()).into()) }
}
