//! Keeps a stream open for what the server says unasked, and opens it again when it breaks.

use std::sync::Arc;
use std::time::Duration;

use askfirst_wire::{Id, Json, Message, compose, mcp, with_member};
use bytes::Bytes;
use tokio::time::{Instant, timeout};

use super::backoff::Backoff;
use super::events::{Events, Position};
use super::link::{Answer, Link};
use super::request::{Request, json};
use super::session::{Finally, Flag, Session, Transport};
use crate::site::Failure;

/// Requests queue behind a new session, so one that nobody waits for must not hang.
const RENEWAL_TIMEOUT: Duration = Duration::from_secs(20);
/// How long the first requests wait for the stream to open. What a server says before it is open
/// is lost, but some servers send no headers until they have something to say.
const HEAD_START: Duration = Duration::from_millis(250);

/// One `subscriptions/listen`.
pub(super) struct Listener {
    /// Its `notifications` parameter.
    pub filter: String,
    /// Whether the gate sent it, as opposed to the translation for an older host.
    pub relayed: bool,
    pub acknowledged: bool,
}

impl Listener {
    pub(super) fn hears_of_tools(&self) -> bool {
        self.acknowledged && self.wants(mcp::TOOLS_CHANGED, None)
    }

    fn wants(&self, method: &str, uri: Option<Json<'_>>) -> bool {
        let filter = json(self.filter.as_bytes());
        let key = match method {
            mcp::TOOLS_CHANGED => "toolsListChanged",
            "notifications/prompts/list_changed" => "promptsListChanged",
            "notifications/resources/list_changed" => "resourcesListChanged",
            _ => {
                let uris = filter.get("resourceSubscriptions").map(Json::elements);
                let uri = uri.and_then(Json::as_str).unwrap_or_default();
                return uris.unwrap_or_default().iter().any(|wanted| wanted.is(&uri));
            }
        };
        filter.get(key).is_some_and(Json::is_true)
    }
}

impl Link {
    /// For a server with `initialize`.
    pub(super) async fn keep_listening(self: &Arc<Self>) {
        let tried = Flag::default();
        let keeper = self.spawn(self.clone().keep(tried.clone()));
        if let Some(earlier) = std::mem::replace(&mut self.state.lock().keeper, keeper) {
            earlier.abort();
        }
        let _ = timeout(HEAD_START, tried.raised()).await;
    }

    async fn keep(self: Arc<Self>, tried: Flag) {
        let mut backoff = Backoff::default();
        let mut offered = false;
        loop {
            let began = Instant::now();
            match timeout(RENEWAL_TIMEOUT, self.session(None)).await {
                Ok(Ok(session)) => {
                    tokio::select! {
                        () = session.gone.raised() => {}
                        () = self.stream(&session, &tried, &mut offered),
                            if session.transport == Transport::Streamable => {}
                    }
                    tried.raise();
                    session.gone.raised().await;
                    backoff.stream_lasted(began.elapsed());
                    backoff.pause(None).await;
                }
                Ok(Err(failure)) => backoff.pause(failure.retry_after).await,
                Err(_) => backoff.pause(None).await,
            }
        }
    }

    /// Reads one session's GET stream, until it turns out to have none or to be forgotten.
    async fn stream(self: &Arc<Self>, session: &Session, tried: &Flag, offered: &mut bool) {
        let mut backoff = Backoff::default();
        let mut position = Position::default();
        let mut worked = false;
        loop {
            let (began, mut asked) = (Instant::now(), None);
            let opened = self.get(session, position.clone(), None).await;
            tried.raise();
            match opened {
                Ok(mut events) => {
                    (*offered, worked) = (true, true);
                    self.state.lock().stream_is_open = true;
                    let _open = Finally(|| self.state.lock().stream_is_open = false);
                    self.note_contact().await;
                    let _ = self.read_all(&mut events).await;
                    position = events.position().clone();
                    self.note_outage();
                    backoff.stream_lasted(began.elapsed());
                }
                // It may have forgotten only the event.
                Err(failure) if failure.is_mismatch() && position.id.is_some() => {
                    position.id = None
                }
                // A server with no route for GET also says 404, so this counts only after a stream.
                Err(failure) if failure.is_mismatch() && worked && session.id.get().is_some() => {
                    return self.forget(session);
                }
                Err(failure) if failure.is_mismatch() && !*offered => return,
                Err(failure) => {
                    asked = failure.retry_after;
                    if *offered {
                        self.note_outage();
                    }
                }
            }
            backoff.pause(asked.or(position.retry)).await;
        }
    }

    /// Reads the stream of an HTTP+SSE session, which ends with it.
    pub(super) fn read_one_stream(self: &Arc<Self>, session: Arc<Session>, mut events: Events) {
        let link = self.clone();
        self.spawn(async move {
            tokio::select! {
                () = session.gone.raised() => {}
                outcome = link.read_all(&mut events) => {
                    if let Err(failure) = outcome {
                        link.endpoint.remark(&failure.cause);
                        session.cause.get_or_init(|| failure.cause);
                    }
                    link.forget(&session);
                }
            }
        });
    }

    async fn read_all(self: &Arc<Self>, events: &mut Events) -> Result<(), Failure> {
        while let Some(event) = events.next().await? {
            if event.is_message() {
                self.hear(event.data, None).await;
            }
        }
        Ok(())
    }

    /// Keeps a `subscriptions/listen` open on a stateless server. It ends only if the server
    /// turns it down from the start.
    pub(super) async fn listen(self: &Arc<Self>, request: &Request, relayed: bool) -> Answer {
        let _listening = self.add_listener(request, relayed);
        let request = Request { patience: None, ..request.clone() };
        let mut backoff = Backoff::default();
        loop {
            let began = Instant::now();
            let session = self.session(None).await?;
            let outcome = self.exchange(&session, &request).await;
            let acknowledged =
                self.state.lock().listeners.get(&request.id).is_some_and(|it| it.acknowledged);
            if !acknowledged && outcome.as_ref().err().is_none_or(Failure::is_mismatch) {
                return outcome;
            }
            self.note_outage();
            backoff.stream_lasted(began.elapsed());
            backoff.pause(outcome.err().and_then(|failure| failure.retry_after)).await;
        }
    }

    pub(super) fn add_listener<'a>(&'a self, request: &'a Request, relayed: bool) -> impl Send {
        let filter = request.param(&["notifications"]).map_or("{}", Json::raw).to_owned();
        let listener = Listener { filter, relayed, acknowledged: false };
        self.state.lock().listeners.insert(request.id.clone(), listener);
        Finally(move || drop(self.state.lock().listeners.remove(&request.id)))
    }

    /// Only a subscription's first acknowledgement is news to the gate.
    pub(super) async fn hear_acknowledgement(&self, message: &Message<'_>, line: Bytes) {
        let id = message.meta(mcp::META_SUBSCRIPTION).and_then(Id::of);
        let news = id.and_then(|id| {
            let mut state = self.state.lock();
            let listener = state.listeners.get_mut(&id)?;
            Some(!std::mem::replace(&mut listener.acknowledged, true) && listener.relayed)
        });
        if news != Some(false) {
            self.say(line).await;
        }
        self.note_contact().await;
    }

    pub(super) async fn announce_tools(&self) {
        let line = compose::notification(mcp::TOOLS_CHANGED, None);
        self.publish(mcp::TOOLS_CHANGED, json(line.as_bytes())).await;
    }

    /// Sends a notification on each of the gate's subscriptions that wants it. The gate hears of
    /// changed tools even if it has none.
    pub(super) async fn publish(&self, method: &str, notification: Json<'_>) {
        let uri = notification.at(&["params", "uri"]);
        let path = ["params", "_meta", mcp::META_SUBSCRIPTION];
        let mut lines: Vec<String> = (self.state.lock().listeners.iter())
            .filter(|(_, it)| it.relayed && it.acknowledged && it.wants(method, uri))
            .map(|(id, _)| with_member(notification, &path, id.raw()))
            .collect();
        if lines.is_empty() && method == mcp::TOOLS_CHANGED {
            lines.push(notification.raw().to_owned());
        }
        for line in lines {
            self.say(line).await;
        }
    }
}
