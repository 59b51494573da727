//! A call that may run, from its permit to its result.

use std::sync::Arc;

use askfirst_inspect::relay::Request;
use askfirst_wire::{Id, Json, Message};
use bytes::Bytes;

use super::approvals::{Pass, Ticket};
use super::calls::{Call, json, request_state, ticket};
use super::inspection::projects;
use super::requests::{Purpose, Sent};
use super::{Action, CallNote, Forward, Outcome, Session, older_host, refusal, tasks};
use crate::consent::{Basis, Cover, Permit};
use crate::definition::Definition;
use crate::names::ToolName;
use crate::terms::{Assessment, Terms};
use crate::utilities::Utility;

const MOST_KEPT: usize = 8 << 10;

/// A call that is with the server.
pub struct Running {
    pub tool: ToolName,
    /// Those that it names.
    pub projects: Vec<String>,
    pub definition: Arc<Definition>,
    /// The one that the host has, if any.
    accepted: Option<Arc<Definition>>,
    arguments: Kept,
    is_utility: bool,
    wants_task: bool,
}

/// What is kept of a running call's arguments, to know its retry by, and what it reads.
enum Kept {
    /// Few calls have a retry, so small arguments are not digested until one is due.
    Whole(Bytes),
    Digested(Ticket, Arc<Request>),
}

impl Running {
    pub fn definitions(&self) -> Vec<Arc<Definition>> {
        [self.definition.clone()].into_iter().chain(self.accepted.clone()).collect()
    }

    pub fn request(&self) -> Arc<Request> {
        match &self.arguments {
            Kept::Whole(arguments) => Arc::new(Request::new(self.tool.as_str(), json(arguments))),
            Kept::Digested(_, request) => request.clone(),
        }
    }
}

impl Session {
    pub(super) fn forward(&mut self, permit: Permit, call: Call, terms: &Terms, tool: &Assessment) {
        self.leave_question(&call);
        let utility = Utility::of(&tool.tool);
        let own_request = utility
            .and_then(|utility| Some(utility.request(&call.id, &Message::read(&call.line)?)));
        let running = Running {
            tool: call.tool.clone(),
            projects: call.inspection.as_ref().map(|own| projects(&own.found)).unwrap_or_default(),
            definition: tool.tool.clone(),
            accepted: tool.accepted.clone(),
            arguments: match call.line.len() {
                ..=MOST_KEPT => Kept::Whole(call.arguments.clone()),
                _ => Kept::Digested(
                    call.ticket(tool),
                    Arc::new(Request::new(call.tool.as_str(), call.arguments())),
                ),
            },
            is_utility: utility.is_some(),
            wants_task: call.wants_task,
        };
        self.progress.keep(&call);
        let note =
            CallNote { grants: self.grants_used(&permit, &call, terms, tool), ..self.note(&call) };
        let line = own_request.map_or(call.line, Bytes::from);
        let restored = call.inspection.and_then(|own| own.carried.restore(&line));
        if self.is_hooked() {
            self.exchange.close(&call.id, None);
        } else {
            self.await_response(call.id.clone(), Purpose::Call(Arc::new(running)));
        }
        self.actions.push_back(Action::Forward(Forward {
            reason: call.approved.map_or(refusal::basis(permit.basis()), |(_, reason)| reason),
            permit,
            line: restored.map_or(line, Bytes::from),
            call: note,
            id: call.id,
            effects: tool.effects,
            is_first: !self.restarts.has_calls(),
        }));
        self.restarts.note_call();
    }

    fn grants_used(
        &self,
        permit: &Permit,
        call: &Call,
        terms: &Terms,
        tool: &Assessment,
    ) -> Vec<String> {
        if !matches!(permit.basis(), Basis::Covered(Cover::LastingGrant | Cover::SessionGrant)) {
            return Vec::new();
        }
        let used = self.coverage(terms, tool).covering(&call.aims().targets).into_iter();
        let session = |cover| (cover == Cover::SessionGrant).then_some(&self.id);
        used.map(|(grant, cover)| grant.id(&self.profile, &self.server, session(cover))).collect()
    }

    /// The gate could not write the audit row of a call, and so did not send it.
    pub fn unrecorded(&mut self, id: &Id, tool: &ToolName, cause: &str) {
        let purpose = self.sent.remove(id).map(|sent| sent.purpose);
        self.progress.forget(id);
        let wants_task = matches!(purpose, Some(Purpose::Call(call)) if call.wants_task);
        self.answer_with_refusal(id, tool, cause, wants_task);
    }

    pub(super) fn on_call_result(
        &mut self,
        line: Bytes,
        response: &Message<'_>,
        id: &Id,
        running: &Arc<Running>,
        sent: &Sent,
    ) {
        let succeeded = response.member("result").is_some();
        let outcome = if response.field("resultType").is_some_and(|kind| kind.is("input_required"))
        {
            Outcome::InputRequired
        } else if succeeded && !response.field("isError").is_some_and(Json::is_true) {
            Outcome::Succeeded
        } else {
            Outcome::Failed
        };
        if outcome == Outcome::InputRequired {
            let ticket = match &running.arguments {
                Kept::Whole(arguments) => ticket(running.definition.digest(), arguments),
                Kept::Digested(ticket, _) => *ticket,
            };
            self.approvals.add(Pass::retry(ticket, request_state(response), self.now));
        }
        self.link.worked();
        let task = tasks::created(response).filter(|_| !running.is_utility);
        let reworded = if running.is_utility && outcome != Outcome::InputRequired {
            Some(Utility::result(id, response, self.is_stateless()))
        } else {
            let is_final = outcome == Outcome::Succeeded && task.is_none();
            let unchecked = is_final.then(|| self.past_old_schema(response, running)).flatten();
            let as_text = || {
                self.is_translated(response).then(|| older_host::with_output_as_text(response))?
            };
            as_text().or(unchecked)
        };
        let line = if let Some(own) = reworded.map(Bytes::from) {
            let result = Message::read(&own);
            result.map_or(own.clone(), |it| self.screened_response(own.clone(), &it, Some(running)))
        } else {
            self.screened_response(line, response, Some(running))
        };
        self.answer_unless_sampling(id, line, response, true);
        match task {
            Some(task) => self.begin_task(id, task, running.clone(), sent.at),
            None => self.finish(id, sent, outcome),
        }
    }
}
