//! Asks before a server is started in a new way, or is first given a stored secret. The question
//! is the gate's and not a session's: hosts start several copies, and give up on a slow one.

use std::collections::BTreeSet;
use std::time::Duration;

use askfirst_core::digest::Digest;
use askfirst_core::launch::Launch;
use askfirst_core::names::{QuestionId, SecretName};
use askfirst_core::profile::Mode;
use askfirst_core::prompt::{Answer, Detail, Prompt};
use askfirst_core::record::Record;
use askfirst_core::session::{AnswerError, Moment};
use tokio::sync::watch;

use crate::gate::{Gate, nonce};
use crate::own_host::OWN_HOST;
use crate::state::{Key, Live, State};

const OPEN_AFTER_TIMEOUT: Duration = Duration::from_secs(10 * 60);
const LATE_APPROVAL: Duration = Duration::from_secs(2 * 60);
const MOST_QUESTIONS: usize = 100;

pub struct LaunchQuestion {
    key: Key,
    launch: Launch,
    secrets: Vec<SecretName>,
    detail: Detail,
    pub asked: Moment,
    /// Each session that waits holds a receiver.
    approved: watch::Sender<Option<bool>>,
}

/// A `once` that came after its host had gone.
pub struct LateLaunch {
    key: Key,
    launch: Digest,
    until: Moment,
}

/// A session's wait for the answer.
pub struct Waiting {
    gate: Gate,
    id: QuestionId,
    launch: Digest,
    /// When the host is told that nobody answered.
    lapses: Moment,
    approved: Option<watch::Receiver<Option<bool>>>,
}

impl LaunchQuestion {
    pub fn id(&self) -> &QuestionId {
        &self.detail.prompt.id
    }

    pub fn prompt(&self) -> Prompt {
        Prompt { waiting: self.approved.receiver_count() as u32, ..self.detail.prompt.clone() }
    }

    pub fn detail(&self) -> Detail {
        Detail { prompt: self.prompt(), ..self.detail.clone() }
    }
}

impl State {
    /// Approves the questions that the record now answers.
    pub fn settle_launch_questions(&mut self, key: &Key, record: &Record) {
        let answered = |question: &mut LaunchQuestion| {
            question.key == *key
                && record.knows_launch(&question.launch)
                && question.secrets.iter().all(|name| record.secrets.contains(name))
        };
        for question in self.launch_questions.extract_if(.., answered) {
            question.approved.send_replace(Some(true));
        }
    }
}

impl Gate {
    /// `None` if the server may start now.
    pub(super) fn clear_launch(
        &self,
        live: &Live,
        launch: Launch,
        stored: BTreeSet<SecretName>,
    ) -> Result<Option<Waiting>, String> {
        let (key, now) = (&live.key, self.clock.now());
        let terms = self.state.lock().session_terms(key)?;
        let before = terms.record.launches.last().filter(|_| !terms.record.knows_launch(&launch));
        let secrets: Vec<SecretName> = stored.difference(&terms.record.secrets).cloned().collect();
        let secrets = if self.person_rules()? { secrets } else { Vec::new() };

        if before.is_none() && secrets.is_empty() {
            let asked =
                self.state.lock().launch_questions.iter().any(|question| question.key == *key);
            self.update(key, |record| {
                record.offered_launch.take_if(|_| !asked);
                record.accept_launch(&launch);
                record.secrets.extend(stored);
            })?;
            return Ok(None);
        }
        let is_late = |late: &mut LateLaunch| {
            late.key == *key && late.launch == launch.digest && now < late.until
        };
        if self.state.lock().late_launches.extract_if(.., is_late).next().is_some() {
            live.memory.lock().launch_answer = Some((launch.digest, true));
        }
        let answered =
            live.memory.lock().launch_answer.filter(|(digest, _)| *digest == launch.digest);
        if let Some((_, approved)) = answered {
            return if approved { Ok(None) } else { Err(denied(key)) };
        }

        self.update(key, |record| record.offered_launch = before.map(|_| launch.clone()))?;
        let (asker, patience) = live.with(|session| (session.asker(), session.host().patience));
        let nobody_to_ask = terms.rules.mode == Mode::Unattended
            || (asker.host == OWN_HOST && !self.face.is_tray());
        let mut state = self.state.lock();
        if nobody_to_ask || state.launch_questions.len() >= MOST_QUESTIONS {
            let what = if before.is_some() {
                "its launch line has changed"
            } else {
                "it would be given a stored secret"
            };
            return Err(format!(
                "{} was not started: {what}, and its owner has not acknowledged that.",
                key.server
            ));
        }
        let same = |question: &LaunchQuestion| {
            question.key == *key
                && question.launch.digest == launch.digest
                && question.secrets == secrets
        };
        let index = state.launch_questions.iter().position(same).unwrap_or_else(|| {
            state.launch_questions.push(LaunchQuestion {
                detail: asker.about_launch(nonce().into(), before, &launch, &secrets),
                key: key.clone(),
                launch: launch.clone(),
                secrets: secrets.clone(),
                asked: now,
                approved: watch::Sender::new(None),
            });
            state.launch_questions.len() - 1
        });
        let question = &state.launch_questions[index];
        Ok(Some(Waiting {
            gate: self.clone(),
            id: question.id().clone(),
            launch: launch.digest,
            lapses: now
                + terms
                    .rules
                    .ask_timeout
                    .unwrap_or(patience)
                    .saturating_sub(Duration::from_millis(500)),
            approved: Some(question.approved.subscribe()),
        }))
    }

    pub(crate) fn answer_launch(
        &self,
        id: &QuestionId,
        answer: Answer,
        always: bool,
    ) -> Result<(), String> {
        // A launch line is one thing, so the wider answers all mean the same here.
        let answer = match answer {
            Answer::Tool => Answer::Server,
            Answer::Once if always => Answer::Server,
            Answer::Block => Answer::Deny,
            Answer::Once | Answer::Reading | Answer::Server | Answer::Deny => answer,
        };
        let mut state = self.state.lock();
        let index = state.launch_questions.iter().position(|question| question.id() == id);
        let index = index.ok_or_else(|| AnswerError::Closed.to_string())?;
        state.launch_questions[index]
            .detail
            .prompt
            .check(answer)
            .map_err(|error| error.to_string())?;
        let LaunchQuestion { key, launch, secrets, approved, .. } =
            state.launch_questions.remove(index);
        let now = self.clock.now();
        state.late_launches.retain(|late| now < late.until);
        if answer == Answer::Once && approved.receiver_count() == 0 {
            state.late_launches.push(LateLaunch {
                key: key.clone(),
                launch: launch.digest,
                until: now + LATE_APPROVAL,
            });
        }
        drop(state);
        self.changed();

        self.update(&key, |record| {
            record.offered_launch.take_if(|offered| offered.is_same(&launch));
            if answer == Answer::Server {
                record.accept_launch(&launch);
                record.secrets.extend(secrets);
            }
        })?;
        self.journal(
            &key,
            None,
            "launch",
            if answer.approves() { "approved" } else { "denied" },
            &launch.text(),
        );
        approved.send_replace(Some(answer.approves()));
        Ok(())
    }

    fn withdraw_unawaited(&self, id: &QuestionId) {
        let unawaited = |question: &LaunchQuestion| {
            question.id() == id && question.approved.receiver_count() == 0
        };
        self.state.lock().launch_questions.retain(|question| !unawaited(question));
        self.changed();
    }
}

impl Waiting {
    pub async fn answer(mut self, live: &Live) -> Result<(), String> {
        let answer = match &mut self.approved {
            Some(approved) => {
                approved.wait_for(Option::is_some).await.ok().and_then(|answer| *answer)
            }
            None => None,
        };
        let unstored = || {
            format!(
                "{} was not started: the answer could not be stored in the keyring.",
                live.key.server
            )
        };
        let approved = answer.ok_or_else(unstored)?;
        live.memory.lock().launch_answer = Some((self.launch, approved));
        if approved { Ok(()) } else { Err(denied(&live.key)) }
    }
}

impl Drop for Waiting {
    /// A question whose host gave up stays open, so that approving it serves the next start.
    fn drop(&mut self) {
        let answered = self.approved.take().is_some_and(|approved| approved.borrow().is_some());
        if answered || self.gate.clock.now() < self.lapses {
            return self.gate.withdraw_unawaited(&self.id);
        }
        let (gate, id) = (self.gate.clone(), self.id.clone());
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(async move {
                tokio::time::sleep(OPEN_AFTER_TIMEOUT).await;
                gate.withdraw_unawaited(&id);
            });
        }
    }
}

fn denied(key: &Key) -> String {
    format!("The user denied this way of starting {}. Nothing was started.", key.server)
}
