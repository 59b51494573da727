//! Passes on what the server sends, whichever stream it came on.

use std::sync::Arc;

use askfirst_wire::{Id, Json, Message, Packet, Role, mcp};
use bytes::Bytes;

use super::link::{Answer, Link};
use crate::site::Failure;

impl Link {
    /// `about` is the request whose response carried it.
    pub(super) async fn hear(self: &Arc<Self>, body: Vec<u8>, about: Option<&Id>) {
        let line = one_line(body);
        for message in Packet::read(&line).into_messages() {
            match message {
                Ok(message) => {
                    let line = line.slice_ref(message.text.as_bytes());
                    self.route(&message, line, about).await;
                }
                Err(fault) => {
                    let from = self.origin();
                    let cause = format!("{from} sent a message that was refused: {}", fault.reason);
                    self.endpoint.remark(&cause);
                    if let Some(id) = fault.found.response() {
                        self.deliver(id, Err(Failure::lost(cause)));
                    }
                }
            }
        }
    }

    async fn route(self: &Arc<Self>, message: &Message<'_>, line: Bytes, about: Option<&Id>) {
        let translating = self.state.lock().newer_host.is_some();
        match &message.role {
            Role::Response(Some(id)) => self.deliver(id, Ok(line)),
            Role::Response(None) => {
                let words = message.member("error").and_then(|error| error.get("message"));
                let words = words.and_then(Json::as_str).unwrap_or_default();
                let words = self.endpoint.site.quote(&words, &[]);
                let cause = format!("{} reported an error (\"{words}\")", self.origin());
                match about {
                    Some(id) => self.deliver(id, Err(Failure::lost(cause))),
                    None => self.endpoint.remark(&cause),
                }
            }
            Role::Notification(method) if method == mcp::LISTENING => {
                self.hear_acknowledgement(message, line).await;
            }
            Role::Notification(_) if translating => self.notify_newer_host(message, line).await,
            Role::Request(id, method) if translating => {
                self.ask_newer_host(id, method, line, about)
            }
            Role::Notification(_) | Role::Request(..) => self.say(line).await,
        }
    }

    fn deliver(&self, id: &Id, answer: Answer) {
        if let Some(waiting) = self.state.lock().waiting.remove(id) {
            let _ = waiting.send(answer);
        }
    }
}

/// Turns line ends between JSON tokens into spaces. Text that is not JSON is left for the reader
/// to refuse, since a space could mend a broken string.
pub(super) fn one_line(mut body: Vec<u8>) -> Bytes {
    if body.starts_with("\u{feff}".as_bytes()) {
        body.drain(..3);
    }
    body.truncate(body.trim_ascii_end().len());
    if memchr::memchr2(b'\r', b'\n', &body).is_some()
        && str::from_utf8(&body).is_ok_and(|text| Json::parse(text).is_ok())
    {
        body.iter_mut().filter(|byte| matches!(byte, b'\r' | b'\n')).for_each(|byte| *byte = b' ');
    }
    body.into()
}
