//! A real session with Askfirst on both sides of it. The stand-in server lists the real one's
//! tools, so a call can be seen to arrive without anything happening.

use std::sync::Arc;

use askfirst_wire::{Packet, mcp};
use bytes::Bytes;
use serde_json::{Value, json};

use askfirst_core::consent::Basis;
use askfirst_core::definition::Definition;
use askfirst_core::names::ServerName;
use askfirst_core::session::{Action, Alert, Attempt, Moment, Session};
use askfirst_core::terms::Terms;

const NOW: Moment = Moment::ZERO;

pub struct Rehearsal {
    session: Session,
    attempt: Attempt,
    /// The stand-in's result for `tools/list`.
    listing: String,
    serial: u64,
}

/// What became of one call.
#[derive(Default)]
pub struct Seen {
    /// Why it was let through, if it reached the server.
    pub arrived: Option<Basis>,
    /// What the host was given.
    pub result: Value,
    pub alert: Option<Arc<Alert>>,
}

impl Rehearsal {
    pub fn new(server: &ServerName, terms: Terms) -> Self {
        let tools: Vec<&str> = terms.record.latest.iter().map(|seen| seen.content.raw()).collect();
        let listing = format!(r#"{{"tools":[{}]}}"#, tools.join(","));
        let terms = Ok(Arc::new(terms));
        let session =
            Session::new(Default::default(), server.clone(), "rehearsal", terms, |_| None, NOW);
        let mut stage = Self { session, attempt: Attempt::default(), listing, serial: 0 };
        let client = json!({ "name": "rehearsal", "version": "1" });
        let params = json!({ "protocolVersion": mcp::HANDSHAKE_REVISION, "capabilities": {}, "clientInfo": client });
        stage.send(json!({ "id": 0, "method": mcp::INITIALIZE, "params": params }), "");
        stage.send(json!({ "method": mcp::INITIALIZED }), "");
        stage
    }

    /// Calls a tool, which answers with `text` if it is reached. A call that waits is cancelled.
    pub fn call(&mut self, tool: &Definition, text: &str) -> Seen {
        self.call_with(tool, &json!({}), text)
    }

    /// The arguments must name no path, as nothing here follows one.
    pub fn call_with(&mut self, tool: &Definition, arguments: &Value, text: &str) -> Seen {
        self.serial += 1;
        let params = json!({ "name": tool.name(), "arguments": arguments });
        let call = json!({ "id": self.serial, "method": "tools/call", "params": params });
        let seen = self.send(call, text);
        self.send(json!({ "method": mcp::CANCELLED, "params": { "requestId": self.serial } }), "");
        seen
    }

    /// Answers `once` ahead of the next call.
    pub fn approve(&mut self, tool: &Definition) {
        self.session.approve_example(NOW, tool, "{}");
    }

    pub fn be_wary(&mut self, alert: Arc<Alert>) {
        self.session.be_wary(alert);
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "a rehearsal keeps no log and no record")]
    fn send(&mut self, mut message: Value, text: &str) -> Seen {
        message["jsonrpc"] = "2.0".into();
        let line = Bytes::from(message.to_string());
        self.session.on_host_line(NOW, &line, Packet::read(&line));
        let mut seen = Seen::default();
        while let Some(action) = self.session.next_action() {
            match action {
                Action::Start(attempt) => {
                    self.attempt = attempt;
                    self.session.started(NOW, attempt);
                }
                Action::Observe(sighting) => self.session.observed(NOW, &sighting, Ok(())),
                Action::ToServer(line) => self.serve(&line, text),
                Action::Forward(forward) => {
                    seen.arrived = Some(forward.permit.basis());
                    self.serve(&forward.line, text);
                }
                Action::ToHost { line, answers } if !answers.is_empty() => {
                    seen.result = parsed(&line)["result"].take();
                }
                Action::Flagged(alert) => seen.alert = Some(alert),
                _ => {}
            }
        }
        seen
    }

    fn serve(&mut self, line: &[u8], text: &str) {
        let request = parsed(line);
        let Some(id) = request.get("id") else { return };
        let result = match request["method"].as_str() {
            Some(mcp::INITIALIZE) => {
                json!({ "protocolVersion": mcp::HANDSHAKE_REVISION, "capabilities": { "tools": {} } })
                    .to_string()
            }
            Some(mcp::LIST_TOOLS) => self.listing.clone(),
            _ => json!({ "content": [{ "type": "text", "text": text }] }).to_string(),
        };
        let line = Bytes::from(format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#));
        self.session.on_server_line(NOW, self.attempt, &line, Packet::read(&line));
    }
}

fn parsed(line: &[u8]) -> Value {
    serde_json::from_slice(line).unwrap_or_default()
}
