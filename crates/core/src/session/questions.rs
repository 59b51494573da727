//! The questions that wait for the person, and what an answer does.
//!
//! An answer takes two steps, [`Session::plan`] and [`Session::settle`], because between them the
//! gate stores what is to last. No call runs on an answer that could not be stored.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;

use super::approvals::{Pass, Ticket};
use super::calls::{Call, json};
use super::refusal::NotRun;
use super::{Action, Alert, Moment, Session};
use crate::consent::{Concern, Guard};
use crate::definition::Definition;
use crate::grant::Grant;
use crate::listing::Listing;
use crate::names::{QuestionId, SessionId, ToolName};
use crate::prompt::{Answer, Detail, Prompt};
use crate::record::{Record, Timestamp};
use crate::sampling::is_sampling;
use crate::terms::{Assessment, Terms};
use crate::utilities::Utility;

const MOST_QUESTIONS: usize = 100;
const OPEN_AFTER_TIMEOUT: Duration = Duration::from_secs(10 * 60);
/// A call with less time left than this is not worth a prompt of its own.
const NEARLY_OVER: Duration = Duration::from_secs(3);

pub struct Question {
    prompt: Prompt,
    asked: Moment,
    /// As they were when it was asked, so that an answer reaches no further than its prompt said.
    terms: Arc<Terms>,
    listing: Listing,
    tool: Assessment,
    arguments: Bytes,
    ticket: Ticket,
    guard: Option<Guard>,
    alert: Option<Arc<Alert>>,
    shows: Shows,
    /// Between `plan` and `settle`.
    being_answered: bool,
}

#[derive(PartialEq)]
enum Shows {
    Waiting(askfirst_wire::Id),
    /// Its call timed out. It stays open until this moment, for the host's retry.
    Lapsed(Moment),
}

/// What an answer will do.
#[derive(Debug)]
pub struct Plan {
    question: QuestionId,
    session: SessionId,
    pub tool: ToolName,
    pub answer: Answer,
    pub always: bool,
    pub grant: Option<Grant>,
    pub acknowledged: Vec<Arc<Definition>>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum AnswerError {
    #[error("That question is no longer open: it was answered, withdrawn or has expired.")]
    Closed,
    #[error("\"{0}\" is not an answer to this question. It takes {1}.")]
    NotOffered(&'static str, String),
    #[error("\"{0}\" cannot be remembered. Only tool, reading and server can.")]
    NotLasting(&'static str),
}

impl Prompt {
    pub fn check(&self, answer: Answer) -> Result<(), AnswerError> {
        let offered = || self.offers.iter().map(|offer| offer.answer);
        if offered().any(|own| own == answer) {
            return Ok(());
        }
        Err(AnswerError::NotOffered(
            answer.name(),
            offered().map(Answer::name).collect::<Vec<_>>().join(", "),
        ))
    }
}

impl Plan {
    /// Makes the lasting part of the answer.
    pub fn apply(&self, record: &mut Record, now: Timestamp) {
        if !self.acknowledged.is_empty() {
            record.acknowledge(&self.acknowledged, &[], now);
        }
        if let Some(grant) = self.grant.clone().filter(|_| self.always) {
            record.grants.add(grant);
        }
        if self.answer == Answer::Block {
            record.blocked.insert(self.tool.clone());
        }
    }
}

impl Session {
    /// Each open question, with the moment it was asked.
    pub fn prompts(&self) -> impl Iterator<Item = (Moment, Prompt)> {
        self.questions
            .iter()
            .filter(|question| !question.being_answered)
            .map(|question| (question.asked, self.prompt(question)))
    }

    pub fn detail(&self, id: &QuestionId) -> Option<Detail> {
        let question = self.question(id)?;
        let Question { terms, tool, arguments, alert, .. } = question;
        Some(Detail {
            read: alert.as_ref().map(|alert| alert.findings.clone()).unwrap_or_default(),
            ..Detail::of_call(self.prompt(question), terms, tool, json(arguments))
        })
    }

    pub fn has_question(&self, id: &QuestionId) -> bool {
        self.question(id).is_some()
    }

    fn prompt(&self, question: &Question) -> Prompt {
        let waiting =
            self.calls.iter().filter(|call| call.question.as_ref() == Some(&question.prompt.id));
        Prompt { waiting: waiting.count() as u32, ..question.prompt.clone() }
    }

    fn question(&self, id: &QuestionId) -> Option<&Question> {
        self.questions.iter().find(|question| question.prompt.id == *id)
    }

    pub fn plan(
        &mut self,
        now: Moment,
        id: &QuestionId,
        answer: Answer,
        always: bool,
    ) -> Result<Plan, AnswerError> {
        self.tick(now);
        let open = self
            .questions
            .iter_mut()
            .find(|question| question.prompt.id == *id && !question.being_answered);
        let question = open.ok_or(AnswerError::Closed)?;
        // For the use of the model, approving the server can mean nothing more.
        let is_alias = answer == Answer::Server && is_sampling(&question.tool.tool);
        let answer = if is_alias { Answer::Tool } else { answer };
        question.prompt.check(answer)?;
        if always && answer == Answer::Once {
            return Err(AnswerError::NotLasting(answer.name()));
        }
        question.being_answered = true;
        let reach = question.terms.reach(answer, &question.tool, &question.listing);
        let covered = reach.iter().flat_map(|reach| &reach.covered).map(|tool| tool.tool.clone());
        Ok(Plan {
            question: id.clone(),
            session: self.id.clone(),
            tool: question.tool.tool.name().clone(),
            answer,
            always,
            acknowledged: covered
                .filter(|tool| Utility::of(tool).is_none() && !is_sampling(tool))
                .collect(),
            grant: reach.map(|reach| reach.grant),
        })
    }

    /// Carries out a plan, or refuses its calls if its lasting part could not be stored.
    pub fn settle(&mut self, now: Moment, plan: &Plan, stored: Result<(), &str>) {
        self.tick(now);
        let question =
            self.questions.extract_if(.., |question| question.prompt.id == plan.question).next();
        let waits = |call: &Call| call.question.as_ref() == Some(&plan.question);
        match (stored, plan.answer) {
            (Err(cause), _) => drop(self.refuse_where(&NotRun::Fault(cause), waits)),
            (Ok(()), Answer::Block) => drop(self.refuse_where(&NotRun::Blocked, waits)),
            (Ok(()), Answer::Deny) => drop(self.refuse_where(&NotRun::Denied, waits)),
            (Ok(()), _) if plan.session != self.id => {}
            (Ok(()), Answer::Once | Answer::Tool | Answer::Reading | Answer::Server) => {
                plan.grant
                    .iter()
                    .filter(|_| !plan.always)
                    .for_each(|grant| self.approvals.grants.add(grant.clone()));
                question
                    .into_iter()
                    .for_each(|question| self.approve_shown(&question, plan.answer));
            }
        }
        if stored.is_ok() && plan.answer != Answer::Block {
            self.approvals.note_answer(&plan.tool, plan.answer.approves());
        }
        self.actions.push_back(Action::Changed);
        self.detach_from_closed_questions();
        self.judge_waiting();
        self.fetch_tools_if_needed();
    }

    fn approve_shown(&mut self, question: &Question, answer: Answer) {
        let reason = match answer {
            Answer::Tool => "the answer tool",
            Answer::Reading => "the answer reading",
            Answer::Server => "the answer server",
            Answer::Once | Answer::Deny | Answer::Block => "the answer once",
        };
        let shown = self.calls.iter_mut().find(|call| match &question.shows {
            Shows::Waiting(id) => call.id == *id,
            Shows::Lapsed(_) => {
                call.question.as_ref() == Some(&question.prompt.id)
                    && call.ticket(&question.tool) == question.ticket
            }
        });
        match shown {
            Some(call) => call.approved = Some((question.ticket.definition, reason)),
            None => self.approvals.add(Pass::late(question.ticket, self.now)),
        }
    }

    /// Puts a call on the question for its tool, which is made if need be. False at the limit.
    pub(super) fn ask(
        &mut self,
        call: &mut Call,
        concern: Concern,
        terms: &Arc<Terms>,
        listing: &Listing,
        tool: Assessment,
    ) -> bool {
        let guards = self.guards(call, &tool);
        let guard = guards.first().map(|(guard, _)| *guard);
        // A call that a guard stops never hides behind one that it does not.
        let about_tool = |question: &Question| {
            question.ticket.definition == tool.tool.digest()
                && (guard.is_none() || question.guard.is_some())
        };
        if call.question.as_ref().and_then(|id| self.question(id)).is_some_and(about_tool) {
            return true;
        }
        self.leave_question(call);
        call.deadline = call.deadline.min(self.now + self.ask_timeout());
        self.actions.push_back(Action::Changed);

        let ticket = call.ticket(&tool);
        let same_call =
            self.questions.iter().position(|own| own.ticket == ticket && about_tool(own));
        let same_tool = || {
            self.questions
                .iter()
                .position(|own| about_tool(own) && matches!(own.shows, Shows::Waiting(_)))
        };
        if let Some(question) = same_call.or_else(same_tool).map(|index| &mut self.questions[index])
        {
            if let Shows::Lapsed(_) = question.shows {
                question.shows = Shows::Waiting(call.id.clone());
            }
            call.question = Some(question.prompt.id.clone());
            return true;
        }

        if self.questions.len() >= MOST_QUESTIONS {
            let lapsed = self
                .questions
                .iter()
                .position(|question| matches!(question.shows, Shows::Lapsed(_)));
            let Some(oldest) = lapsed else { return false };
            self.questions.remove(oldest);
        }
        let id = QuestionId::from(self.fresh_name());
        call.question = Some(id.clone());
        let listing: Listing =
            listing.tools().cloned().chain(self.utilities(terms, listing)).collect();
        let arguments = self.shown_arguments(call);
        let (asker, alert) = (self.asker(), self.alert_for(&tool).cloned());
        let concern =
            guard.filter(|_| !tool.standing.is_unreviewed()).map_or(concern, Concern::Guard);
        let prompt = asker.about_call(id, concern, (terms, &listing, &tool), json(&arguments));
        self.questions.push(Question {
            prompt: asker.with_guards(prompt, &tool, guards),
            guard,
            alert,
            asked: self.now,
            terms: terms.clone(),
            listing,
            tool,
            arguments,
            ticket,
            shows: Shows::Waiting(call.id.clone()),
            being_answered: false,
        });
        true
    }

    pub(super) fn is_being_answered(&self, call: &Call) -> bool {
        call.question
            .as_ref()
            .and_then(|id| self.question(id))
            .is_some_and(|question| question.being_answered)
    }

    /// A question ends with the call that it shows. Any others are asked about under a new id, so
    /// that a click meant for one call never releases another.
    pub(super) fn leave_question(&mut self, call: &Call) {
        if call.question.is_some() {
            self.questions.retain(
                |question| !matches!(&question.shows, Shows::Waiting(id) if *id == call.id),
            );
            self.actions.push_back(Action::Changed);
        }
    }

    /// Returns whether any call lost its question.
    pub(super) fn detach_from_closed_questions(&mut self) -> bool {
        let mut detached = false;
        for call in &mut self.calls {
            let closed = |id: &mut QuestionId| {
                self.questions.iter().all(|question| question.prompt.id != *id)
            };
            detached |= call.question.take_if(closed).is_some();
        }
        detached
    }

    /// Keeps open the questions whose calls are about to be refused for time.
    pub(super) fn lapse_questions(&mut self) {
        for question in &mut self.questions {
            let over = |call: &Call| {
                call.deadline <= self.now && question.shows == Shows::Waiting(call.id.clone())
            };
            if self.calls.iter().any(over) {
                question.shows = Shows::Lapsed(self.now + OPEN_AFTER_TIMEOUT);
                for call in
                    self.calls.iter_mut().filter(|call| call.deadline > self.now + NEARLY_OVER)
                {
                    call.question.take_if(|id| *id == question.prompt.id);
                }
            }
        }
    }

    pub(super) fn expire_questions(&mut self) {
        self.close_pointless_questions();
        let closings = self.questions.iter().filter_map(|question| match question.shows {
            Shows::Lapsed(until) => Some(until),
            Shows::Waiting(_) => None,
        });
        closings.min().into_iter().for_each(|next| self.wake(next));
    }

    /// Closes each timed-out question that has expired, or whose retry would no longer ask, and the
    /// oldest of them while their arguments add up to more than one message.
    pub(super) fn close_pointless_questions(&mut self) {
        let mut questions = std::mem::take(&mut self.questions);
        let before = questions.len();
        let size = |question: &Question| match question.shows {
            Shows::Lapsed(_) => question.arguments.len(),
            Shows::Waiting(_) => 0,
        };
        let mut bytes: usize = questions.iter().map(size).sum();
        questions.retain(|question| {
            let fits = bytes <= askfirst_wire::MAX_MESSAGE || size(question) == 0;
            bytes -= size(question);
            fits || question.being_answered
        });
        questions.retain(|question| match (&question.shows, self.terms(), self.tools.listing()) {
            (Shows::Waiting(_), ..) => true,
            (Shows::Lapsed(until), Ok(terms), Some(listing)) => {
                self.now < *until
                    && (question.being_answered
                        || self.would_ask(&terms, listing, &question.tool.tool, question.guard))
            }
            (Shows::Lapsed(_), ..) => false,
        });
        if questions.len() < before {
            self.actions.push_back(Action::Changed);
        }
        self.questions = questions;
    }
}
