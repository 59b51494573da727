//! Askfirst as the host of a session, for testing a server and for the tour. It goes through the
//! same relay, rules and audit log as any other host.
//!
//! It does not use rmcp's client, whose types would fail servers that work with real hosts.

use askfirst_api::pipe::{Inbox, Outbox};
use askfirst_api::protocol::{Connect, MAX_LINE, tag};
use askfirst_wire::{Frame, Id, Json, Message, Role, compose, mcp};
use bytes::Bytes;
use serde_json::{Value, json};

use crate::error::CallError;
use crate::gate::Gate;
use crate::relay;
use crate::sessions::OWN_HOST;

/// Starts a server, and has it list its tools into its record. It may offer none.
pub async fn list_tools(gate: &Gate, connect: Connect) -> Result<OwnHost, CallError> {
    let mut host = OwnHost::connect(gate, OWN_HOST, connect).await?;
    match host.request(mcp::LIST_TOOLS, json!({})).await {
        Err(cause) if host.greeting["capabilities"].get("tools").is_some() => Err(cause),
        Ok(_) | Err(_) => Ok(host),
    }
}

pub struct OwnHost {
    inbox: Inbox,
    outbox: Outbox,
    serial: u64,
    /// Under 2026-07-28, what each request carries.
    meta: Option<Value>,
    /// The server's answer to `initialize` or `server/discover`.
    greeting: Value,
}

impl OwnHost {
    /// Returns once the server has answered a handshake of either kind.
    pub async fn connect(gate: &Gate, name: &str, connect: Connect) -> Result<Self, CallError> {
        let (near, far) = tokio::io::duplex(64 << 10);
        let [(inbox, outbox), (from_host, to_host)] = [near, far].map(|end| {
            let (reader, writer) = tokio::io::split(end);
            (Inbox::new(Box::new(reader), MAX_LINE), Outbox::new(Box::new(writer)))
        });
        gate.tasks.spawn(relay::run(gate.clone(), connect, from_host, to_host));
        let mut host = Self { inbox, outbox, serial: 0, meta: None, greeting: Value::Null };

        let client = json!({ "name": name, "version": env!("CARGO_PKG_VERSION") });
        let params = json!({ "protocolVersion": mcp::HANDSHAKE_REVISION, "capabilities": {}, "clientInfo": client });
        host.greeting = match host.request(mcp::INITIALIZE, params).await {
            Ok(greeting) => {
                host.outbox
                    .push(&[tag::MESSAGE], compose::notification(mcp::INITIALIZED, None).into());
                greeting
            }
            // The gate answers so for a server that did not start, and another kind of handshake
            // would only start it again.
            Err(cause @ CallError::Answered { code: mcp::INTERNAL_ERROR, .. }) => {
                return Err(cause);
            }
            Err(cause) => {
                host.meta = Some(json!({
                    mcp::META_VERSION: mcp::STATELESS_REVISION, mcp::META_CAPABILITIES: {}, mcp::META_CLIENT: client,
                }));
                host.request(mcp::DISCOVER, json!({}))
                    .await
                    .map_err(|_| CallError::Handshake(cause.to_string()))?
            }
        };
        Ok(host)
    }

    pub async fn request(&mut self, method: &str, mut params: Value) -> Result<Value, CallError> {
        self.serial += 1;
        let id = Id::text(&self.serial.to_string());
        if let Some(meta) = &self.meta {
            params["_meta"] = meta.clone();
        }
        self.outbox
            .push(&[tag::MESSAGE], compose::request(&id, method, &params.to_string()).into());
        loop {
            let line = self.next_message().await.ok_or(CallError::Stopped)?;
            let Some(message) = Message::read(&line) else { continue };
            let reply = match &message.role {
                Role::Response(Some(own)) if *own == id => {
                    let result = message.member("result").map(|result| result.to_value(100));
                    return result.ok_or_else(|| error_in(message.json));
                }
                Role::Request(id, method) if method == "ping" => compose::result(id, "{}"),
                Role::Request(id, _) => {
                    compose::error(Some(id), mcp::METHOD_NOT_FOUND, "This host offers nothing.")
                }
                Role::Response(_) | Role::Notification(_) => continue,
            };
            self.outbox.push(&[tag::MESSAGE], reply.into());
        }
    }

    async fn next_message(&mut self) -> Option<Bytes> {
        loop {
            tokio::select! {
                wrote = self.outbox.write(), if !self.outbox.is_empty() => wrote.ok()?,
                frame = self.inbox.next() => match frame? {
                    Frame::Line(line) if line[0] == tag::MESSAGE => return Some(line.slice(1..)),
                    Frame::Line(_) | Frame::TooLong(_) => {}
                },
            }
        }
    }
}

fn error_in(response: Json<'_>) -> CallError {
    let part = |name| response.at(&["error", name]);
    let code = part("code").and_then(|code| code.to_value(1).as_i64()?.try_into().ok());
    let message = part("message").and_then(Json::as_str).unwrap_or_default();
    // The gate signs its own errors for other hosts' sake.
    let message = askfirst_core::text::line(message.trim_start_matches("Askfirst: "), 2000);
    CallError::Answered { code: code.unwrap_or_default(), message }
}
