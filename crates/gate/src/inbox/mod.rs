//! Owns the one list of everything that waits for the person.
//!
//! The question about a call is part of its session's state machine, which withdraws it when the
//! call is cancelled or times out. The inbox reads those from the sessions, and keeps the rest.

mod launch;
mod log;
mod pending;

use std::sync::Arc;
use std::time::Duration;

use askfirst_api::Request;
use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, QuestionId};
use askfirst_core::prompt::{Answer, Detail};
use askfirst_core::record::Record;
use askfirst_core::session::{AnswerError, Moment};
pub use launch::LaunchQuestion;
pub use log::log_questions;
use parking_lot::Mutex;
pub use pending::{About, Pending, sign_in_view};
use tokio::sync::watch;

use crate::clock::Clock;
use crate::error::Result;
use crate::events::Events;
use crate::key::Key;
use crate::random::short_id;
use crate::sessions::Sessions;

const MOST_COMMANDS: usize = 20;
const MOST_LAUNCHES: usize = 100;
/// How long a `once` that came after its host had gone serves the next start.
const LATE_APPROVAL: Duration = Duration::from_secs(2 * 60);

pub struct Inbox {
    clock: Arc<Clock>,
    events: Arc<Events>,
    sessions: Arc<Sessions>,
    posted: Mutex<Vec<Pending>>,
    /// Each with its launch line, and the moment that it lapses.
    late_approvals: Mutex<Vec<(Key, Digest, Moment)>>,
}

impl Inbox {
    pub fn new(clock: Arc<Clock>, events: Arc<Events>, sessions: Arc<Sessions>) -> Self {
        Self { clock, events, sessions, posted: Mutex::default(), late_approvals: Mutex::default() }
    }

    /// Oldest first.
    pub fn list(&self) -> Vec<Pending> {
        let mut all = self.posted.lock().clone();
        for live in self.sessions.all() {
            all.extend(live.session().prompts().map(|(asked, prompt)| Pending {
                id: prompt.id.clone(),
                asked,
                about: About::Call { live: live.clone(), prompt: Box::new(prompt) },
            }));
        }
        all.sort_by_key(|pending| pending.asked);
        all
    }

    pub fn find(&self, id: &QuestionId) -> Result<Pending> {
        let found = self.list().into_iter().find(|pending| pending.id == *id);
        Ok(found.ok_or(AnswerError::Closed)?)
    }

    /// A question about a call or a launch in full, even while its answer is being stored.
    pub fn detail(&self, id: &QuestionId) -> Result<Detail> {
        let launch =
            launches(&self.posted.lock()).find(|(own, _)| *own == id).map(|it| it.1.detail());
        let call = || self.sessions.all().iter().find_map(|live| live.session().detail(id));
        Ok(launch.or_else(call).ok_or(AnswerError::Closed)?)
    }

    pub fn post(&self, id: QuestionId, about: About) {
        self.posted.lock().push(Pending { id, asked: self.clock.now(), about });
        self.events.changed();
    }

    /// Returns whether it was still there.
    pub fn withdraw(&self, id: &QuestionId) -> bool {
        self.withdraw_where(|pending| pending.id == *id)
    }

    fn withdraw_where(&self, is_over: impl Fn(&Pending) -> bool) -> bool {
        let withdrawn = self.posted.lock().extract_if(.., |pending| is_over(pending)).count() > 0;
        if withdrawn {
            self.events.changed();
        }
        withdrawn
    }

    /// It replaces a command that reads the same and, if too many wait, the oldest.
    pub fn hold_command(
        &self,
        title: String,
        details: Vec<String>,
        request: Request,
    ) -> QuestionId {
        self.withdraw_where(|pending| {
            matches!(&pending.about, About::Command { title: own, details: lines, .. }
                if *own == title && *lines == details)
        });
        let mut posted = self.posted.lock();
        let is_command = |pending: &Pending| matches!(pending.about, About::Command { .. });
        if posted.iter().filter(|pending| is_command(pending)).count() >= MOST_COMMANDS
            && let Some(oldest) = posted.iter().position(is_command)
        {
            posted.remove(oldest);
        }
        drop(posted);
        let id = QuestionId::from(short_id());
        self.post(id.clone(), About::Command { title, details, request: Box::new(request) });
        id
    }

    /// A profile has at most one edit that waits.
    pub fn set_edit(&self, profile: &ProfileName, edit: Option<QuestionId>) {
        self.withdraw_where(|pending| matches!(&pending.about, About::Edit(own) if own == profile));
        if let Some(id) = edit {
            self.post(id, About::Edit(profile.clone()));
        }
    }

    /// Posts the question, or joins one that asks the same. `None` if too many wait.
    pub fn ask_launch(
        &self,
        question: LaunchQuestion,
    ) -> Option<(QuestionId, watch::Receiver<Option<Answer>>)> {
        let mut posted = self.posted.lock();
        if launches(&posted).count() >= MOST_LAUNCHES {
            return None;
        }
        if let Some((id, same)) = launches(&posted).find(|(_, open)| open.is_same(&question)) {
            return Some((id.clone(), same.subscribe()));
        }
        let (id, answer) = (question.prompt().id, question.subscribe());
        let about = About::Launch(Arc::new(question));
        posted.push(Pending { id: id.clone(), asked: self.clock.now(), about });
        Some((id, answer))
    }

    pub fn asks_about_launch(&self, wanted: impl Fn(&Key) -> bool) -> bool {
        launches(&self.posted.lock()).any(|(_, question)| wanted(&question.key))
    }

    pub fn withdraw_unawaited_launch(&self, id: &QuestionId) {
        self.withdraw_where(|pending| {
            pending.id == *id && matches!(&pending.about, About::Launch(it) if !it.is_awaited())
        });
        // If it stays, fewer sessions wait for it.
        self.events.changed();
    }

    /// Approves the launches that a server's record now acknowledges.
    pub fn settle_launches(&self, key: &Key, record: &Record) {
        self.withdraw_where(|pending| {
            let About::Launch(question) = &pending.about else { return false };
            let is_answered = question.is_answered_by(key, record);
            if is_answered {
                question.settle(Answer::Server);
            }
            is_answered
        });
    }

    pub fn keep_late_approval(&self, question: &LaunchQuestion) {
        let (now, mut late) = (self.clock.now(), self.late_approvals.lock());
        late.retain(|(.., until)| now < *until);
        late.push((question.key.clone(), question.launch.digest, now + LATE_APPROVAL));
    }

    pub fn end_late_approvals(&self) {
        self.late_approvals.lock().clear();
    }

    /// Each serves one start.
    pub fn take_late_approval(&self, key: &Key, launch: Digest) -> bool {
        let (now, mut late) = (self.clock.now(), self.late_approvals.lock());
        let found = late.iter().position(|it| it.0 == *key && it.1 == launch && now < it.2);
        found.map(|index| late.remove(index)).is_some()
    }
}

fn launches(posted: &[Pending]) -> impl Iterator<Item = (&QuestionId, &LaunchQuestion)> {
    posted.iter().filter_map(|pending| {
        let About::Launch(question) = &pending.about else { return None };
        Some((&pending.id, &**question))
    })
}
