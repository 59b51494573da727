//! The questions that wait for the person, and what an answer does.
//!
//! An answer takes two steps, [`Session::plan`] and [`Session::settle`], because between them the
//! gate stores what is to last. No call runs on an answer that could not be stored.

use std::sync::Arc;
use std::time::Duration;

use askfirst_inspect::targets::{PathRole, PathUse};
use bytes::Bytes;

use super::approvals::{Pass, Ticket};
use super::calls::{Call, json};
use super::refusal::NotRun;
use super::{Action, Alert, AnswerError, Moment, Plan, Session};
use crate::bounds::{Aims, Bounds};
use crate::consent::{Concern, Guard, Standing};
use crate::definition::Definition;
use crate::grant::Grant;
use crate::listing::Listing;
use crate::names::QuestionId;
use crate::prompt::{self, Answer, Choice, Detail, Grounds, Prompt, Provenance};
use crate::reach::Asked;
use crate::rewrite::Rewrite;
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
    aims: Arc<Aims>,
    /// Its targets, to look others up in.
    bounds: Bounds,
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

    /// What the call that a question shows would write into its one file, if that can be told.
    pub fn rewrite(&self, id: &QuestionId) -> Option<Rewrite> {
        let Question { tool, arguments, .. } = self.question(id)?;
        let found = tool.tool.finder().find(tool.effects, json(arguments)).ok()?;
        let [PathUse { text, role: PathRole::Changed }] = &found.paths[..] else { return None };
        Rewrite::of(tool.tool.name().as_str(), text.clone(), json(arguments))
    }

    pub fn has_question(&self, id: &QuestionId) -> bool {
        self.question(id).is_some()
    }

    fn prompt(&self, question: &Question) -> Prompt {
        let waiting =
            || self.calls.iter().filter(|call| call.question.as_ref() == Some(&question.prompt.id));
        Prompt {
            waiting: waiting().count() as u32,
            deadline: waiting().next().map(|call| self.time_at(call.deadline)),
            ..question.prompt.clone()
        }
    }

    fn question(&self, id: &QuestionId) -> Option<&Question> {
        self.questions.iter().find(|question| question.prompt.id == *id)
    }

    pub fn plan(
        &mut self,
        now: Moment,
        id: &QuestionId,
        mut choice: Choice,
    ) -> Result<Plan, AnswerError> {
        self.tick(now);
        let time = self.time_at(self.now);
        let open = self
            .questions
            .iter_mut()
            .find(|question| question.prompt.id == *id && !question.being_answered);
        let question = open.ok_or(AnswerError::Closed)?;
        // For the use of the model, approving the server can mean nothing more.
        if choice.answer == Answer::Server && is_sampling(&question.tool.tool) {
            choice.answer = Answer::Tool;
        }
        question.prompt.check(choice.answer)?;
        choice.check(time)?;
        let Question { terms, listing, tool, aims, .. } = &*question;
        let asked = Asked { terms, listing, tool, targets: &aims.targets, user: &self.user };
        let reach = asked.reach(choice.answer, choice.breadth);
        if reach.is_none() && choice.breadth.is_some() {
            return Err(AnswerError::NoSuchBreadth(choice.answer.name()));
        }
        let name = tool.tool.name().clone();
        let covered = || reach.iter().flat_map(|reach| &reach.covered);
        let is_bounded = |tool: &&Assessment| {
            choice.answer == Answer::Within
                && (tool.standing != Standing::Acknowledged || *tool.tool.name() == name)
        };
        let bounded = covered().filter(is_bounded).map(|tool| tool.tool.name().clone()).collect();
        let as_listed = |Assessment { tool, .. }: &Assessment| {
            listing.get(tool.name().as_str()).filter(|own| *own == tool).unwrap_or(tool).clone()
        };
        let is_listed = |tool: &Arc<Definition>| {
            Utility::of(tool).is_none() && !is_sampling(tool) && !tool.is_unlisted()
        };
        let acknowledged = covered().map(as_listed).filter(is_listed).collect();
        let grant =
            reach.map(|it| Grant { granted: Some(time), expires: choice.until, ..it.grant });
        let words = choice.reason.take().filter(|words| !words.trim().is_empty());
        choice.reason = words.map(|words| self.mask.text(words.trim()).into_owned());
        question.being_answered = true;
        let (question, session) = (id.clone(), self.id.clone());
        Ok(Plan { question, session, tool: name, choice, grant, acknowledged, bounded })
    }

    /// Carries out a plan, or refuses its calls if its lasting part could not be stored.
    pub fn settle(&mut self, now: Moment, plan: &Plan, stored: Result<(), &str>) {
        self.tick(now);
        let question =
            self.questions.extract_if(.., |question| question.prompt.id == plan.question).next();
        let waits = |call: &Call| call.question.as_ref() == Some(&plan.question);
        let Choice { answer, reason, .. } = &plan.choice;
        let refusal = match (stored, answer) {
            (Err(cause), _) => Some(NotRun::Fault(cause)),
            (Ok(()), Answer::Block) => Some(NotRun::Blocked),
            (Ok(()), Answer::Deny) => Some(NotRun::Denied(reason.as_deref())),
            (Ok(()), _) => None,
        };
        if let Some(refusal) = refusal {
            self.refuse_where(&refusal, waits);
        } else if plan.session == self.id {
            if let Some(grant) = plan.grant.clone().filter(|_| !plan.choice.lasts()) {
                self.approvals.grants.add(grant);
            }
            if let Some(question) = question {
                self.approve_shown(&question, *answer);
            }
        }
        if stored.is_ok() && *answer != Answer::Block {
            self.approvals.note_answer(&plan.tool, answer.approves());
        }
        self.actions.push_back(Action::Changed);
        self.detach_from_closed_questions();
        self.judge_waiting();
        self.fetch_tools_if_needed();
    }

    fn approve_shown(&mut self, question: &Question, answer: Answer) {
        let reason = match answer {
            Answer::Within => "the answer within",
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

    /// Puts a call on a question whose answer would cover it too, which is made if need be. False
    /// at the limit.
    pub(super) fn ask(
        &mut self,
        call: &mut Call,
        concern: Concern,
        terms: &Arc<Terms>,
        listing: &Listing,
        tool: Assessment,
    ) -> bool {
        let coverage = self.coverage(terms, &tool);
        let guards = self.guards(call, &tool, &coverage);
        let guard = guards.first().copied();
        let aims = call.inspection.as_ref().map(|own| own.aims.clone()).unwrap_or_default();
        let new: Vec<_> = aims.targets.iter().filter(|own| !coverage.is_granted(own)).collect();
        // A call that a guard stops never hides behind one that it does not.
        let about_tool = |question: &Question| {
            question.ticket.definition == tool.tool.digest()
                && (guard.is_none() || question.guard.is_some())
                && (question.aims == aims || new.iter().all(|own| question.bounds.covers(own)))
                && question.aims.targets.is_empty() == aims.targets.is_empty()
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
        let coverage = self.coverage(terms, &tool);
        let read = Provenance { memory: &self.memory, host: &self.host.name, now: self.now };
        let targets = prompt::views(&aims, |own| coverage.is_approved(own), &self.user, &read);
        let explained = guards.iter().map(|guard| self.explain(*guard, call, terms));
        let grounds = Grounds { concern, guards: explained.collect(), targets };
        let asked = Asked {
            terms,
            listing: &listing,
            tool: &tool,
            targets: &aims.targets,
            user: &self.user,
        };
        self.questions.push(Question {
            prompt: self.asker().about_call(id, asked, grounds, json(&arguments)),
            bounds: aims.targets.iter().cloned().collect(),
            aims,
            guard,
            alert: self.alert().filter(|_| guards.contains(&Guard::AfterFlaggedResult)).cloned(),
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
        if let Some(next) = closings.min() {
            self.wake(next);
        }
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
                        || self.would_ask(
                            &terms,
                            listing,
                            &question.tool.tool,
                            (&question.aims, question.guard),
                        ))
            }
            (Shows::Lapsed(_), ..) => false,
        });
        if questions.len() < before {
            self.actions.push_back(Action::Changed);
        }
        self.questions = questions;
    }
}
