//! Holds a server's request for the host's model until it may pass. It waits among the calls, so
//! that it is asked about, answered and timed out like one.

use askfirst_wire::{Id, Json, Message, Step, compose};
use bytes::Bytes;

use super::calls::Call;
use super::refusal::{self, NotRun};
use super::{Action, Session};
use crate::consent::{Facts, Verdict, decide};
use crate::listing::Listing;
use crate::sampling::SAMPLING;
use crate::terms::Terms;

/// The protocol's code for a request that the person rejected.
const REJECTED: i32 = -1;

#[derive(Debug, Clone, PartialEq)]
pub enum Sampling {
    /// A request of the server's, with its id.
    Request(Id),
    /// Inside the `input_required` result of a request of the host's.
    Result { of_call: bool },
}

/// Under 2026-07-28, the part of a result that asks for the model.
pub fn asked_in<'a>(response: &Message<'a>) -> Option<Json<'a>> {
    let plain = response.check_fields(&["inputRequests"]).is_ok();
    let part = if plain { response.field("inputRequests")? } else { response.member("result")? };
    let mut asks = false;
    part.leaves(|path, leaf| {
        let is_method =
            |key: &Json<'_>| key.as_str().is_some_and(|key| key.eq_ignore_ascii_case("method"));
        asks |= matches!(path.last(), Some(Step::Key(key)) if is_method(key)) && leaf.is(SAMPLING);
    });
    asks.then_some(part)
}

impl Session {
    /// `line` is masked.
    pub(super) fn on_sampling_request(&mut self, line: Bytes, id: &Id) {
        let params = Message::read(&line).and_then(|request| Some(request.member("params")?.raw()));
        let arguments = line.slice_ref(params.unwrap_or_default().as_bytes());
        let own = self.fresh_id();
        let call = self.sampling_call(own, line, arguments, Sampling::Request(id.clone()));
        self.admit(call);
    }

    /// Answers the host, once any request for its model in the response may pass.
    pub(super) fn answer_unless_sampling(
        &mut self,
        id: &Id,
        line: Bytes,
        response: &Message<'_>,
        of_call: bool,
    ) {
        if !self.is_stateless() || asked_in(response).is_none() {
            return self.answer_host(id, line, response.member("result").is_some());
        }
        let asked = Message::read(&line).and_then(|masked| asked_in(&masked));
        let arguments = line.slice_ref(asked.map_or("", Json::raw).as_bytes());
        let call = self.sampling_call(id.clone(), line, arguments, Sampling::Result { of_call });
        self.admit(call);
    }

    pub(super) fn judge_sampling(
        &mut self,
        mut call: Call,
        terms: &std::sync::Arc<Terms>,
    ) -> Option<Call> {
        if self.is_being_answered(&call) {
            return Some(self.keep_waiting(call));
        }
        let sampling = terms.sampling();
        if call.question.is_none() && call.approved.is_none() {
            let pass = self.approvals.take_pass(&call, &sampling, self.now);
            call.approved = pass.map(|reason| (sampling.tool.digest(), reason));
        }
        match decide(&Facts { approved: call.approved.is_some(), ..self.sampling_facts(terms) }) {
            Verdict::Run(permit) => {
                self.leave_question(&call);
                self.actions.push_back(Action::Sample {
                    reason: call.approved.map_or(refusal::basis(permit.basis()), |(_, own)| own),
                    permit,
                    call: self.note(&call),
                    cleared: Cleared(Box::new(call)),
                });
            }
            Verdict::Ask(_) if self.host_ended => self.refuse(&call, &NotRun::HostEnded),
            Verdict::Ask(concern) => {
                if self.ask(&mut call, concern, terms, &Listing::default(), sampling) {
                    return Some(self.keep_waiting(call));
                }
                self.refuse(&call, &NotRun::TooManyQuestions);
            }
            Verdict::Refuse(refusal) => self.refuse(&call, &NotRun::Refused(refusal)),
            Verdict::Hide | Verdict::Preview => self.refuse(&call, &NotRun::Blocked),
        }
        None
    }

    pub(super) fn sampling_facts(&self, terms: &Terms) -> Facts {
        Facts {
            paused: self.paused,
            silenced: self.approvals.is_silenced(&SAMPLING.into()),
            ..terms.sampling_facts(&self.approvals.grants, self.time_at(self.now))
        }
    }

    /// The gate has written the audit row of a request for the model, or could not.
    pub fn sampled(&mut self, Cleared(call): Cleared, recorded: Result<(), String>) {
        match (recorded, &call.sampling) {
            (Err(cause), _) => self.refuse_sampling(&call, &cause),
            (Ok(()), Some(Sampling::Request(_))) => self.tell_host(call.line),
            (Ok(()), _) => self.answer_host(&call.id, call.line, true),
        }
    }

    pub(super) fn refuse_sampling(&mut self, call: &Call, reason: &str) {
        let text =
            format!("Askfirst did not let {} use the model (sampling). {reason}", self.server);
        match &call.sampling {
            Some(Sampling::Request(id)) if self.link.host_answered(id) => {
                self.tell_server(compose::error(Some(id), REJECTED, &text));
                self.resume_deadlines();
            }
            Some(Sampling::Result { of_call: true }) => {
                let text = format!("{text} The call was not finished.");
                self.answer_host(&call.id, compose::tool_text(&call.id, &text, true, true), true);
            }
            Some(Sampling::Result { of_call: false }) => {
                self.answer_host(&call.id, compose::error(Some(&call.id), REJECTED, &text), false);
            }
            Some(Sampling::Request(_)) | None => {}
        }
    }

    /// Drops what waits of a request that the server has given up. Returns whether anything did.
    pub(super) fn withdraw_sampling(&mut self, id: &Id) -> bool {
        let withdrawn = Some(Sampling::Request(id.clone()));
        let why = NotRun::Fault("The server withdrew its request.");
        let waited = self.refuse_where(&why, |call| call.sampling == withdrawn);
        if waited {
            self.judge_waiting();
        }
        waited
    }
}

/// A request for the model that may pass once it has its audit row.
pub struct Cleared(Box<Call>);

impl std::fmt::Debug for Cleared {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Cleared")
    }
}
