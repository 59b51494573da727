//! Lets a host that uses `initialize` work with a server that speaks only 2026-07-28.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use askfirst_wire::{Id, Json, compose, mcp, quote, with_id, with_member, without_member};
use bytes::Bytes;
use tokio::sync::oneshot;

use super::backoff::Backoff;
use super::link::{Answer, Link};
use super::opening::{is_stateless, succeeded};
use super::request::{Request, json};
use super::session::{Finally, Transport};
use crate::site::Failure;

pub(super) const META_LOG_LEVEL: &str = "io.modelcontextprotocol/logLevel";
const HANDSHAKE_REVISIONS: [&str; 4] = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"];
/// How often a server may answer one request with a demand for more input.
const MOST_ROUNDS: usize = 32;

pub(super) struct OlderHost {
    /// What the handshake said, as the `_meta` that every request now needs.
    meta: String,
    /// The server's.
    capabilities: String,
    resources: BTreeSet<String>,
    /// Our requests to the host.
    asked: HashMap<Id, oneshot::Sender<Bytes>>,
}

impl Link {
    /// The answer to `initialize`, if the server is stateless.
    pub(super) async fn open_for_older_host(self: &Arc<Self>, request: &Request) -> Option<Bytes> {
        let mut meta = format!(r#"{{"{}":"{}"}}"#, mcp::META_VERSION, mcp::STATELESS_REVISION);
        let own = request.param(&["capabilities"]).unwrap_or(Json::EMPTY_OBJECT);
        // Tasks work differently on the two sides, so neither is told of the other's.
        let own = without_member(own, &["tasks"]).unwrap_or_else(|| own.raw().to_owned());
        set(&mut meta, &[mcp::META_CAPABILITIES], &own);
        if let Some(client) = request.param(&["clientInfo"]) {
            set(&mut meta, &[mcp::META_CLIENT], client.raw());
        }
        let session = self.fresh(Transport::Stateless);
        let params = format!(r#"{{"_meta":{meta}}}"#);
        let discover = self.own_request(mcp::DISCOVER, &params, request.patience);
        let answer = self.exchange(&session, &discover).await.ok()?;
        if !is_stateless(Ok(&answer)) {
            return None;
        } else if !succeeded(&answer) {
            return Some(with_id(json(&answer), &request.id).into());
        }

        let found = json(&answer).get("result")?;
        let capabilities = found.get("capabilities").map_or("{}", Json::raw).to_owned();
        let server = found.at(&["_meta", mcp::META_SERVER]).or_else(|| found.get("serverInfo"));
        let server = server.map_or(r#"{"name":"unnamed","version":"0"}"#, Json::raw);
        let wanted = request.param(&["protocolVersion"]);
        let version = HANDSHAKE_REVISIONS.into_iter().find(|it| wanted.is_some_and(|w| w.is(it)));
        let version = version.unwrap_or(mcp::HANDSHAKE_REVISION);
        let mut result = format!(
            r#"{{"protocolVersion":"{version}","capabilities":{capabilities},"serverInfo":{server}}}"#
        );
        if let Some(instructions) = found.get("instructions") {
            set(&mut result, &["instructions"], instructions.raw());
        }
        self.settle(session);
        self.state.lock().older_host = Some(OlderHost {
            meta,
            capabilities,
            resources: BTreeSet::new(),
            asked: HashMap::new(),
        });
        Some(compose::result(&request.id, &result).into())
    }

    /// Subscribes to all that an older server would have sent unasked.
    pub(super) fn listen_for_older_host(self: &Arc<Self>) {
        let mut state = self.state.lock();
        let Some(host) = &state.older_host else { return };
        let mut filter = "{}".to_owned();
        for list in ["tools", "prompts", "resources"] {
            let changes = json(host.capabilities.as_bytes()).at(&[list, "listChanged"]);
            if changes.is_some_and(Json::is_true) {
                set(&mut filter, &[&format!("{list}ListChanged")], "true");
            }
        }
        if !host.resources.is_empty() {
            let uris: Vec<String> = host.resources.iter().map(|uri| quote(uri)).collect();
            set(&mut filter, &["resourceSubscriptions"], &format!("[{}]", uris.join(",")));
        }
        let params = format!(r#"{{"_meta":{},"notifications":{filter}}}"#, host.meta);
        if let Some(earlier) = state.keeper.take() {
            earlier.abort();
            // A change could fall between the two subscriptions.
            state.outages += 1;
        }
        drop(state);
        if filter != "{}" {
            let (link, request) = (self.clone(), self.own_request(mcp::LISTEN, &params, None));
            let keeper = self.spawn(async move { drop(link.listen(&request, false).await) });
            self.state.lock().keeper = keeper;
        }
    }

    pub(super) async fn answer_older_host(self: &Arc<Self>, request: &Request) -> Answer {
        let uri =
            || request.param(&["uri"]).and_then(Json::as_str).unwrap_or_default().into_owned();
        match &*request.method {
            "ping" => {}
            "logging/setLevel" => {
                let level = request.param(&["level"]).map_or("\"info\"", Json::raw);
                self.older_host(|host| set(&mut host.meta, &[META_LOG_LEVEL], level));
            }
            "resources/subscribe" => {
                self.older_host(|host| host.resources.insert(uri()));
                self.listen_for_older_host();
            }
            "resources/unsubscribe" => {
                self.older_host(|host| host.resources.remove(&uri()));
                self.listen_for_older_host();
            }
            _ => return self.carry_through(request).await,
        }
        Ok(compose::result(&request.id, "{}").into())
    }

    /// Sends a request, and as long as the server wants input, asks the host and sends that.
    async fn carry_through(self: &Arc<Self>, request: &Request) -> Answer {
        let meta = self.older_host(|host| host.meta.clone()).unwrap_or_default();
        let mut own = request.param(&["_meta"]).map_or("{}", Json::raw).to_owned();
        for (key, value) in json(meta.as_bytes()).members() {
            set(&mut own, &[&key.as_str().unwrap_or_default()], value.raw());
        }
        let first = with_member(request.json(), &["params", "_meta"], &own);
        let mut round = Request { line: first.clone().into(), ..request.clone() };
        let mut backoff = Backoff::default();
        for number in 0..MOST_ROUNDS {
            let answer = match self.request(&round).await {
                Err(failure) if number > 0 => return Err(Failure::lost(failure.cause)),
                answer => answer?,
            };
            let result = json(&answer).get("result").unwrap_or(Json::EMPTY_OBJECT);
            if !result.get("resultType").is_some_and(|kind| kind.is("input_required")) {
                let same = number == 0;
                return Ok(if same { answer } else { with_id(json(&answer), &request.id).into() });
            }
            let mut line = first.clone();
            let wanted = result.get("inputRequests").map(Json::members).unwrap_or_default();
            if wanted.is_empty() {
                backoff.pause(None).await;
            }
            for (key, question) in wanted {
                let key = key.as_str().unwrap_or_default();
                set(
                    &mut line,
                    &["params", "inputResponses", &key],
                    &self.ask_host(question).await?,
                );
            }
            if let Some(state) = result.get("requestState") {
                set(&mut line, &["params", "requestState"], state.raw());
            }
            round = request.reworded(self.own_id(), &line);
        }
        Err(Failure::lost(format!("the server asked for more input {MOST_ROUNDS} times")))
    }

    async fn ask_host(self: &Arc<Self>, question: Json<'_>) -> Result<String, Failure> {
        let method = question.get("method").and_then(Json::as_str).unwrap_or_default();
        if !super::newer_host::is_input(&method) {
            return Err(Failure::lost("the server asked for a kind of input that does not exist"));
        }
        let id = self.own_id();
        let mut params = question.get("params").map_or("{}", Json::raw).to_owned();
        if question.at(&["params", "mode"]).is_some_and(|mode| mode.is("url")) {
            set(&mut params, &["elicitationId"], id.raw());
        }
        let (sender, answer) = oneshot::channel();
        self.older_host(|host| host.asked.insert(id.clone(), sender));
        let _asked = Finally(|| {
            // It is still there only if the call ended before the host answered.
            if self.older_host(|host| host.asked.remove(&id)).flatten().is_some() {
                let (link, params) = (self.clone(), format!(r#"{{"requestId":{}}}"#, id.raw()));
                let withdrawal = compose::notification(mcp::CANCELLED, Some(&params));
                self.spawn(async move { link.say(withdrawal).await });
            }
        });
        self.say(compose::request(&id, &method, &params)).await;
        let answer = answer.await.unwrap_or_default();
        let result = json(&answer).get("result").map(|result| result.raw().to_owned());
        result.ok_or_else(|| Failure::lost(format!("the host refused the server's {method}")))
    }

    /// Whether a response from the host is for the translation, and not for the server.
    pub(super) fn take_older_hosts_answer(&self, id: &Id, line: &Bytes) -> bool {
        let deliver = |host: &mut OlderHost| host.asked.remove(id).map(|it| it.send(line.clone()));
        self.older_host(deliver).is_some()
    }

    fn older_host<T>(&self, act: impl FnOnce(&mut OlderHost) -> T) -> Option<T> {
        self.state.lock().older_host.as_mut().map(act)
    }
}

/// Sets one member of a JSON text.
pub(super) fn set(text: &mut String, path: &[&str], value: &str) {
    *text = with_member(json(text.as_bytes()), path, value);
}
