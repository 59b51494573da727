//! Posts one message once, and reads the answer, resuming its stream if that breaks.

use std::sync::Arc;
use std::time::Duration;

use askfirst_wire::{Id, MAX_MESSAGE, Message, Role};
use bytes::Bytes;
use http::header::{ACCEPT, CONTENT_TYPE};
use http::{HeaderValue, Method, StatusCode};
use reqwest::Response;
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::backoff::Backoff;
use super::endpoint::Patience;
use super::events::{Events, Position};
use super::incoming::one_line;
use super::link::{Answer, Link};
use super::request::Request;
use super::session::{Finally, SESSION_ID, Session, Transport};
use crate::site::{Failure, Reach, content_type, read_body};

const EVENT_STREAM: &str = "text/event-stream";
/// Tries in a row that bring no new event, unless the server asks to be polled.
const MOST_RESUMES: u32 = 5;

impl Link {
    pub(super) async fn exchange(self: &Arc<Self>, session: &Session, request: &Request) -> Answer {
        let (sender, mut answer) = oneshot::channel();
        self.state.lock().waiting.insert(request.id.clone(), sender);
        let _waiting = Finally(|| drop(self.state.lock().waiting.remove(&request.id)));
        // The answer may come on another stream than the request's own.
        let outcome = tokio::select! {
            biased;
            Ok(answer) = &mut answer => return answer,
            outcome = self.fetch(session, request) => outcome,
        };
        if let Ok(answer) = answer.try_recv() {
            return answer;
        }
        let failure = outcome.err().unwrap_or_else(|| self.no_answer());
        if let Some(answer) = error_for(&request.id, &failure) {
            return Ok(answer);
        }
        if failure.is_outage() {
            self.note_outage();
        }
        Err(failure)
    }

    pub(super) async fn post(
        &self,
        session: &Session,
        line: &Bytes,
        patience: Patience,
    ) -> Result<Response, Failure> {
        match self.send(session, line, patience).await {
            Ok(response) => Ok(response),
            Err(failure) => Err(self.check_session(session, line, failure).await),
        }
    }

    pub(super) async fn send(
        &self,
        session: &Session,
        line: &Bytes,
        patience: Patience,
    ) -> Result<Response, Failure> {
        let mut headers = session.headers();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        if session.transport == Transport::Stateless {
            super::mirror::add_headers(&mut headers, line, &self.state);
        }
        self.endpoint.send(Method::POST, &session.url, headers, line.clone(), patience).await
    }

    /// Opens a stream of events with GET.
    pub(super) async fn get(
        &self,
        session: &Session,
        from: Position,
        patience: Patience,
    ) -> Result<Events, Failure> {
        let mut headers = session.headers();
        headers.insert(ACCEPT, HeaderValue::from_static(EVENT_STREAM));
        if let Some(id) = &from.id {
            headers.insert("last-event-id", id.clone());
        }
        let response =
            self.endpoint.send(Method::GET, &session.url, headers, Bytes::new(), patience).await?;
        if content_type(&response) != EVENT_STREAM {
            let failure = self.not_mcp(&content_type(&response));
            let status = Some(StatusCode::NOT_ACCEPTABLE);
            return Err(Failure { status, reach: Reach::Refused, ..failure });
        }
        Ok(self.endpoint.events(response, from))
    }

    async fn fetch(self: &Arc<Self>, session: &Session, request: &Request) -> Result<(), Failure> {
        let response = self.post(session, &request.line, request.patience).await?;
        if session.transport == Transport::OneStream {
            drop(response);
            session.gone.raised().await;
            return Err(session.cause.get().map_or_else(|| self.no_answer(), Failure::lost));
        }
        if request.method == askfirst_wire::mcp::INITIALIZE
            && let Some(id) = response.headers().get(SESSION_ID)
        {
            let _ = session.id.set(id.clone());
        }
        let kind = content_type(&response);
        if kind == EVENT_STREAM {
            let events = self.endpoint.events(response, Position::default());
            return self.follow(session, &request.id, events).await;
        }
        let status = response.status();
        let body = read_body(response, MAX_MESSAGE).await?;
        if body.trim_ascii().is_empty() {
            return Err(Failure::lost(format!(
                "{} sent HTTP {status} and no answer",
                self.origin()
            )));
        } else if !kind.contains("json") && !body.trim_ascii_start().starts_with(b"{") {
            return Err(self.not_mcp(&kind));
        }
        self.hear(body, Some(&request.id)).await;
        Err(Failure::lost(format!("what {} sent is not an answer to the request", self.origin())))
    }

    async fn follow(
        self: &Arc<Self>,
        session: &Session,
        id: &Id,
        mut events: Events,
    ) -> Result<(), Failure> {
        let mut backoff = Backoff::default();
        let mut resumed_from = None;
        loop {
            let mut has_ended = false;
            let failure = loop {
                match events.next().await {
                    Ok(Some(event)) if event.is_message() => self.hear(event.data, Some(id)).await,
                    Ok(Some(_)) => {}
                    Ok(None) => {
                        has_ended = true;
                        break self.no_answer();
                    }
                    Err(failure) => break failure,
                }
                if !self.state.lock().waiting.contains_key(id) {
                    self.drain(events);
                    return Ok(());
                }
            };
            let position = events.position().clone();
            if session.transport == Transport::Stateless || position.id.is_none() {
                return Err(failure);
            }
            // A server that names a pause and closes in good order is being polled, and may be quiet.
            if resumed_from != position.id || (has_ended && position.retry.is_some()) {
                backoff = Backoff::default();
                resumed_from = position.id.clone();
            }
            self.note_outage();
            events = loop {
                if backoff.tries == MOST_RESUMES {
                    return Err(failure);
                }
                backoff.pause(position.retry).await;
                match self.get(session, position.clone(), None).await {
                    Ok(events) => break events,
                    Err(next) if next.is_outage() || next.status == Some(StatusCode::CONFLICT) => {}
                    Err(_) => return Err(failure),
                }
            };
        }
    }

    /// Reads to the end, which is close, so that the connection can be used again.
    fn drain(self: &Arc<Self>, mut events: Events) {
        let link = self.clone();
        let rest = async move {
            while let Ok(Ok(Some(event))) = timeout(Duration::from_secs(1), events.next()).await {
                if event.is_message() {
                    link.hear(event.data, None).await;
                }
            }
        };
        self.spawn(rest);
    }

    fn no_answer(&self) -> Failure {
        Failure::lost(format!("the stream from {} was closed before the answer", self.origin()))
    }

    fn not_mcp(&self, kind: &str) -> Failure {
        let what = match kind {
            "text/html" => "an HTML page".to_owned(),
            kind => format!("content of type \"{}\"", askfirst_core::text::line(kind, 60)),
        };
        Failure::lost(format!(
            "{} answered with {what}, not with MCP; check the address, and whether the network \
             wants you to log in",
            self.origin()
        ))
    }
}

/// The server's own error for this request, where it came under a status that says no more.
fn error_for(id: &Id, failure: &Failure) -> Option<Bytes> {
    let status = failure.status?.as_u16();
    if failure.reach == Reach::Expired || !matches!(status, 400 | 404 | 422 | 500) {
        return None;
    }
    let line = one_line(failure.body.clone()?.into_bytes());
    let message = Message::read(&line)?;
    let fits =
        message.role == Role::Response(Some(id.clone())) && message.member("error").is_some();
    fits.then(|| line.clone())
}
