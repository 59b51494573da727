//! Sorts what the host sends: refused, gated, or relayed as it is.

use askfirst_wire::{Fault, Id, Json, Message, Packet, Role, compose, mcp};
use bytes::Bytes;

use super::requests::{Purpose, cancellation};
use super::tasks::TaskRequest;
use super::{Action, Moment, Outcome, Session};
use crate::rules::Rules;

impl Session {
    /// `packet` was read from `line`.
    pub fn on_host_line(&mut self, now: Moment, line: &Bytes, packet: Packet<'_>) {
        self.tick(now);
        self.host_knows = self.restarts.known();
        if matches!(packet, Packet::Batch(_)) {
            self.exchange.begin_batch();
        }
        for message in packet.into_messages() {
            match message {
                Ok(message) => {
                    self.on_host_message(line.slice_ref(message.text.as_bytes()), &message)
                }
                Err(fault) => self.on_host_fault(now, &fault),
            }
        }
        self.actions.extend(self.exchange.end_batch());
    }

    pub fn on_host_fault(&mut self, now: Moment, fault: &Fault) {
        self.tick(now);
        if let Some(id) = fault.found.response().filter(|id| self.link.host_answered(id)) {
            let text = format!("Askfirst refused the host's response because {}.", fault.reason);
            self.tell_server(compose::error(Some(id), mcp::INTERNAL_ERROR, &text));
        }
        self.actions.extend(self.exchange.reject(fault.found.request(), fault.reply().into()));
    }

    fn on_host_message(&mut self, line: Bytes, message: &Message<'_>) {
        if let Err(fault) = message.check_from_host() {
            if message.method() == Some(mcp::CALL_TOOL) {
                self.note_malformed_call(message, &fault.reason);
            }
            return self.on_host_fault(self.now, &fault);
        }
        if message.method() == Some(mcp::CALL_TOOL) {
            return self.sort_host_message(line, message);
        }
        match self.restored(&line) {
            Ok(None) => self.sort_host_message(line, message),
            Ok(Some(restored)) => {
                let restored = Bytes::from(restored);
                if let Some(message) = Message::read(&restored) {
                    self.sort_host_message(restored.clone(), &message);
                }
            }
            Err(cause) => self.refuse_host_message(message, &cause),
        }
    }

    fn refuse_host_message(&mut self, message: &Message<'_>, cause: &str) {
        let text = format!("Askfirst refused this message. {cause}");
        let error = |id| compose::error(Some(id), mcp::INVALID_PARAMS, &text);
        match &message.role {
            Role::Request(id, _) => {
                self.actions.extend(self.exchange.reject(Some(id), error(id).into()));
            }
            Role::Response(Some(id)) if self.link.host_answered(id) => {
                self.tell_server(error(id));
                self.resume_deadlines();
            }
            // A cancellation holds without its reason.
            Role::Notification(method) if method == mcp::CANCELLED => {
                if let Some(id) = message.field("requestId").and_then(Id::of) {
                    self.on_cancel(cancellation(&id, "").into(), message);
                }
            }
            Role::Response(_) | Role::Notification(_) => self.log(text),
        }
    }

    fn sort_host_message(&mut self, line: Bytes, message: &Message<'_>) {
        match &message.role {
            Role::Request(id, method) => self.on_host_request(line, message, id, method),
            Role::Notification(method) if method == mcp::CANCELLED => self.on_cancel(line, message),
            Role::Notification(_) => self.relay(line, message),
            Role::Response(Some(id)) if self.link.host_answered(id) => {
                self.note_roots(message);
                self.tell_server(line);
                self.resume_deadlines();
            }
            Role::Response(None) => self.relay(line, message),
            // The server that asked has gone, and its successor may use the same id.
            Role::Response(Some(_)) => {}
        }
    }

    fn on_host_request(&mut self, line: Bytes, message: &Message<'_>, id: &Id, method: &str) {
        let problem = if self.exchange.is_open(id) || self.sent.contains_key(id) {
            Some("its id is that of a request still open")
        } else {
            (!self.exchange.begin(id.clone()))
                .then_some("the limit of 10,000 open requests is reached")
        };
        if let Some(problem) = problem {
            let text = format!("Askfirst refused this request because {problem}. Nothing ran.");
            let line = compose::error(Some(id), mcp::INVALID_REQUEST, &text);
            return self.actions.extend(self.exchange.reject(Some(id), line.into()));
        }
        self.note_host(message);
        if method == mcp::CALL_TOOL {
            return self.on_call(line, message, id);
        }
        let terms = match self.terms() {
            Ok(terms) => terms,
            Err(_) if method == "ping" => {
                return self.answer_host(id, compose::result(id, "{}"), true);
            }
            Err(cause) => return self.fail_request(id, &cause),
        };
        if let Some(feature) = withheld_feature(&terms.rules, message) {
            let text = format!("The profile turns off the {feature} of {}.", self.server);
            self.answer_host(id, compose::error(Some(id), mcp::METHOD_NOT_FOUND, &text), false);
        } else if self.paused && matches!(method, "resources/read" | "prompts/get") {
            self.fail_request(id, "It is paused, and refuses everything.");
        } else if let Some(cause) = self.task_refusal(&terms, message) {
            self.fail_request(id, cause);
        } else if method == mcp::LIST_TOOLS {
            self.on_list_request(line, message, id);
        } else {
            self.relay(line, message);
        }
    }

    /// Passes on a message that no rule touches, or holds it until the server is up.
    pub(super) fn relay(&mut self, line: Bytes, message: &Message<'_>) {
        if !self.link.is_up() {
            return self.hold(line, message);
        }
        self.setup.sent(message);
        match &message.role {
            Role::Request(id, method) => {
                let purpose = match &**method {
                    mcp::INITIALIZE => Purpose::Initialize(line.clone()),
                    mcp::DISCOVER => Purpose::Discover,
                    mcp::LISTEN => Purpose::listen(message, false),
                    "resources/read" | "prompts/get" => {
                        return self.send_read(id.clone(), line, message);
                    }
                    _ => TaskRequest::of(message)
                        .inspect(|request| self.on_task_request(*request))
                        .map_or(Purpose::Relayed, Purpose::Task),
                };
                self.send_request(id.clone(), purpose, line);
            }
            Role::Notification(method) => {
                self.tell_server(line);
                if method == mcp::INITIALIZED {
                    self.on_initialized();
                }
            }
            Role::Response(_) => self.tell_server(line),
        }
    }

    fn on_cancel(&mut self, line: Bytes, message: &Message<'_>) {
        let Some(id) =
            message.field("requestId").and_then(Id::of).filter(|id| self.exchange.is_open(id))
        else {
            return self.relay(line, message);
        };
        self.setup.sent(message);
        self.actions.extend(self.exchange.close(&id, None));
        self.link.unhold(&id);
        self.tools.forget_request(&id);
        self.cancel_call(&id);
        // A listing goes on for the gate's own sake.
        if self.sent.get(&id).is_some_and(|sent| !matches!(sent.purpose, Purpose::Page))
            && let Some(sent) = self.sent.remove(&id)
        {
            self.finish(&id, &sent, Outcome::Cancelled);
            self.actions.push_back(Action::ToServer(line));
            self.on_request_ended(&sent.purpose);
        }
    }

    /// Answers a request with an error. The cause is whole sentences.
    pub(super) fn fail_request(&mut self, id: &Id, cause: &str) {
        let text = format!("Askfirst: {}", self.vetted(cause));
        self.answer_host(id, compose::error(Some(id), mcp::INTERNAL_ERROR, &text), false);
    }
}

/// The feature that a message belongs to, if the profile turns it off.
pub(super) fn withheld_feature(rules: &Rules, message: &Message<'_>) -> Option<&'static str> {
    if rules.resources && rules.prompts {
        return None;
    }
    let method = message.method()?.trim().to_lowercase();
    let reference =
        message.field("ref").and_then(|target| target.get("type")).and_then(Json::as_str);
    let concerns = |feature: &str| match method.as_str() {
        "completion/complete" => reference
            .as_deref()
            .is_some_and(|kind| kind.strip_prefix("ref/") == feature.strip_suffix('s')),
        method => method.trim_start_matches("notifications/").split('/').next() == Some(feature),
    };
    let features = [("resources", rules.resources), ("prompts", rules.prompts)];
    features.into_iter().find(|(feature, on)| !on && concerns(feature)).map(|(feature, _)| feature)
}
