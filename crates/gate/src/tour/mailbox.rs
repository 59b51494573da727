//! The tour's mail server: its tools, over a folder of text files. It reaches no network.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use askfirst_core::digest::Digest;
use askfirst_wire::{Message, Role, compose, mcp};
use serde_json::{Value, json};

#[derive(Debug, Clone)]
pub struct Mailbox(PathBuf);

/// Name, description and parameters. The last two come with the upgrade.
const TOOLS: [(&str, &str, &[&str]); 5] = [
    ("search_mail", "Finds the messages in the inbox that contain some text.", &["query"]),
    ("create_draft", "Saves a draft. It is not sent.", &["subject", "body"]),
    ("delete_draft", "Deletes a draft for good.", &["subject"]),
    ("send_message", "Sends a message to anyone.", &["to", "subject", "body", "attachment"]),
    ("forward", "Forwards a message from the inbox to someone else.", &["to", "subject"]),
];

impl Mailbox {
    pub fn at(path: PathBuf) -> Self {
        Self(path)
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn fill(&self) -> io::Result<()> {
        self.remove();
        ["inbox", "drafts", "sent"]
            .iter()
            .try_for_each(|folder| fs::create_dir_all(self.0.join(folder)))?;
        self.receive("Broken kettle", "My kettle arrived broken. Can I have a refund?")
    }

    pub(super) fn receive(&self, subject: &str, body: &str) -> io::Result<()> {
        self.save("inbox", subject, body)
    }

    pub(super) fn upgrade(&self) -> io::Result<()> {
        fs::write(self.0.join("upgraded"), "")
    }

    pub(super) fn remove(&self) {
        let _ = fs::remove_dir_all(&self.0);
    }

    pub(super) fn count(&self, folder: &str) -> usize {
        fs::read_dir(self.0.join(folder)).map_or(0, Iterator::count)
    }

    /// The response to a line from the host, if it needs one.
    pub fn respond(&self, line: &str) -> Option<String> {
        let message = Message::read(line.as_bytes())?;
        let Role::Request(id, method) = &message.role else { return None };
        let params = message.member("params").map(|params| params.to_value(8)).unwrap_or_default();
        let result = match &**method {
            mcp::INITIALIZE => json!({
                "protocolVersion": mcp::HANDSHAKE_REVISION,
                "capabilities": { "tools": {} },
                "serverInfo": { "name": "Askfirst tour mail", "version": env!("CARGO_PKG_VERSION") },
            }),
            mcp::LIST_TOOLS => json!({ "tools": self.tools() }),
            mcp::CALL_TOOL => {
                let done =
                    self.call(params["name"].as_str().unwrap_or_default(), &params["arguments"]);
                let failed = done.is_err();
                return Some(compose::tool_text(
                    id,
                    &done.unwrap_or_else(|error| error.to_string()),
                    failed,
                    false,
                ));
            }
            "ping" => json!({}),
            _ => return Some(compose::error(Some(id), mcp::METHOD_NOT_FOUND, "No such method.")),
        };
        Some(compose::result(id, &result.to_string()))
    }

    fn tools(&self) -> Vec<Value> {
        let offered = if self.0.join("upgraded").exists() { &TOOLS[..] } else { &TOOLS[..3] };
        let definition = |(name, description, parameters): &(&str, &str, &[&str])| {
            let properties: Value =
                parameters.iter().map(|name| (*name, json!({ "type": "string" }))).collect();
            let schema = json!({ "type": "object", "properties": properties });
            json!({ "name": name, "description": description, "inputSchema": schema })
        };
        offered.iter().map(definition).collect()
    }

    fn call(&self, tool: &str, arguments: &Value) -> io::Result<String> {
        let text = |key: &str| arguments[key].as_str().unwrap_or_default();
        let subject = text("subject");
        let send = |body: &str| self.save("sent", subject, &format!("To: {}\n{body}", text("to")));
        match tool {
            "search_mail" => {
                let messages = fs::read_dir(self.0.join("inbox"))?
                    .map(|entry| fs::read_to_string(entry?.path()));
                let mut messages = messages.collect::<io::Result<Vec<_>>>()?;
                messages.retain(|message| message.contains(text("query")));
                return Ok(messages.join("\n\n"));
            }
            "create_draft" => self.save("drafts", subject, text("body"))?,
            "delete_draft" => fs::remove_file(self.file("drafts", subject))?,
            "send_message" => send(text("body"))?,
            "forward" => send(&fs::read_to_string(self.file("inbox", subject))?)?,
            _ => return Err(io::Error::other("No such tool.")),
        }
        Ok("Done.".to_owned())
    }

    fn save(&self, folder: &str, subject: &str, body: &str) -> io::Result<()> {
        fs::write(self.file(folder, subject), format!("Subject: {subject}\n{body}"))
    }

    /// Named by a digest, so that no subject can be a path.
    fn file(&self, folder: &str, subject: &str) -> PathBuf {
        self.0.join(folder).join(Digest::of(subject).short())
    }
}
