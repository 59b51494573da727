//! A session whose calls come through a host's hook. It has no server to speak to: a call that may
//! run is handed back to the host, and its result may be shown to the session afterwards.

use std::sync::Arc;

use askfirst_inspect::memory::Reading;
use askfirst_inspect::relay;
use askfirst_inspect::scan::{self, Subject};
use askfirst_inspect::secrets::Sought;
use askfirst_wire::{Id, Json, compose, mcp, quote};
use bytes::Bytes;

use super::inspection::projects;
use super::refusal::NotRun;
use super::{Action, Alert, IDLE_LIMIT, Moment, Session, WARY_FOR};
use crate::definition::Definition;
use crate::hooked::unsaveable;
use crate::host::Host;
use crate::text;

impl Session {
    /// `client_name` is what the host calls itself to a server.
    pub fn hook(&mut self, client_name: &str) {
        self.host = Host { is_hooked: true, ..Host::named(client_name, self.known_hosts) };
        self.follow_record();
    }

    pub fn is_hooked(&self) -> bool {
        self.host.is_hooked
    }

    /// The tools of a hooked server are those that any of its sessions has seen called.
    pub(super) fn follow_record(&mut self) {
        if let Some(terms) = self.terms.as_ref().ok().filter(|_| self.host.is_hooked) {
            self.tools.assume(terms.record.latest_listing());
        }
    }

    /// The record must know the tool's name. The call ends in [`Action::Forward`], or in a refusal
    /// for the host. Returns when it stops waiting at the latest.
    pub fn on_hooked_call(
        &mut self,
        now: Moment,
        id: Id,
        tool: Definition,
        arguments: &str,
    ) -> Moment {
        self.tick(now);
        self.last_call = self.now;
        self.wake(self.now + IDLE_LIMIT);
        self.exchange.begin(id.clone());
        let params =
            format!(r#"{{"name":{},"arguments":{arguments}}}"#, quote(tool.name().as_str()));
        let line = Bytes::from(compose::request(&id, mcp::CALL_TOOL, &params));
        let name = tool.name().clone();
        let known = self.tools.listing().and_then(|listing| listing.get(name.as_str()));
        let mut call =
            self.plain_call(id, line, name, Bytes::copy_from_slice(arguments.as_bytes()));
        call.hooked = known.map(|known| Arc::new(tool.standing_for(known)));
        let deadline = call.deadline;
        match unsaveable(arguments) {
            Some(cause) => self.refuse(&call, &NotRun::Fault(&cause)),
            None if call.hooked.is_none() && self.terms.is_ok() => {
                self.refuse(&call, &NotRun::Fault("Its name could not be recorded."));
            }
            None => self.admit(call),
        }
        deadline
    }

    /// The host has stopped waiting for its hook.
    pub fn on_hook_gone(&mut self, now: Moment, id: &Id) {
        self.tick(now);
        self.cancel_call(id);
    }

    /// Scans and remembers what a call returned. A hook can neither mask nor mark it.
    pub fn on_hooked_result(
        &mut self,
        now: Moment,
        tool: &Definition,
        arguments: Json<'_>,
        result: Json<'_>,
    ) {
        self.tick(now);
        let masked = self.mask.arguments(result, Sought::ALL);
        let result = masked.as_deref().and_then(|text| Json::parse(text).ok()).unwrap_or(result);
        let found = tool.finder().find(tool.effects(), arguments).unwrap_or_default();
        let reading =
            Reading { tool: tool.name().to_string(), projects: projects(&found), at: self.now };
        self.memory.remember(&self.reader(), reading, result.raw());
        if relay::flagged(result).is_none() {
            return;
        }
        self.actions.push_back(Action::Flagged(Arc::new(Alert {
            host: self.host.given_name.clone(),
            session: self.id.clone(),
            server: self.server.clone(),
            tool: Some(tool.name().clone()),
            source: format!("the result of {}", text::line(tool.name().as_str(), 64)),
            findings: scan::findings(result, Subject::Result),
            until: self.now + WARY_FOR,
        })));
    }
}
