//! Lets a host that speaks only 2026-07-28 work with a server that needs `initialize`.
//!
//! Such a server asks for input in the middle of a call. The host is given `input_required`, the
//! call stays open, and the host's retry takes it up again: the server sees one call.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use askfirst_wire::{Id, Json, Message, compose, mcp, quote, with_id, without_member};
use bytes::Bytes;
use tokio::sync::mpsc;
use tokio::task::AbortHandle;

use super::link::{Answer, Link};
use super::older_host::{META_LOG_LEVEL, set};
use super::opening::succeeded;
use super::request::{Request, json};
use super::session::Finally;
use crate::site::Failure;

/// How long a call stays open for a retry that may never come.
const LONGEST_PAUSE: Duration = Duration::from_secs(15 * 60);

#[derive(Default)]
pub(super) struct NewerHost {
    /// The result of `initialize`.
    greeting: String,
    log_level: Option<String>,
    /// The requests that can be interrupted for input, oldest first.
    open: Vec<(Id, mpsc::Sender<Step>)>,
    /// By `requestState`, each with the server's request that waits for an answer.
    paused: HashMap<String, (Flight, Id)>,
}

enum Step {
    Asks(Id, Bytes),
    Ends(Answer),
}

/// A request that the server is working on. Dropping it cancels the request.
struct Flight {
    steps: mpsc::Receiver<Step>,
    task: Option<AbortHandle>,
}

impl Drop for Flight {
    fn drop(&mut self) {
        if let Some(task) = &self.task {
            task.abort();
        }
    }
}

pub(super) fn is_input(method: &str) -> bool {
    matches!(method, "elicitation/create" | "sampling/createMessage" | "roots/list")
}

impl Link {
    pub(super) async fn open_for_newer_host(
        self: &Arc<Self>,
        like: &Request,
    ) -> Result<(), Failure> {
        let meta = |key, absent| like.param(&["_meta", key]).map_or(absent, Json::raw);
        let params = format!(
            r#"{{"protocolVersion":"{}","capabilities":{},"clientInfo":{}}}"#,
            mcp::HANDSHAKE_REVISION,
            meta(mcp::META_CAPABILITIES, "{}"),
            meta(mcp::META_CLIENT, r#"{"name":"unnamed","version":"0"}"#),
        );
        let initialize = self.own_request(mcp::INITIALIZE, &params, like.patience);
        let (session, answer) = self.shake_hands(&initialize).await?;
        let Some(greeting) = json(&answer).get("result").map(|it| it.raw().to_owned()) else {
            let failure = Failure::unsent(format!("{} refused the handshake", self.origin()));
            return Err(Failure { status: Some(http::StatusCode::BAD_REQUEST), ..failure });
        };
        let initialized = Bytes::from(compose::notification(mcp::INITIALIZED, None));
        self.post(&session, &initialized, like.patience).await?;
        self.settle(session);
        self.state.lock().newer_host = Some(NewerHost { greeting, ..NewerHost::default() });
        self.remember(&initialize.line);
        self.remember(&initialized);
        self.keep_listening().await;
        Ok(())
    }

    pub(super) async fn answer_newer_host(self: &Arc<Self>, request: &Request) -> Answer {
        let greeting = self.newer_host(|host| host.greeting.clone()).unwrap_or_default();
        let greeting = json(greeting.as_bytes());
        let answer = match &*request.method {
            mcp::DISCOVER => compose::result(&request.id, &discovery(greeting)).into(),
            mcp::LISTEN => return self.listen_for_newer_host(request).await,
            _ => {
                self.pass_log_level(request, greeting).await;
                self.fly(request).await?
            }
        };
        Ok(complete(request, &answer, greeting).into())
    }

    async fn pass_log_level(self: &Arc<Self>, request: &Request, greeting: Json<'_>) {
        let Some(level) = request.param(&["_meta", META_LOG_LEVEL]).map(Json::raw) else { return };
        let earlier = self.newer_host(|host| host.log_level.replace(level.to_owned())).flatten();
        if earlier.as_deref() != Some(level) && greeting.at(&["capabilities", "logging"]).is_some()
        {
            let params = format!(r#"{{"level":{level}}}"#);
            let _ = self.request(&self.own_request("logging/setLevel", &params, None)).await;
        }
    }

    async fn listen_for_newer_host(self: &Arc<Self>, request: &Request) -> Answer {
        let _listening = self.add_listener(request, true);
        let mut filter = request.param(&["notifications"]).map_or("{}", Json::raw).to_owned();
        if let Some(uris) = request.param(&["notifications", "resourceSubscriptions"]) {
            let mut granted = Vec::new();
            for uri in uris.elements() {
                let params = format!(r#"{{"uri":{}}}"#, uri.raw());
                let subscribe = self.own_request("resources/subscribe", &params, None);
                if self.request(&subscribe).await.as_ref().is_ok_and(succeeded) {
                    granted.push(uri.raw());
                }
            }
            set(&mut filter, &["resourceSubscriptions"], &format!("[{}]", granted.join(",")));
        }
        let mut params = format!(r#"{{"notifications":{filter}}}"#);
        set(&mut params, &["_meta", mcp::META_SUBSCRIPTION], request.id.raw());
        self.say(compose::notification(mcp::LISTENING, Some(&params))).await;
        if let Some(listener) = self.state.lock().listeners.get_mut(&request.id) {
            listener.acknowledged = true;
        }
        std::future::pending().await
    }

    /// Starts a request, or takes a paused one up again, and runs it to its next step.
    async fn fly(self: &Arc<Self>, request: &Request) -> Answer {
        let mut flight = match request.param(&["requestState"]).filter(|it| it.as_str().is_some()) {
            None => self.take_off(request),
            Some(state) => {
                let paused = self.newer_host(|host| host.paused.remove(state.raw())).flatten();
                let gone = || Failure::lost("the request that this retry continues has ended");
                let (flight, asked) = paused.ok_or_else(gone)?;
                let answer = match request.param(&["inputResponses", "input"]) {
                    Some(input) => compose::result(&asked, input.raw()),
                    None => {
                        compose::error(Some(&asked), mcp::INTERNAL_ERROR, "No input was given.")
                    }
                };
                self.tell(answer.into()).await;
                flight
            }
        };
        let (asked, question) = match flight.steps.recv().await {
            Some(Step::Asks(asked, question)) => (asked, question),
            Some(Step::Ends(answer)) => return answer,
            None => return Err(Failure::lost("the connection was closed")),
        };
        let state = self.own_id().raw().to_owned();
        let mut input = "{}".to_owned();
        for (key, value) in json(&question).members() {
            if key.is("method") || key.is("params") {
                set(&mut input, &[&key.as_str().unwrap_or_default()], value.raw());
            }
        }
        let result = format!(
            r#"{{"resultType":"input_required","inputRequests":{{"input":{input}}},"requestState":{state}}}"#
        );
        self.newer_host(|host| host.paused.insert(state.clone(), (flight, asked)));
        let link = self.clone();
        self.spawn(async move {
            tokio::time::sleep(LONGEST_PAUSE).await;
            drop(link.newer_host(|host| host.paused.remove(&state)));
        });
        Ok(compose::result(&request.id, &result).into())
    }

    /// The request goes under an id of our own, since it may outlive the host's.
    fn take_off(self: &Arc<Self>, request: &Request) -> Flight {
        let mut line = request.json().raw().to_owned();
        for key in [mcp::META_VERSION, mcp::META_CLIENT, mcp::META_CAPABILITIES, META_LOG_LEVEL] {
            line = without_member(json(line.as_bytes()), &["params", "_meta", key]).unwrap_or(line);
        }
        let request = request.reworded(self.own_id(), &line);
        let (sender, steps) = mpsc::channel(16);
        if matches!(&*request.method, mcp::CALL_TOOL | "prompts/get" | "resources/read") {
            self.newer_host(|host| host.open.push((request.id.clone(), sender.clone())));
        }
        let link = self.clone();
        let task = self.spawn(async move {
            let answered = std::sync::OnceLock::new();
            let ending = Finally(|| {
                link.newer_host(|host| host.open.retain(|(id, _)| *id != request.id));
                if answered.get().is_none() {
                    let params = format!(r#"{{"requestId":{}}}"#, request.id.raw());
                    link.tell_later(compose::notification(mcp::CANCELLED, Some(&params)));
                }
            });
            let answer = link.request(&request).await;
            let _ = answered.set(());
            drop(ending);
            let _ = sender.send(Step::Ends(answer)).await;
        });
        Flight { steps, task }
    }

    /// Hands a request of the server's to the call that it came with, or else to the latest.
    pub(super) fn ask_newer_host(
        self: &Arc<Self>,
        id: &Id,
        method: &str,
        line: Bytes,
        about: Option<&Id>,
    ) {
        let hand_over = |host: &mut NewerHost| {
            let call = host.open.iter().rfind(|(open, _)| about.is_none_or(|about| about == open));
            call.is_some_and(|(_, call)| call.try_send(Step::Asks(id.clone(), line)).is_ok())
        };
        if method == "ping" {
            self.tell_later(compose::result(id, "{}"));
        } else if !is_input(method) || self.newer_host(hand_over) != Some(true) {
            let words = "This host can be asked for input only during one of its requests.";
            self.tell_later(compose::error(Some(id), mcp::METHOD_NOT_FOUND, words));
        }
    }

    pub(super) async fn notify_newer_host(&self, message: &Message<'_>, line: Bytes) {
        match message.method().unwrap_or_default() {
            method
                if method.ends_with("/list_changed") || method.ends_with("resources/updated") =>
            {
                self.publish(method, message.json).await;
            }
            "notifications/message" => {
                if self.newer_host(|host| host.log_level.is_some()) == Some(true) {
                    self.say(line).await;
                }
            }
            // These speak of requests that the host never saw.
            mcp::CANCELLED | "notifications/elicitation/complete" => {}
            _ => self.say(line).await,
        }
    }

    fn tell_later(self: &Arc<Self>, line: String) {
        let link = self.clone();
        self.spawn(async move { link.tell(line.into()).await });
    }

    fn newer_host<T>(&self, act: impl FnOnce(&mut NewerHost) -> T) -> Option<T> {
        self.state.lock().newer_host.as_mut().map(act)
    }
}

fn discovery(greeting: Json<'_>) -> String {
    let offered = greeting.get("capabilities").unwrap_or(Json::EMPTY_OBJECT);
    let offered = without_member(offered, &["tasks"]).unwrap_or_else(|| offered.raw().to_owned());
    let version = quote(mcp::STATELESS_REVISION);
    let mut result = format!(r#"{{"supportedVersions":[{version}],"capabilities":{offered}}}"#);
    if let Some(instructions) = greeting.get("instructions") {
        set(&mut result, &["instructions"], instructions.raw());
    }
    result
}

/// The answer under the host's id, with the fields that 2026-07-28 requires.
fn complete(request: &Request, answer: &[u8], greeting: Json<'_>) -> String {
    let mut line = with_id(json(answer), &request.id);
    let Some(result) = json(answer).get("result") else {
        // "Resource not found" has a new number.
        if json(answer).at(&["error", "code"]).is_some_and(|code| code.raw() == "-32002") {
            set(&mut line, &["error", "code"], &mcp::INVALID_PARAMS.to_string());
        }
        return line;
    };
    if result.get("resultType").is_some_and(|kind| kind.is("input_required")) {
        return line;
    }
    set(&mut line, &["result", "resultType"], "\"complete\"");
    let method = &*request.method;
    if method.ends_with("/list") || matches!(method, "resources/read" | mcp::DISCOVER) {
        set(&mut line, &["result", "ttlMs"], "0");
        set(&mut line, &["result", "cacheScope"], "\"private\"");
    }
    if let Some(server) = greeting.get("serverInfo") {
        set(&mut line, &["result", "_meta", mcp::META_SERVER], server.raw());
    }
    line
}
