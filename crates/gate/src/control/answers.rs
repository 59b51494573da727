//! Shows and answers questions.

use std::sync::Arc;

use askfirst_core::names::QuestionId;
use askfirst_core::prompt::{Answer, Detail};
use askfirst_core::session::{AnswerError, Plan};

use crate::clock::timestamp;
use crate::gate::Gate;
use crate::state::{Key, Live};
use askfirst_api::AnswerQuestion;

impl Gate {
    pub(super) fn detail(&self, id: &QuestionId) -> Result<Detail, String> {
        let launch = self
            .state
            .lock()
            .launch_questions
            .iter()
            .find(|question| question.id() == id)
            .map(|question| question.detail());
        let detail = launch.or_else(|| self.asker_of(id)?.session.lock().detail(id));
        detail.ok_or_else(|| AnswerError::Closed.to_string())
    }

    fn asker_of(&self, id: &QuestionId) -> Option<Arc<Live>> {
        self.state.lock().sessions.iter().find(|live| live.session.lock().has_question(id)).cloned()
    }

    pub(super) async fn answer(
        &self,
        AnswerQuestion { id, answer, always }: AnswerQuestion,
    ) -> Result<(), String> {
        match self.asker_of(&id) {
            None => self.at_desk(move |gate| gate.answer_launch(&id, answer, always)).await,
            // These two store nothing, so they need not wait for the keyring.
            Some(live) if matches!(answer, Answer::Once | Answer::Deny) => {
                self.answer_call(&live, &id, answer, always)
            }
            Some(live) => {
                self.at_desk(move |gate| gate.answer_call(&live, &id, answer, always)).await
            }
        }
    }

    fn answer_call(
        &self,
        live: &Live,
        id: &QuestionId,
        answer: Answer,
        always: bool,
    ) -> Result<(), String> {
        let plan = live.with(|session| session.plan(self.clock.now(), id, answer, always));
        let plan = plan.map_err(|error| error.to_string())?;
        let stored = self.store_plan(&live.key, &plan);
        live.with(|session| {
            session.settle(
                self.clock.now(),
                &plan,
                stored.as_ref().copied().map_err(String::as_str),
            )
        });
        self.changed();
        stored
    }

    fn store_plan(&self, key: &Key, plan: &Plan) -> Result<(), String> {
        let reason = format!("the answer {}", plan.answer.name());
        if plan.answer == Answer::Block {
            self.journal(key, Some(&plan.tool), "block", "blocked", &reason);
            return self.narrow(key, |record| plan.apply(record, timestamp()));
        }
        let Some(grant) = &plan.grant else { return Ok(()) };
        let before = self.record(key)?;
        self.update(key, |record| plan.apply(record, timestamp()))?;
        let is_new = |tool: &&Arc<askfirst_core::definition::Definition>| {
            before.version_of(tool).is_none_or(|version| version.acknowledged.is_none())
        };
        self.journal_acknowledged(
            key,
            plan.acknowledged.iter().filter(is_new).map(|tool| tool.name().clone()).collect(),
            &reason,
        );
        let duration = if plan.always { "always" } else { "for the session" };
        self.journal(
            key,
            grant.scope.tool(),
            "grant",
            "granted",
            &format!("{reason}: {}, {duration}", grant.label()),
        );
        Ok(())
    }
}
