//! Askfirst as the host of a session, for testing a server and for the tour. It goes through the
//! same relay, rules and audit log as any other host.

use askfirst_wire::{Frame, Id, Json, Message, Role, compose, mcp};
use bytes::Bytes;
use serde_json::{Value, json};

use crate::gate::Gate;
use askfirst_api::pipe::{Inbox, Outbox};
use askfirst_api::protocol::{Connect, MAX_LINE, tag};

pub const OWN_HOST: &str = "Askfirst";

pub struct OwnHost {
    inbox: Inbox,
    outbox: Outbox,
    serial: u64,
    /// Under 2026-07-28, what each request carries.
    meta: Option<Value>,
    /// The server's answer to `initialize` or `server/discover`.
    pub greeting: Value,
}

impl OwnHost {
    /// Returns once the server has answered a handshake of either kind.
    pub async fn connect(gate: &Gate, name: &str, connect: Connect) -> Result<Self, String> {
        let (near, far) = tokio::io::duplex(64 << 10);
        let [(inbox, outbox), (from_host, to_host)] = [near, far].map(|end| {
            let (reader, writer) = tokio::io::split(end);
            (Inbox::new(Box::new(reader), MAX_LINE), Outbox::new(Box::new(writer)))
        });
        gate.spawn(gate.clone().relay(connect, from_host, to_host));
        let mut host = Self { inbox, outbox, serial: 0, meta: None, greeting: Value::Null };

        let client = json!({ "name": name, "version": env!("CARGO_PKG_VERSION") });
        let params = json!({ "protocolVersion": mcp::HANDSHAKE_REVISION, "capabilities": {}, "clientInfo": client });
        host.greeting = match host.request(mcp::INITIALIZE, params).await {
            Ok(greeting) => {
                host.outbox
                    .push(&[tag::MESSAGE], compose::notification(mcp::INITIALIZED, None).into());
                greeting
            }
            Err(cause) if cause.starts_with("Askfirst") => {
                return Err(cause.trim_start_matches("Askfirst: ").to_owned());
            }
            Err(cause) => {
                host.meta = Some(json!({
                    mcp::META_VERSION: mcp::STATELESS_REVISION, mcp::META_CAPABILITIES: {}, mcp::META_CLIENT: client,
                }));
                host.request(mcp::DISCOVER, json!({}))
                    .await
                    .map_err(|_| format!("It refused the handshake: {cause}"))?
            }
        };
        Ok(host)
    }

    /// The result, or the error's message.
    pub async fn request(&mut self, method: &str, mut params: Value) -> Result<Value, String> {
        self.serial += 1;
        let id = Id::text(&self.serial.to_string());
        if let Some(meta) = &self.meta {
            params["_meta"] = meta.clone();
        }
        self.outbox
            .push(&[tag::MESSAGE], compose::request(&id, method, &params.to_string()).into());
        loop {
            let line = self.next_message().await.ok_or("The gate has stopped.")?;
            let Some(message) = Message::read(&line) else { continue };
            let reply = match &message.role {
                Role::Response(Some(own)) if *own == id => {
                    let error = || {
                        message
                            .json
                            .at(&["error", "message"])
                            .and_then(Json::as_str)
                            .unwrap_or_default()
                    };
                    return message
                        .member("result")
                        .map(|result| result.to_value(100))
                        .ok_or_else(|| askfirst_core::text::line(&error(), 2000));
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
