//! Reads the gate's lines, and gives each message a task, so that a slow one delays no other.

use std::collections::HashMap;
use std::sync::Arc;

use askfirst_wire::{Fault, Frame, Id, Json, Lines, Message, Packet, Role, mcp};
use bytes::Bytes;
use tokio::io::{AsyncReadExt, DuplexStream};
use tokio::sync::mpsc;
use tokio::task::AbortHandle;
use tokio::time::{Instant, timeout};

use super::link::{Answer, Link};
use super::request::Request;
use super::session::{Finally, Flag, Transport};

/// How long a notification or a response may take to be accepted.
const DELIVERY: std::time::Duration = std::time::Duration::from_secs(30);

struct Dispatcher {
    link: Arc<Link>,
    busy: mpsc::Sender<()>,
    running: HashMap<Id, AbortHandle>,
    /// Raised when the latest step of the handshake is done. Nothing may overtake one.
    handshake: Flag,
}

impl Link {
    pub(super) async fn dispatch(self: Arc<Self>, mut input: DuplexStream, busy: mpsc::Sender<()>) {
        let handshake = Flag::default();
        handshake.raise();
        let mut dispatcher = Dispatcher { link: self, busy, running: HashMap::new(), handshake };
        // What the gate adds to a message may take it a little past the limit.
        let mut lines = Lines::with_limit(askfirst_wire::MAX_MESSAGE + (64 << 10));
        while input.read_buf(lines.space()).await.is_ok_and(|read| read > 0) {
            while let Some(frame) = lines.pop() {
                match frame {
                    Frame::Line(line) => dispatcher.line(&line).await,
                    Frame::TooLong(found) => {
                        dispatcher.link.say(Fault::too_long(found).reply()).await;
                    }
                }
            }
            lines.shrink();
        }
    }

    async fn answer(self: &Arc<Self>, request: &Request, stateless: bool) -> Answer {
        if request.method == mcp::INITIALIZE {
            return self.initialize(request).await;
        }
        if stateless && let Some(answer) = self.open_for_stateless(request).await? {
            return Ok(answer);
        }
        let (older, newer) = {
            let state = self.state.lock();
            (state.older_host.is_some(), state.newer_host.is_some())
        };
        if older && !stateless {
            self.answer_older_host(request).await
        } else if newer {
            self.answer_newer_host(request).await
        } else if request.method == mcp::LISTEN && stateless {
            self.listen(request, true).await
        } else {
            self.request(request).await
        }
    }

    /// Sends a notification or a response. One that belongs to a lost session is dropped.
    pub(super) async fn tell(&self, line: Bytes) {
        let Some(session) = self.current().filter(|session| !session.gone.is_raised()) else {
            return;
        };
        if let Ok(Err(failure)) = timeout(DELIVERY, self.post(&session, &line, None)).await {
            self.endpoint.remark(&format!("a message was not delivered: {}", failure.cause));
        }
    }

    async fn notify(self: Arc<Self>, method: String, line: Bytes) {
        let stateless = self.current().is_some_and(|now| now.transport == Transport::Stateless);
        let translating = self.state.lock().newer_host.is_some();
        match &*method {
            mcp::INITIALIZED if stateless => self.listen_for_older_host(),
            mcp::INITIALIZED => {
                self.remember(&line);
                self.tell(line).await;
                self.keep_listening().await;
            }
            // Closing the request's stream has said it, or its translation will.
            mcp::CANCELLED if stateless || translating => {}
            "notifications/roots/list_changed" if stateless => {}
            _ => self.tell(line).await,
        }
    }
}

impl Dispatcher {
    async fn line(&mut self, line: &Bytes) {
        for message in Packet::read(line).into_messages() {
            match message {
                Ok(message) => self.message(&message, line.slice_ref(message.text.as_bytes())),
                Err(fault) => self.link.say(fault.reply()).await,
            }
        }
    }

    fn message(&mut self, message: &Message<'_>, line: Bytes) {
        let link = self.link.clone();
        match &message.role {
            Role::Request(id, method) => self.request(message, id, method, line),
            Role::Notification(method) => {
                if method == mcp::CANCELLED
                    && let Some(id) = message.field("requestId").and_then(Id::of)
                    && let Some(task) = self.running.remove(&id)
                {
                    task.abort();
                }
                self.start(method, link.notify(method.to_string(), line));
            }
            // A server may need it to finish the handshake, so it does not wait for that.
            Role::Response(id) => {
                if !id.as_ref().is_some_and(|id| link.take_older_hosts_answer(id, &line)) {
                    self.link.spawn(async move { link.tell(line).await });
                }
            }
        }
    }

    fn request(&mut self, message: &Message<'_>, id: &Id, method: &str, line: Bytes) {
        let link = self.link.clone();
        let name = message.field("name").and_then(Json::as_str).unwrap_or_default();
        let knows = {
            let mut state = link.state.lock();
            (method == mcp::CALL_TOOL && !state.readers.remove(id)).then(|| state.restarts.known())
        };
        let request = Request {
            knows,
            id: id.clone(),
            method: method.to_owned(),
            line,
            patience: Some(Instant::now() + link.patience),
            call: (method == mcp::CALL_TOOL).then(|| link.state.lock().catalogue.call(&name)),
        };
        let stateless = method == mcp::DISCOVER || message.meta(mcp::META_VERSION).is_some();
        let task = self.start(method, async move {
            let answer = link.answer(&request, stateless).await.unwrap_or_else(|failure| {
                link.endpoint.remark(&failure.cause);
                request.failed(&failure)
            });
            link.say(answer).await;
        });
        if self.running.len() == self.running.capacity() {
            self.running.retain(|_, task| !task.is_finished());
        }
        self.running.extend(task.map(|task| (id.clone(), task)));
    }

    fn start(
        &mut self,
        method: &str,
        work: impl Future<Output = ()> + Send + 'static,
    ) -> Option<AbortHandle> {
        let earlier = self.handshake.clone();
        let done = matches!(method, mcp::INITIALIZE | mcp::INITIALIZED).then(|| {
            self.handshake = Flag::default();
            let step = self.handshake.clone();
            Finally(move || step.raise())
        });
        // A subscription never finishes, so stopping does not wait for it.
        let busy = (method != mcp::LISTEN).then(|| self.busy.clone());
        let work = Box::pin(work);
        self.link.spawn(async move {
            earlier.raised().await;
            work.await;
            drop((done, busy));
        })
    }
}
