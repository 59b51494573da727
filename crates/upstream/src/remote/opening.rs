//! Finds out which transport and revision the server speaks, and opens sessions with it.

use std::sync::Arc;
use std::time::Duration;

use askfirst_wire::{Id, Json, Message, Role, Setup, mcp, with_id};
use bytes::Bytes;
use http::{HeaderValue, Method};
use tokio::time::timeout;

use super::endpoint::Patience;
use super::events::{Events, Position};
use super::link::{Answer, Link};
use super::request::{Request, json};
use super::session::{Session, Transport};
use crate::site::{Failure, Reach, origin};

/// How long an HTTP+SSE server has to say where messages go.
const ENDPOINT_TIMEOUT: Duration = Duration::from_secs(10);

impl Link {
    /// Answers the host's `initialize`, whatever the server speaks.
    pub(super) async fn initialize(self: &Arc<Self>, request: &Request) -> Answer {
        let _opening = self.opening.lock().await;
        let outcome = self.shake_hands(request).await;
        match &outcome {
            Ok((session, answer)) if succeeded(answer) => {
                self.settle(session.clone());
                self.remember(&request.line);
            }
            Err(failure) if !failure.is_mismatch() => {}
            Ok(_) | Err(_) => {
                if let Some(answer) = self.open_for_older_host(request).await {
                    return Ok(answer);
                }
            }
        }
        outcome.map(|(_, answer)| answer)
    }

    /// Makes sure that a request without a handshake can be sent. A `server/discover` may be
    /// answered on the way.
    pub(super) async fn open_for_stateless(
        self: &Arc<Self>,
        request: &Request,
    ) -> Result<Option<Bytes>, Failure> {
        if self.current().is_some() {
            return Ok(None);
        }
        let _opening = self.opening.lock().await;
        if self.current().is_some() {
            return Ok(None);
        }
        // The request itself is no probe: an older server might run it by other rules.
        let session = self.fresh(Transport::Stateless);
        let probe = self.own_request(mcp::DISCOVER, &own_params(request), request.patience);
        let outcome = self.exchange(&session, &probe).await;
        match &outcome {
            _ if is_stateless(outcome.as_ref()) => self.settle(session),
            Err(failure) if !failure.is_mismatch() => return Err(failure.clone().beforehand()),
            Ok(_) | Err(_) => {
                return match self.open_for_newer_host(request).await {
                    // It speaks JSON-RPC, and knows neither way to start. Let it judge the request.
                    Err(failure) if failure.is_mismatch() && outcome.is_ok() => {
                        self.settle(session);
                        Ok(None)
                    }
                    opened => opened.map(|()| None).map_err(Failure::beforehand),
                };
            }
        }
        let answer = outcome.ok().filter(|_| request.method == mcp::DISCOVER);
        Ok(answer.map(|answer| with_id(json(&answer), &request.id).into()))
    }

    /// The session to use, which is a new one if the server has forgotten the last.
    pub(super) async fn session(
        self: &Arc<Self>,
        patience: Patience,
    ) -> Result<Arc<Session>, Failure> {
        let usable = || match self.current() {
            Some(session) => Some(session).filter(|session| !session.gone.is_raised()),
            // A request before any handshake is the server's to refuse.
            None => Some(self.fresh(Transport::Streamable)),
        };
        if let Some(session) = usable() {
            return Ok(session);
        }
        let _opening = self.opening.lock().await;
        match usable() {
            Some(session) => Ok(session),
            None => self.renew(patience).await,
        }
    }

    async fn renew(self: &Arc<Self>, patience: Patience) -> Result<Arc<Session>, Failure> {
        let refused = || Failure::unsent(format!("{} refused a new session", self.origin()));
        let lines: Vec<Bytes> = self.state.lock().setup.lines().cloned().collect();
        let again = |line: &Bytes| {
            let Role::Request(_, method) = Message::read(line)?.role else { return None };
            let (id, method) = (self.own_id(), method.into_owned());
            let line = with_id(json(line), &id).into();
            Some(Request { id, method, line, patience, call: None, knows: None })
        };
        let outcome = self.shake_hands(&lines.first().and_then(again).ok_or_else(refused)?).await;
        if is_stateless(outcome.as_ref().map(|(_, answer)| answer)) {
            self.outgrown.raise();
        }
        let (session, answer) = outcome?;
        if !succeeded(&answer) {
            return Err(refused());
        }
        for line in &lines[1..] {
            match again(line) {
                Some(request) => self.exchange(&session, &request).await.map(drop)?,
                None => self.post(&session, line, patience).await.map(drop)?,
            }
        }
        {
            let mut state = self.state.lock();
            state.restarts.note_restart();
            state.session = Some(session.clone());
        }
        self.endpoint.remark(&format!("started a new session with {}", self.origin()));
        self.note_contact().await;
        Ok(session)
    }

    /// Sends `initialize` by Streamable HTTP, and if that is not understood, by HTTP+SSE.
    pub(super) async fn shake_hands(
        self: &Arc<Self>,
        request: &Request,
    ) -> Result<(Arc<Session>, Bytes), Failure> {
        let mut session = self.fresh(Transport::Streamable);
        let answer = match self.exchange(&session, request).await {
            Err(failure) if failure.is_mismatch() && !is_stateless(Err(&failure)) => {
                session = match self.open_one_stream(&session, request.patience).await {
                    Ok(session) => session,
                    Err(second) if second.is_mismatch() => return Err(failure),
                    Err(second) => return Err(second),
                };
                let answer = self.exchange(&session, request).await;
                if !answer.as_ref().is_ok_and(succeeded) {
                    session.gone.raise();
                }
                answer?
            }
            answer => answer?,
        };
        let version = json(&answer).at(&["result", "protocolVersion"]).and_then(Json::as_str);
        if let Some(version) = version.and_then(|version| HeaderValue::try_from(&*version).ok()) {
            let _ = session.version.set(version);
        }
        Ok((session, answer))
    }

    async fn open_one_stream(
        self: &Arc<Self>,
        at: &Session,
        patience: Patience,
    ) -> Result<Arc<Session>, Failure> {
        let mut events = self.get(at, Position::default(), patience).await?;
        let named = timeout(ENDPOINT_TIMEOUT, endpoint(&mut events)).await.ok().flatten();
        let Some(url) = named.and_then(|named| at.url.join(named.trim()).ok()) else {
            let failure = Failure::unsent("the stream named no endpoint");
            return Err(Failure { status: Some(http::StatusCode::NOT_ACCEPTABLE), ..failure });
        };
        if url.origin() != at.url.origin() {
            return Err(Failure::unsent(format!(
                "{} wants its messages sent to another origin, {}, which is not allowed",
                self.origin(),
                origin(&url)
            )));
        }
        let session = Session::new(Transport::OneStream, url);
        self.read_one_stream(session.clone(), events);
        Ok(session)
    }

    pub(super) fn fresh(&self, transport: Transport) -> Arc<Session> {
        Session::new(transport, self.endpoint.site.address().url().clone())
    }

    /// Makes this the session, with nothing carried over from an earlier one.
    pub(super) fn settle(&self, session: Arc<Session>) {
        let mut state = self.state.lock();
        if let Some(earlier) = state.session.replace(session) {
            earlier.gone.raise();
        }
        if let Some(keeper) = state.keeper.take() {
            keeper.abort();
        }
        state.setup = Setup::default();
        let translations = (state.older_host.take(), state.newer_host.take());
        drop(state);
        drop(translations);
    }

    pub(super) fn forget(&self, session: &Session) {
        if !session.gone.is_raised() {
            self.note_outage();
            session.gone.raise();
        }
    }

    /// Tells the server that the session is over.
    pub(super) async fn end_session(&self) {
        let Some(session) = self.current() else { return };
        if session.id.get().is_some() && !session.gone.is_raised() {
            let headers = session.headers();
            let _ =
                self.endpoint.send(Method::DELETE, &session.url, headers, Bytes::new(), None).await;
        }
    }
}

async fn endpoint(events: &mut Events) -> Option<String> {
    loop {
        let event = events.next().await.ok()??;
        if event.name == b"endpoint" {
            return String::from_utf8(event.data).ok();
        }
    }
}

pub(super) fn succeeded(answer: &Bytes) -> bool {
    json(answer).get("result").is_some()
}

/// Parameters for a request of our own, made in the name of whoever sent `request`.
pub(super) fn own_params(request: &Request) -> String {
    let members = [mcp::META_VERSION, mcp::META_CLIENT, mcp::META_CAPABILITIES]
        .iter()
        .filter_map(|key| Some(format!("\"{key}\":{}", request.param(&["_meta", key])?.raw())))
        .collect::<Vec<_>>();
    if members.is_empty() {
        "{}".to_owned()
    } else {
        format!("{{\"_meta\":{{{}}}}}", members.join(","))
    }
}

/// Whether only a server of 2026-07-28 or later would have answered so.
pub(super) fn is_stateless(outcome: Result<&Bytes, &Failure>) -> bool {
    let answer = match outcome {
        Ok(answer) => json(answer),
        Err(Failure { body: Some(body), reach: Reach::Refused | Reach::Rejected, .. }) => {
            json(body.as_bytes())
        }
        Err(_) => return false,
    };
    let offers = |path: &[&str]| {
        let versions = answer.at(path).map(Json::elements).unwrap_or_default();
        versions.into_iter().filter_map(Json::as_str).any(|v| &*v >= mcp::STATELESS_REVISION)
    };
    match answer.at(&["error", "code"]).and_then(Id::of).as_ref().map(Id::raw) {
        Some("-32020" | "-32021") => true,
        Some("-32022") => offers(&["error", "data", "supported"]),
        Some(_) | None => offers(&["result", "supportedVersions"]),
    }
}
