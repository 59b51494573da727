//! Sorts what the server sends. A response reaches the host only if it answers a request that was
//! sent, so a server cannot answer in Askfirst's place.

use askfirst_wire::{Fault, Id, Json, Message, Packet, Role, compose, mcp, with_member};
use bytes::Bytes;

use super::from_host::withheld_feature;
use super::requests::Purpose;
use super::sampling::{asked_in, is_method};
use super::{Attempt, Moment, Outcome, Session};

impl Session {
    /// `packet` was read from `line`.
    pub fn on_server_line(
        &mut self,
        now: Moment,
        attempt: Attempt,
        line: &Bytes,
        packet: Packet<'_>,
    ) {
        self.tick(now);
        for message in packet.into_messages() {
            match message {
                _ if !self.link.is_connected(attempt) => {}
                Ok(message) => {
                    self.on_server_message(line.slice_ref(message.text.as_bytes()), &message)
                }
                Err(fault) if fault.found.request().or(fault.found.response()).is_some() => {
                    self.on_server_fault(now, attempt, &fault);
                }
                // Cut after masking, by the gate: a cut secret would no longer be known.
                Err(_) => {
                    return self.log(
                        String::from_utf8_lossy(&line[..line.len().min(1 << 16)]).into_owned(),
                    );
                }
            }
        }
    }

    pub fn on_server_fault(&mut self, now: Moment, attempt: Attempt, fault: &Fault) {
        self.tick(now);
        if !self.link.is_connected(attempt) {
            return;
        }
        let cause =
            format!("A message from {} was not passed on because {}.", self.server, fault.reason);
        if let Some((id, sent)) = fault.found.response().and_then(|id| self.sent.remove_entry(id)) {
            self.abandon(&id, &sent, Outcome::Failed, &cause);
        } else if fault.found.request().is_some() {
            self.tell_server(fault.reply());
        }
        self.log(cause);
    }

    fn on_server_message(&mut self, line: Bytes, message: &Message<'_>) {
        match &message.role {
            Role::Response(Some(id)) => match self.sent.remove_entry(id) {
                Some((id, sent)) => self.on_response(line, message, &id, sent),
                None => self.log(format!("{} answered a request that is not open.", self.server)),
            },
            Role::Response(None) if message.member("result").is_none() => {
                let line = self.screened_response(line, message, None);
                self.tell_unless_sampling(line, message);
            }
            Role::Response(None) => {}
            Role::Request(id, method) => {
                let samples = is_method(method) || asked_in(message).is_some();
                let needs_person = samples || method == "elicitation/create";
                // A second request under one id would share the answer to the first.
                self.withdraw_sampling(id);
                let refusal = match self.screened(line, message, None) {
                    Err(why) => format!("Askfirst withheld this request because {why}."),
                    Ok(_) if !self.link.server_asked(id, needs_person.then_some(self.now)) => {
                        "Askfirst: the limit of 10,000 open requests is reached.".to_owned()
                    }
                    Ok(line) if samples => {
                        return self.on_sampling_request(line, id);
                    }
                    Ok(line) => return self.tell_host(line),
                };
                self.tell_server(compose::error(Some(id), mcp::INTERNAL_ERROR, &refusal));
            }
            Role::Notification(method) => {
                let call = self.on_task_notification(message, method);
                match self.screened(line, message, call.as_deref()) {
                    Ok(line) => self.on_notification(line, message, method),
                    Err(why) => self.log(format!("A notification was withheld because {why}.")),
                }
            }
        }
    }

    fn on_response(
        &mut self,
        line: Bytes,
        message: &Message<'_>,
        id: &Id,
        sent: super::requests::Sent,
    ) {
        let succeeded = message.member("result").is_some();
        match sent.purpose {
            Purpose::Call(ref running) => self.on_call_result(line, message, id, running, &sent),
            Purpose::Page => self.on_page(message),
            Purpose::Initialize(_) | Purpose::Discover if succeeded => {
                self.on_greeting(line, message, id)
            }
            Purpose::OwnInitialize => self.on_repeated_greeting(message),
            Purpose::OwnDiscover => self.on_capabilities(message),
            Purpose::Own => {}
            Purpose::OwnListen => self.on_own_listen_answered(message),
            Purpose::Task(request) => self.on_task_response(line, message, id, request),
            Purpose::Relayed
            | Purpose::Initialize(_)
            | Purpose::Discover
            | Purpose::Listen { .. } => {
                let line = self.screened_response(line, message, None);
                self.answer_unless_sampling(id, line, message, false);
                self.on_request_ended(&sent.purpose);
            }
        }
        self.stop_if_drained();
    }

    fn on_notification(&mut self, line: Bytes, message: &Message<'_>, method: &str) {
        let subscription = message.meta(mcp::META_SUBSCRIPTION).and_then(Id::of);
        let purpose =
            subscription.and_then(|id| self.sent.get_mut(&id)).map(|sent| &mut sent.purpose);
        let is_own = matches!(purpose, Some(Purpose::OwnListen));
        if let Some(Purpose::Listen { tools, acknowledged }) =
            purpose.filter(|_| method == mcp::LISTENING)
        {
            // Whatever the server offers, Askfirst has list changes of its own to announce.
            let path = ["params", "notifications", "toolsListChanged"];
            let amend = *tools && !message.json.at(&path).is_some_and(Json::is_true);
            if !std::mem::replace(acknowledged, true) {
                let masked = Message::read(&line).filter(|_| amend);
                let amended = masked.map(|own| with_member(own.json, &path, "true"));
                self.tell_unless_sampling(amended.map_or(line, Bytes::from), message);
            }
            return;
        }
        if method == mcp::CANCELLED
            && let Some(id) = message.field("requestId").and_then(Id::of)
        {
            self.link.host_answered(&id);
            self.resume_deadlines();
            if self.withdraw_sampling(&id) || self.on_listen_cancelled(&id) {
                return;
            }
        }
        let line = if method == mcp::PROGRESS { self.rising(line) } else { line };
        let withheld = self
            .terms
            .as_ref()
            .is_ok_and(|terms| withheld_feature(&terms.rules, message).is_some());
        // A host would list at each word of a restless server. It is told at Askfirst's own pace.
        let is_own = is_own || (method == mcp::TOOLS_CHANGED && self.tools.is_restless(self.now));
        if !is_own && !withheld {
            self.tell_unless_sampling(line, message);
        }
        if method == mcp::TOOLS_CHANGED {
            self.on_list_changed(!is_own);
        }
    }
}
