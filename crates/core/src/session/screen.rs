//! Screens what crosses a session: secrets stay out of the host's sight, a poisoned result is
//! marked, and either can make a call ask whatever its grant.

use std::sync::Arc;
use std::time::Duration;

use askfirst_inspect::scan::{self, Finding, Subject};
use askfirst_wire::{Id, Json, Message, compose, mcp};
use bytes::Bytes;

use super::calls::Call;
use super::{Action, Moment, Session};
use crate::consent::Guard;
use crate::names::{ServerName, SessionId, ToolName};
use crate::terms::Assessment;
use crate::text;

const WARY_FOR: Duration = Duration::from_secs(10 * 60);

/// A flagged result that a host's model has been given.
#[derive(Debug)]
pub struct Alert {
    /// What the host calls itself.
    pub host: String,
    pub session: SessionId,
    pub server: ServerName,
    /// The tool that returned it, if one did.
    pub tool: Option<ToolName>,
    /// "the result of read_message".
    pub source: String,
    /// Never empty.
    pub findings: Vec<Finding>,
    pub until: Moment,
}

impl Alert {
    /// What was read and where.
    pub fn sentence(&self) -> String {
        let found =
            self.findings.first().map(|own| text::line(&own.found, 120)).unwrap_or_default();
        format!(
            "In the last ten minutes the model read untrusted text in {} from {}: \"{found}\".",
            self.source, self.server
        )
    }
}

impl Session {
    /// Takes news of a flagged result, from any session in the profile.
    pub fn be_wary(&mut self, alert: Arc<Alert>) {
        self.alerts.retain(|old| old.host != alert.host && self.now < old.until);
        self.alerts.push(alert);
    }

    /// The flagged result that makes this tool ask.
    pub(super) fn alert_for(&self, tool: &Assessment) -> Option<&Arc<Alert>> {
        let applies =
            |alert: &&Arc<Alert>| alert.host == self.host.given_name && self.now < alert.until;
        self.alerts.iter().find(applies).filter(|_| tool.effects.is_consequential())
    }

    pub(super) fn guard(&self, call: &Call, tool: &Assessment) -> Option<Guard> {
        if self.masked_arguments(call).is_some() {
            Some(Guard::CarriesSecret)
        } else {
            self.alert_for(tool).map(|_| Guard::AfterFlaggedResult)
        }
    }

    /// `None` unless they carry a secret.
    pub(super) fn masked_arguments(&self, call: &Call) -> Option<String> {
        if self.mask.is_empty() {
            return None;
        }
        self.mask.arguments(call.arguments())
    }

    /// The message without secrets. An error also loses what it labels as one.
    pub(super) fn masked(&self, line: Bytes, message: &Message<'_>) -> Bytes {
        let failed = message.field("isError").is_some_and(Json::is_true);
        let key_formats = self.terms.as_ref().map_or(true, |terms| terms.rules.masks_key_formats);
        let masked = self.mask.relayed(message.json, key_formats);
        if !failed && message.member("error").is_none() {
            return masked.map_or(line, Bytes::from);
        }
        // Each value may need two edits, and a report that is masked whole would no longer be one.
        if message.json.holds_more_than(askfirst_inspect::secrets::MOST_EDITS / 2)
            && message.method().is_none()
        {
            let text = "Askfirst: the server's error holds more values than the limit of 100,000.";
            let id = message.member("id").and_then(Id::of);
            return compose::error(id.as_ref(), mcp::INTERNAL_ERROR, text).into();
        }
        let line = masked.map_or(line, Bytes::from);
        let labelled = Message::read(&line).and_then(|response| {
            self.mask.json(response.text, response.member("error").or(response.member("result"))?)
        });
        labelled.map_or(line, Bytes::from)
    }

    /// For a list of tools or a greeting, where something shaped like a key is only an example.
    pub(super) fn without_known_secrets(&self, line: Bytes) -> Bytes {
        let message = (!self.mask.is_empty()).then(|| Message::read(&line)).flatten();
        let masked = message.and_then(|own| self.mask.relayed(own.json, false));
        masked.map_or(line, Bytes::from)
    }

    /// The response, marked if it is flagged. The alert goes out before the host can act on it.
    pub(super) fn screened(&mut self, line: Bytes, text: &str, tool: Option<&ToolName>) -> Bytes {
        // Checking a megabyte for UTF-8 again would cost a good part of the scan.
        let unchanged = std::ptr::eq(text.as_bytes(), &*line);
        let text = if unchanged { text } else { std::str::from_utf8(&line).unwrap_or_default() };
        if scan::scan(text, Subject::Result).is_empty() {
            return line;
        }
        let Ok(response) = Json::parse(text) else { return line };
        let findings = scan::findings(response, Subject::Result);
        let resource = response
            .at(&["result", "contents"])
            .and_then(|contents| contents.elements().first()?.get("uri")?.as_str());
        let source = match (tool, resource) {
            (Some(tool), _) => format!("the result of {}", text::line(tool.as_str(), 64)),
            (None, Some(uri)) => format!("the resource {}", text::line(&uri, 100)),
            (None, None) => "a response".to_owned(),
        };
        let seal = crate::digest::Digest::of_parts(["seal", &self.fresh_name()]).short();
        let marked = scan::mark(response, &seal);
        let alert = Arc::new(Alert {
            host: self.host.given_name.clone(),
            session: self.id.clone(),
            server: self.server.clone(),
            tool: tool.cloned(),
            source,
            findings,
            until: self.now + WARY_FOR,
        });
        self.be_wary(alert.clone());
        self.actions.push_back(Action::Flagged(alert));
        marked.into()
    }
}
