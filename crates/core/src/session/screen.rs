//! Screens what a server sends: secrets give way to placeholders, and a poisoned result is marked.

use std::sync::Arc;
use std::time::Duration;

use askfirst_inspect::memory::{Memory, Reading};
use askfirst_inspect::relay::{self, Placeholders, Request, Screen, Withheld};
use askfirst_inspect::scan::{self, Finding, Subject};
use askfirst_inspect::secrets::{Mask, Sought};
use askfirst_wire::{Id, Json, Message, compose, mcp};
use bytes::Bytes;

use super::running::Running;
use super::{Action, Moment, Session};
use crate::digest::Digest;
use crate::host::Host;
use crate::names::{ServerName, SessionId, ToolName};
use crate::text;

pub const WARY_FOR: Duration = Duration::from_secs(10 * 60);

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
    /// Empty if they lay inside a secret, or if the alert is an earlier gate's.
    pub findings: Vec<Finding>,
    pub until: Moment,
}

impl Alert {
    /// What was read and where.
    pub fn sentence(&self) -> String {
        let found =
            self.findings.first().map(|own| format!(": \"{}\"", text::line(&own.found, 120)));
        format!(
            "In the last ten minutes the model read untrusted text in {} from {}{}.",
            self.source,
            self.server,
            found.unwrap_or_default()
        )
    }
}

impl Session {
    pub fn set_mask(&mut self, mask: Arc<Mask>) {
        self.mask = mask;
    }

    /// Joins the profile's other sessions. `launch` tells this server from others of its name.
    pub fn share_placeholders(&mut self, placeholders: Arc<Placeholders>, launch: Digest) {
        self.placeholders = placeholders;
        self.origin.launch = launch.short();
    }

    /// Joins the gate's other sessions in remembering what their hosts read.
    pub fn share_memory(&mut self, memory: Arc<Memory>) {
        self.memory = memory;
    }

    /// Takes news of a flagged result, from any session in the profile.
    pub fn be_wary(&mut self, alert: Arc<Alert>) {
        self.alerts.retain(|old| old.host != alert.host && self.now < old.until);
        self.alerts.push(alert);
    }

    /// The flagged result that this host's model has just been given.
    pub(super) fn alert(&self) -> Option<&Arc<Alert>> {
        // A hook knows its host, but not the very name that the host gives a server.
        let is_own = |name: &str| Host::named(name, self.known_hosts).name == self.host.name;
        let applies = |alert: &&Arc<Alert>| {
            self.now < alert.until && (alert.host == self.host.given_name || is_own(&alert.host))
        };
        self.alerts.iter().rfind(applies)
    }

    pub(super) fn masks_key_formats(&self) -> bool {
        self.terms.as_ref().map_or(true, |terms| terms.rules.masks_key_formats)
    }

    fn screen(&self) -> Screen<'_> {
        Screen {
            mask: &self.mask,
            placeholders: &self.placeholders,
            origin: &self.origin,
            formats: self.masks_key_formats(),
            hidden: false,
        }
    }

    /// A request or notification with placeholders for its secrets.
    pub(super) fn masked(&self, line: Bytes, message: &Message<'_>) -> Result<Bytes, Withheld> {
        Ok(self.screen().conceal(message.json, Default::default)?.map_or(line, Bytes::from))
    }

    /// The same for a response. One that cannot be masked becomes an error.
    pub(super) fn masked_response(&self, line: Bytes) -> Bytes {
        let Some(response) = Message::read(&line) else { return line };
        self.masked(line.clone(), &response).unwrap_or_else(|why| self.withheld(&response, why))
    }

    fn withheld(&self, response: &Message<'_>, why: Withheld) -> Bytes {
        let text =
            format!("Askfirst: {} answered, but that was withheld because {why}.", self.server);
        let id = response.member("id").and_then(Id::of);
        compose::error(id.as_ref(), mcp::INTERNAL_ERROR, &text).into()
    }

    /// A response that the model will read: masked, and marked if it is flagged. The alert goes out
    /// before the host can act on it.
    pub(super) fn screened(
        &mut self,
        line: Bytes,
        response: &Message<'_>,
        call: Option<&Running>,
    ) -> Bytes {
        let flagged = relay::flagged(response.json);
        let tools = call.map(Running::definitions).unwrap_or_default();
        let definitions = || tools.iter().map(|tool| tool.json()).collect::<Vec<_>>();
        let resource = || response.field("contents")?.elements().first().copied();
        let request = || match call {
            Some(call) => Some(call.request()),
            None => Some(Arc::new(Request::of_resource(&resource()?.get("uri")?.as_str()?))),
        };
        let screen = Screen { hidden: flagged.is_some(), ..self.screen() };
        let masked = match screen.conceal(response.json, || (request(), definitions())) {
            Ok(masked) => masked,
            Err(why) => return self.withheld(response, why),
        };
        let read = response.member("result").unwrap_or(response.json);
        self.remember(call, masked.as_deref().unwrap_or(read.raw()));
        let Some(flagged) = flagged else { return masked.map_or(line, Bytes::from) };

        let tool = call.map(|call| call.tool.clone());
        let source = match (&tool, resource().and_then(|own| own.get("uri")?.as_str())) {
            (Some(tool), _) => format!("the result of {}", text::line(tool.as_str(), 64)),
            (None, Some(uri)) => format!("the resource {}", text::line(&self.mask.text(&uri), 100)),
            (None, None) => "a response".to_owned(),
        };
        let alert = Arc::new(Alert {
            host: self.host.given_name.clone(),
            session: self.id.clone(),
            server: self.server.clone(),
            tool,
            source,
            findings: self.findings(&flagged),
            until: self.now + WARY_FOR,
        });
        self.be_wary(alert.clone());
        self.actions.push_back(Action::Flagged(alert));
        let seal = Digest::of_parts(["seal", &self.fresh_name()]).short();
        let masked = masked.as_deref().and_then(|text| Json::parse(text).ok());
        relay::mark(masked.unwrap_or(response.json), &seal, &definitions()).into()
    }

    fn remember(&self, call: Option<&Running>, text: &str) {
        let tool = call.map_or("a resource or prompt", |call| call.tool.as_str());
        let projects = call.map(|call| call.projects.clone()).unwrap_or_default();
        let reading = Reading { tool: tool.to_owned(), projects, at: self.now };
        self.memory.remember(&self.reader(), reading, text);
    }

    /// The words around a finding are shown and audited, so its secrets go first.
    fn findings(&self, flagged: &str) -> Vec<Finding> {
        let Ok(json) = Json::parse(flagged) else { return Vec::new() };
        let masked = self.mask.arguments(json, Sought::ALL);
        let masked = masked.as_deref().and_then(|text| Json::parse(text).ok());
        scan::findings(masked.unwrap_or(json), Subject::Result)
    }
}
