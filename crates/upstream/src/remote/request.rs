//! Sees a request through outages and forgotten sessions. It is sent again only when it is known
//! not to have run, or when running it changes nothing.

use std::sync::Arc;

use askfirst_core::restarts::{Known, STATE_LOST};
use askfirst_wire::{Id, Json, Message, compose, mcp};
use bytes::Bytes;

use super::backoff::Backoff;
use super::catalogue::Call;
use super::endpoint::Patience;
use super::link::{Answer, Link};
use super::session::Transport;
use crate::site::{Failure, Reach};

/// With the pauses between them, these tries ride out a restart of under two seconds.
const MOST_RETRIES: u32 = 3;

#[derive(Clone)]
pub(super) struct Request {
    pub id: Id,
    pub method: String,
    pub line: Bytes,
    pub patience: Patience,
    pub call: Option<Call>,
    /// Set for a call that does more than read.
    pub knows: Option<Known>,
}

impl Request {
    pub(super) fn json(&self) -> Json<'_> {
        json(&self.line)
    }

    pub(super) fn param(&self, path: &[&str]) -> Option<Json<'_>> {
        self.json().get("params")?.at(path)
    }

    /// The same request in other words, under another id.
    pub(super) fn reworded(&self, id: Id, line: &str) -> Self {
        let line = askfirst_wire::with_id(json(line.as_bytes()), &id).into();
        Self { id, line, ..self.clone() }
    }

    fn changes_nothing(&self) -> bool {
        self.method.ends_with("/list") || matches!(&*self.method, "ping" | mcp::DISCOVER)
    }

    /// The error that stands in for the server's answer.
    pub(super) fn failed(&self, failure: &Failure) -> Bytes {
        let continues =
            ["requestState", "inputResponses"].iter().any(|it| self.param(&[it]).is_some());
        let outcome = match failure.reach {
            _ if self.call.is_none() => "",
            Reach::Lost | Reach::Rejected => " The call may have run, so it was not sent again.",
            _ if continues => " The call had begun, and may have run in part.",
            Reach::Unreachable | Reach::Refused | Reach::Expired => " Nothing ran.",
        };
        let message = format!("Askfirst: {}.{outcome}", failure.cause);
        compose::error(Some(&self.id), mcp::INTERNAL_ERROR, &message).into()
    }
}

/// The id of a `tools/call`, and of no other message.
pub(super) fn call_id(line: &[u8]) -> Option<Id> {
    let message = json(line);
    message.get("method").filter(|method| method.is(mcp::CALL_TOOL))?;
    message.get("id").and_then(Id::of)
}

/// A view of a line that has been read as a message before.
pub(super) fn json(line: &[u8]) -> Json<'_> {
    str::from_utf8(line).ok().and_then(|text| Json::parse(text).ok()).unwrap_or(Json::EMPTY_OBJECT)
}

impl Link {
    pub(super) fn own_request(&self, method: &str, params: &str, patience: Patience) -> Request {
        let id = self.own_id();
        let line = compose::request(&id, method, params).into();
        Request { id, method: method.to_owned(), line, patience, call: None, knows: None }
    }

    pub(super) async fn request(self: &Arc<Self>, request: &Request) -> Answer {
        let mut backoff = Backoff::default();
        let mut repeated = false;
        loop {
            let failure = match self.attempt(request).await {
                Ok(answer) => return Ok(answer),
                Err(failure) => failure,
            };
            let harmless = request.changes_nothing() && failure.status.is_none();
            match failure.reach {
                Reach::Expired if !repeated => repeated = true,
                Reach::Lost if harmless && !repeated => repeated = true,
                Reach::Unreachable if backoff.tries < MOST_RETRIES && failure.status.is_none() => {
                    backoff.pause(None).await;
                }
                Reach::Expired
                | Reach::Lost
                | Reach::Unreachable
                | Reach::Refused
                | Reach::Rejected => {
                    return Err(failure);
                }
            }
        }
    }

    async fn attempt(self: &Arc<Self>, request: &Request) -> Answer {
        let session = self.session(request.patience).await.map_err(Failure::beforehand)?;
        if let Some(call) = &request.call {
            self.check_unchanged(&session, call, request).await.map_err(Failure::beforehand)?;
            let restarts = &mut self.state.lock().restarts;
            if request.knows.is_some_and(|knows| restarts.must_tell(knows)) {
                let text = format!("Askfirst did not run this call. {STATE_LOST} Nothing ran.");
                return Ok(compose::tool_text(&request.id, &text, true, false).into());
            }
            restarts.note_call();
        }
        let mut answer = self.exchange(&session, request).await.inspect_err(|failure| {
            if request.call.is_some() && !matches!(failure.reach, Reach::Lost | Reach::Rejected) {
                self.state.lock().restarts.note_unrun();
            }
        })?;
        self.note_contact().await;
        if request.method == mcp::LIST_TOOLS {
            answer = self.note_tools(answer, session.transport == Transport::Stateless);
        } else if matches!(
            &*request.method,
            "logging/setLevel" | "resources/subscribe" | "resources/unsubscribe"
        ) && json(&answer).get("result").is_some()
        {
            self.remember(&request.line);
        }
        Ok(answer)
    }

    /// Keeps a message that the server accepted, to repeat in a new session.
    pub(super) fn remember(&self, line: &[u8]) {
        if let Some(message) = Message::read(line) {
            self.state.lock().setup.restore(&message);
        }
    }
}
