//! The one screen for all that a server sends, whatever its method or shape: secrets give way to
//! placeholders, and a poisoned message is marked.

use std::sync::Arc;
use std::time::Duration;

use askfirst_inspect::memory::{Memory, Reading};
use askfirst_inspect::relay::{self, Placeholders, Request, Screen, Withheld};
use askfirst_inspect::scan::{self, Finding, Subject};
use askfirst_inspect::secrets::{Mask, Sought};
use askfirst_wire::{
    Id, Json, MAX_MESSAGE, Message, Role, compose, mcp, quote, with_member, without_member,
};
use bytes::Bytes;

use super::output::past_placeholders;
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

    /// A response with placeholders for its secrets. One that cannot be masked becomes an error.
    fn masked_response(&self, line: Bytes, response: &Message<'_>) -> Bytes {
        match self.screen().conceal(response.json, Default::default) {
            Ok(masked) => masked.map_or(line, Bytes::from),
            Err(why) => self.withheld(response, why),
        }
    }

    fn withheld(&self, response: &Message<'_>, why: Withheld) -> Bytes {
        let text =
            format!("Askfirst: {} answered, but that was withheld because {why}.", self.server);
        let id = response.member("id").and_then(Id::of);
        compose::error(id.as_ref(), mcp::INTERNAL_ERROR, &text).into()
    }

    /// A response as [`Self::screened`] gives it. One that cannot be passed on becomes an error.
    pub(super) fn screened_response(
        &mut self,
        line: Bytes,
        response: &Message<'_>,
        call: Option<&Running>,
    ) -> Bytes {
        self.screened(line, response, call).unwrap_or_else(|why| self.withheld(response, why))
    }

    /// Answers with a greeting or a list of tools. The member `reviewed` of its result is only
    /// masked, as it holds what the record allows, and the person may have accepted a flagged text.
    pub(super) fn answer_reviewed(&mut self, id: &Id, line: Bytes, reviewed: &str) {
        let Some(response) = Message::read(&line) else { return };
        let path = ["result", reviewed];
        let rest =
            Bytes::from(without_member(response.json, &path).unwrap_or(response.text.into()));
        let mut shown = self.masked_response(line.clone(), &response);
        if let Some(others) = Message::read(&rest).filter(|own| relay::flagged(own.json).is_some())
        {
            let marked = self.screened_response(rest.clone(), &others, None);
            let own = Message::read(&shown).and_then(|masked| masked.field(reviewed));
            let frame = Message::read(&marked).filter(|own| own.member("result").is_some());
            let whole =
                frame.zip(own).map(|(frame, own)| with_member(frame.json, &path, own.raw()));
            shown = whole.map_or(marked, Bytes::from);
        }
        self.answer_unless_sampling(id, shown, &response, false);
    }

    /// Any message of a server's, as a model may read it: masked, and marked if it is flagged. The
    /// alert goes out before the host can act on it. `call` is the one that it is about.
    pub(super) fn screened(
        &mut self,
        line: Bytes,
        message: &Message<'_>,
        call: Option<&Running>,
    ) -> Result<Bytes, Withheld> {
        let flagged = relay::flagged(message.json);
        let tools = call.map(Running::definitions).unwrap_or_default();
        let definitions = || tools.iter().map(|tool| tool.json()).collect::<Vec<_>>();
        let resource = || message.field("contents")?.elements().first()?.get("uri")?.as_str();
        let request = || match call {
            Some(call) => Some(call.request()),
            None => Some(Arc::new(Request::of_resource(&resource()?))),
        };
        let screen = Screen { hidden: flagged.is_some(), ..self.screen() };
        let masked = screen.conceal(message.json, || (request(), definitions()))?;
        let masked =
            masked.map(|own| past_placeholders(message.json, &own, &definitions()).unwrap_or(own));
        if is_reading(message) {
            let read = message.member("result").unwrap_or(message.json);
            self.remember(call, masked.as_deref().unwrap_or(read.raw()));
        }
        let Some(flagged) = flagged else { return Ok(masked.map_or(line, Bytes::from)) };

        let source = match (call, resource()) {
            (Some(call), _) => format!("the result of {}", text::line(call.tool.as_str(), 64)),
            (None, Some(uri)) => format!("the resource {}", text::line(&self.mask.text(&uri), 100)),
            (None, None) if message.method().is_some() => "a message".to_owned(),
            (None, None) => "a response".to_owned(),
        };
        self.raise_alert(message, call, source, &flagged);
        let seal = Digest::of_parts(["seal", &self.fresh_name()]).short();
        let masked = masked.as_deref().and_then(|text| Json::parse(text).ok());
        let marked = relay::mark(masked.unwrap_or(message.json), &seal, &definitions());
        if marked.len() > MAX_MESSAGE { Err(Withheld::TooMuch) } else { Ok(marked.into()) }
    }

    fn raise_alert(
        &mut self,
        message: &Message<'_>,
        call: Option<&Running>,
        source: String,
        flagged: &str,
    ) {
        // A server can send any number of messages that nobody asked for, and each alert is a row.
        if !matches!(message.role, Role::Response(Some(_))) {
            if self.unasked_alerts.next() > self.now {
                return;
            }
            self.unasked_alerts.note(self.now);
        }
        let alert = Arc::new(Alert {
            host: self.host.given_name.clone(),
            session: self.id.clone(),
            server: self.server.clone(),
            tool: call.map(|call| call.tool.clone()),
            source,
            findings: self.findings(flagged),
            until: self.now + WARY_FOR,
        });
        self.be_wary(alert.clone());
        self.actions.push_back(Action::Flagged(alert));
    }

    /// The cause of a failure, as Askfirst may tell it to a model. It can quote a name, an error or
    /// the log of the server's, and a model trusts what Askfirst says.
    pub(super) fn vetted(&mut self, cause: &str) -> String {
        if scan::scan(&quote(cause), Subject::Result).is_empty() {
            return cause.to_owned();
        }
        self.log(cause.to_owned());
        format!(
            "{} failed. What it said looks like an attempt to instruct an AI model, so that is \
             only in its log.",
            self.server
        )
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

/// Whether it holds what a call, a task, a resource or a prompt gave, which a later call may carry.
fn is_reading(message: &Message<'_>) -> bool {
    let has = |keys: &[&str]| keys.iter().any(|key| message.field(key).is_some());
    match message.role {
        Role::Response(_) => {
            message.member("error").is_some()
                || has(&["content", "structuredContent", "contents", "messages", "result", "error"])
        }
        Role::Notification(_) => has(&["result", "error"]),
        Role::Request(..) => false,
    }
}
