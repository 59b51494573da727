//! How the two sides introduce themselves: `initialize`, or `_meta` and `server/discover`.

use askfirst_inspect::relay::masked_instructions;
use askfirst_wire::{Id, Json, Message, mcp, quote, with_member, without_member};
use bytes::Bytes;

use super::{Action, Moment, Session, Sighting};
use crate::host::{Habits, Host, ListChanges};
use crate::terms::Terms;

#[derive(Default)]
pub struct Greeting {
    /// The host has sent `initialize`, and then `notifications/initialized`.
    pub begun: bool,
    pub initialized: bool,
    /// Under 2026-07-28, the `_meta` for Askfirst's own requests.
    pub meta: Option<String>,
    /// The server's, as JSON.
    pub capabilities: Option<String>,
    version: Option<String>,
    client_name: String,
    /// The host that the entry says it is for.
    expected: Option<Habits>,
    /// Responses that wait until their instructions have been compared.
    held: Vec<(Id, Bytes)>,
}

impl Greeting {
    pub fn offers(&self, capability: &str) -> bool {
        let capabilities = self.capabilities.as_deref().and_then(|text| Json::parse(text).ok());
        capabilities.is_some_and(|all| all.get(capability).is_some())
    }
}

impl Session {
    /// False while a greeting is held, so that nothing from the server overtakes it.
    pub fn wants_server_lines(&self) -> bool {
        self.greeting.held.is_empty()
    }

    /// The version that the server gave for itself, as raw text.
    pub fn server_version(&self) -> Option<&str> {
        self.greeting.version.as_deref()
    }

    /// For a host that does not give a name of its own, or whose entry has it wait longer.
    pub fn expect_host(&mut self, habits: Habits) {
        self.greeting.expected = Some(habits);
    }

    /// Takes up a connection whose host set this up with an earlier gate.
    pub fn restore(&mut self, message: &Message<'_>) {
        self.note_host(message);
        self.setup.restore(message);
        self.greeting.initialized |= message.method() == Some(mcp::INITIALIZED);
        if let askfirst_wire::Role::Request(id, method) = &message.role
            && method == mcp::LISTEN
        {
            self.exchange.begin(id.clone());
        }
    }

    pub(super) fn is_stateless(&self) -> bool {
        self.greeting.meta.is_some()
    }

    /// Notes who the host is, and which revision it speaks.
    pub(super) fn note_host(&mut self, request: &Message<'_>) {
        let client = if request.method() == Some(mcp::INITIALIZE) {
            (self.greeting.begun, self.greeting.meta) = (true, None);
            request.field("clientInfo")
        } else if !self.setup.has_handshake() && request.meta(mcp::META_VERSION).is_some() {
            let keys = [mcp::META_VERSION, mcp::META_CLIENT, mcp::META_CAPABILITIES];
            let members = keys
                .map(|key| request.meta(key).map(|value| format!(r#""{key}":{}"#, value.raw())));
            self.greeting.meta = Some(format!(
                "{{{}}}",
                members.into_iter().flatten().collect::<Vec<_>>().join(",")
            ));
            request.meta(mcp::META_CLIENT)
        } else {
            None
        };
        if let Some(name) = client.and_then(|client| client.get("name")?.as_str())
            && !name.trim().is_empty()
            && self.greeting.client_name != name
        {
            self.host = Host::launching(self.greeting.expected, &name, self.known_hosts);
            self.greeting.client_name = name.into_owned();
            self.actions.push_back(Action::Changed);
        }
    }

    pub(super) fn on_initialized(&mut self) {
        self.greeting.initialized = true;
        self.compare_soon();
    }

    pub(super) fn on_greeting(&mut self, line: Bytes, response: &Message<'_>, id: &Id) {
        match self.check_greeting(response) {
            Ok(true) => self.greet_host(line, response, id),
            Ok(false) => self.greeting.held.push((id.clone(), line)),
            Err(cause) => self.fail_request(id, &cause),
        }
    }

    /// Returns whether the record has seen these instructions. If not, the gate is told of them.
    pub(super) fn check_greeting(&mut self, response: &Message<'_>) -> Result<bool, String> {
        let ambiguous =
            |why| format!("The greeting from {} was refused because {why}.", self.server);
        response.check_fields(&["instructions", "capabilities"]).map_err(ambiguous)?;
        self.greeting.capabilities = response.field("capabilities").map(|all| all.raw().to_owned());
        let about = response.field("serverInfo");
        let about = about.or(response.json.at(&["result", "_meta", mcp::META_SERVER]));
        self.greeting.version =
            about.and_then(|about| Some(about.get("version")?.as_str()?.into()));
        let instructions = self.instructions(response);
        let seen = self.terms()?.record.has_seen_instructions(&instructions);
        if !seen {
            self.actions.push_back(Action::Observe(Sighting::Instructions(instructions)));
        }
        Ok(seen)
    }

    /// The gate has noted a sighting in the record, or could not.
    pub fn observed(&mut self, now: Moment, sighting: &Sighting, result: Result<(), String>) {
        self.tick(now);
        if let Sighting::Listing(listing) = sighting {
            return self.on_compared(listing, result);
        }
        for (id, line) in std::mem::take(&mut self.greeting.held) {
            match (&result, Message::read(&line)) {
                (Ok(()), Some(response)) => self.greet_host(line.clone(), &response, &id),
                (Err(cause), _) => self.fail_request(&id, cause),
                (Ok(()), None) => {}
            }
        }
    }

    fn greet_host(&mut self, line: Bytes, response: &Message<'_>, id: &Id) {
        match self.terms() {
            Ok(terms) => {
                let line = self.amended_greeting(&terms, response).map_or(line, Bytes::from);
                self.answer_reviewed(id, line, "instructions");
                self.compare_soon();
                self.actions.push_back(Action::Changed);
            }
            Err(cause) => self.fail_request(id, &cause),
        }
    }

    /// `None` if no rule changes it.
    fn amended_greeting(&self, terms: &Terms, response: &Message<'_>) -> Option<String> {
        let Terms { rules, record, .. } = terms;
        // Each is a path in the result, and its new value or none.
        let mut amendments: Vec<(&[&str], Option<String>)> = Vec::new();
        if let Some(accepted) = record.instructions_instead(&self.instructions(response)) {
            amendments.push((
                &["result", "instructions"],
                (!accepted.is_empty()).then(|| quote(accepted)),
            ));
        }
        if !rules.resources {
            amendments.push((&["result", "capabilities", "resources"], None));
        }
        if !rules.prompts {
            amendments.push((&["result", "capabilities", "prompts"], None));
        }
        let has_tools = self.greeting.offers("tools");
        if (has_tools && self.host.list_changes == ListChanges::FollowsIfAdvertised)
            || (rules.utilities && !has_tools)
        {
            amendments.push((
                &["result", "capabilities", "tools", "listChanged"],
                Some("true".to_owned()),
            ));
        }
        amendments.into_iter().fold(None, |amended: Option<String>, (path, value)| {
            let json = Json::parse(amended.as_deref().unwrap_or(response.text)).ok()?;
            value
                .map_or_else(
                    || without_member(json, path),
                    |value| Some(with_member(json, path, &value)),
                )
                .or(amended)
        })
    }

    /// As they are stored. Instructions that are not a string are still text that a host might show
    /// to the model.
    fn instructions(&self, response: &Message<'_>) -> String {
        let own = response.field("instructions").map(|it| it.as_str().unwrap_or(it.raw().into()));
        masked_instructions(&own.unwrap_or_default(), &self.mask, self.masks_key_formats())
    }
}
