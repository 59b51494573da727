//! Requests that the server has not answered: why each was sent, and how long it may take.

use std::sync::Arc;

use askfirst_wire::{Id, Json, Message, compose, mcp};
use bytes::Bytes;

use super::running::Running;
use super::tasks::{TaskRequest, Verb};
use super::{Action, Moment, Outcome, Session};

pub struct Sent {
    pub purpose: Purpose,
    pub at: Moment,
    deadline: Option<Moment>,
}

pub enum Purpose {
    Relayed,
    Task(TaskRequest),
    Initialize(Bytes),
    Discover,
    Listen {
        tools: bool,
        acknowledged: bool,
    },
    Call(Arc<Running>),
    /// A page of the list of tools, under the host's id or our own.
    Page,
    Own,
    OwnInitialize,
    OwnDiscover,
    OwnListen,
}

impl Purpose {
    pub fn listen(request: &Message<'_>, acknowledged: bool) -> Self {
        let wanted =
            request.field("notifications").and_then(|wanted| wanted.get("toolsListChanged"));
        Self::Listen { tools: wanted.is_some_and(Json::is_true), acknowledged }
    }
}

impl Session {
    pub(super) fn send_request(&mut self, id: Id, purpose: Purpose, line: Bytes) {
        self.link.probed |= matches!(purpose, Purpose::Discover);
        self.await_response(id, purpose);
        self.tell_server(line);
    }

    pub(super) fn await_response(&mut self, id: Id, purpose: Purpose) {
        let rules = self.terms.as_ref().ok().map(|terms| &terms.rules);
        let is_busy = || self.sent.values().any(|sent| matches!(sent.purpose, Purpose::Call(_)));
        let limit = rules.and_then(|rules| match purpose {
            // A server that does one thing at a time lists only when its call has finished.
            Purpose::Page if is_busy() => {
                Some(rules.connect_timeout.max(self.ask_timeout()).max(self.host.patience))
            }
            Purpose::Task(request) if request.verb == Verb::Result => None,
            Purpose::Relayed | Purpose::Call(_) | Purpose::Task(_) | Purpose::Own => rules.timeout,
            Purpose::Initialize(_) | Purpose::Discover | Purpose::Page => {
                Some(rules.connect_timeout)
            }
            Purpose::OwnInitialize | Purpose::OwnDiscover => Some(rules.connect_timeout),
            Purpose::Listen { .. } | Purpose::OwnListen => None,
        });
        let deadline = limit.map(|limit| self.now + limit);
        deadline.into_iter().for_each(|deadline| self.wake(deadline));
        self.sent.insert(id, Sent { purpose, at: self.now, deadline });
    }

    /// Gives back the time that the server spent waiting for the person.
    pub(super) fn resume_deadlines(&mut self) {
        let still_waits = self.link.asked.values().any(Option::is_some);
        if let Some(since) = self.link.person_since.take_if(|_| !still_waits) {
            for sent in self.sent.values_mut() {
                sent.deadline =
                    sent.deadline.map(|deadline| deadline + (self.now - since.max(sent.at)));
            }
            self.wake(self.now);
        }
    }

    pub(super) fn expire_requests(&mut self) {
        if self.link.person_since.is_some() {
            return;
        }
        let now = self.now;
        let overdue: Vec<_> =
            self.sent.extract_if(|_, sent| sent.deadline.is_some_and(|at| at <= now)).collect();
        for (id, sent) in overdue {
            let seconds = (self.now - sent.at).as_secs_f64().round();
            let starting = matches!(sent.purpose, Purpose::Initialize(_) | Purpose::OwnInitialize);
            let setting =
                if matches!(sent.purpose, Purpose::Relayed | Purpose::Call(_) | Purpose::Task(_)) {
                    "timeout"
                } else {
                    "connect_timeout"
                };
            let cause = format!(
                "{} timed out: it did not answer in {seconds} seconds (its {setting}).",
                self.server
            );
            if !starting {
                self.tell_server(cancellation(&id, "It timed out."));
            }
            self.abandon(&id, &sent, Outcome::TimedOut, &cause);
            if matches!(sent.purpose, Purpose::Initialize(_)) {
                self.go_down(&cause, false);
            }
        }
        if let Some(next) = self.sent.values().filter_map(|sent| sent.deadline).min() {
            self.wake(next);
        }
    }

    /// Ends a request that will get no usable response.
    pub(super) fn abandon(&mut self, id: &Id, sent: &Sent, outcome: Outcome, cause: &str) {
        self.finish(id, sent, outcome);
        let cause = &self.vetted(cause);
        match sent.purpose {
            Purpose::Call(_) => self.fail_request(
                id,
                &format!("{cause} The call may have run, and was not sent again."),
            ),
            Purpose::Page | Purpose::OwnDiscover => self.fail_listing(cause),
            Purpose::OwnInitialize => self.go_down(cause, true),
            // "No such method" is what makes a host fall back to `initialize`.
            Purpose::Discover => {
                self.answer_host(id, compose::error(Some(id), mcp::METHOD_NOT_FOUND, cause), false)
            }
            Purpose::Relayed
            | Purpose::Task(_)
            | Purpose::Initialize(_)
            | Purpose::Listen { .. } => self.fail_request(id, cause),
            Purpose::Own | Purpose::OwnListen => {}
        }
        self.on_request_ended(&sent.purpose);
        self.stop_if_drained();
    }

    pub(super) fn finish(&mut self, id: &Id, sent: &Sent, outcome: Outcome) {
        if let Purpose::Call(_) = sent.purpose {
            self.progress.forget(id);
            self.actions.push_back(Action::Finished {
                id: id.clone(),
                outcome,
                took: self.now - sent.at,
            });
        }
    }
}

pub fn cancellation(id: &Id, reason: &str) -> String {
    compose::notification(
        mcp::CANCELLED,
        Some(&format!(r#"{{"requestId":{},"reason":"{reason}"}}"#, id.raw())),
    )
}
