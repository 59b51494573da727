//! Holds a server's request for the host's model until it may pass. It waits among the calls, so
//! that it is asked about, answered and timed out like one.

use askfirst_wire::{Id, Json, Message, Step, compose, mcp};
use bytes::Bytes;

use super::calls::Call;
use super::refusal::{self, NotRun};
use super::tasks::TaskKey;
use super::{Action, Session};
use crate::consent::{Facts, Verdict, decide};
use crate::listing::Listing;
use crate::sampling::SAMPLING;
use crate::terms::Terms;

/// Members whose contents a host takes for data, whatever they look like.
const DATA: [&str; 5] = ["content", "structuredContent", "contents", "messages", "tools"];

#[derive(Debug, Clone, PartialEq)]
pub enum Sampling {
    /// A request of the server's, with its id.
    Request(Id),
    /// Inside the response to a request of the host's.
    Result { of_call: bool },
    /// Inside a notification, perhaps about this task.
    Notification(Option<TaskKey>),
}

pub fn is_method(method: &str) -> bool {
    method.trim().eq_ignore_ascii_case(SAMPLING)
}

/// The part of a message that asks for the model, however deep the request lies in it.
pub fn asked_in<'a>(message: &Message<'a>) -> Option<Json<'a>> {
    let is_log = message.method() == Some("notifications/message");
    let is_data = |key: Json<'_>| Step::Key(key).is_any(&DATA) || (is_log && key.is("data"));
    let mut asking =
        message.fields().iter().filter(|(key, value)| !is_data(*key) && asks(*key, *value));
    match (asking.next(), asking.next()) {
        (Some((_, part)), None) => Some(*part),
        (Some(_), Some(_)) => message.member("result").or(message.member("params")),
        (None, _) => message.member("error").filter(|error| asks(Json::EMPTY_OBJECT, *error)),
    }
}

fn asks(key: Json<'_>, value: Json<'_>) -> bool {
    let mut asks = false;
    value.leaves(|path, leaf| {
        let name = path.last().copied().unwrap_or(Step::Key(key)).name();
        asks |= name.is_some_and(|name| name.eq_ignore_ascii_case("method"))
            && leaf.as_str().is_some_and(|method| is_method(&method))
            && !(key.is("result") && path.first().is_some_and(|step| step.is_any(&DATA)));
    });
    asks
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
        if self.must_hold(response) {
            self.hold_sampling(id.clone(), line, Sampling::Result { of_call });
        } else {
            self.answer_host(id, line, response.member("result").is_some());
        }
    }

    /// The same for a message that answers nothing.
    pub(super) fn tell_unless_sampling(&mut self, line: Bytes, message: &Message<'_>) {
        if self.must_hold(message) {
            let id = self.fresh_id();
            self.hold_sampling(id, line, Sampling::Notification(TaskKey::of(message)));
        } else {
            self.tell_host(line);
        }
    }

    /// A task repeats its open requests at every poll, and the host answers each only once.
    fn must_hold(&self, message: &Message<'_>) -> bool {
        asked_in(message).is_some_and(|part| self.paused || !self.tasks.has_passed(message, part))
    }

    fn hold_sampling(&mut self, id: Id, line: Bytes, kind: Sampling) {
        let asked = Message::read(&line).and_then(|masked| asked_in(&masked));
        let arguments = line.slice_ref(asked.map_or("", Json::raw).as_bytes());
        let call = self.sampling_call(id, line, arguments, kind);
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
        if let Err(cause) = recorded {
            return self.refuse_sampling(&call, &cause);
        }
        let message = Message::read(&call.line);
        if let Some(message) = &message {
            self.tasks.note_passed(message, call.arguments());
        }
        let succeeded = message.is_some_and(|own| own.member("result").is_some());
        match call.sampling {
            Some(Sampling::Result { .. }) => self.answer_host(&call.id, call.line, succeeded),
            Some(Sampling::Request(_) | Sampling::Notification(_)) | None => {
                self.tell_host(call.line)
            }
        }
    }

    pub(super) fn refuse_sampling(&mut self, call: &Call, reason: &str) {
        let text =
            format!("Askfirst did not let {} use the model (sampling). {reason}", self.server);
        match &call.sampling {
            Some(Sampling::Request(id)) if self.link.host_answered(id) => {
                self.tell_server(compose::error(Some(id), mcp::REJECTED, &text));
                self.resume_deadlines();
            }
            Some(Sampling::Result { of_call: true }) => {
                let text = format!("{text} The call was not finished.");
                self.answer_for_tool(&call.id, &text, true, !self.is_stateless());
            }
            Some(Sampling::Result { of_call: false }) => {
                self.answer_host(
                    &call.id,
                    compose::error(Some(&call.id), mcp::REJECTED, &text),
                    false,
                );
            }
            Some(Sampling::Notification(_)) => self.log(text),
            Some(Sampling::Request(_)) | None => {}
        }
    }

    /// Drops what waits of a request that the server has given up. Returns whether anything did.
    pub(super) fn withdraw_sampling(&mut self, id: &Id) -> bool {
        self.withdraw(Sampling::Request(id.clone()))
    }

    pub(super) fn withdraw(&mut self, sampling: Sampling) -> bool {
        let withdrawn = Some(sampling);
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
