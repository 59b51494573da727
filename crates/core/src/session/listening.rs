//! Under 2026-07-28 a server announces changes only to those who subscribe. So there is always a
//! subscription: the host's, or else Askfirst's own.

use askfirst_wire::{Id, Message, mcp};

use super::Session;
use super::requests::{Purpose, Sent};
use crate::pace::Pace;

#[derive(Default)]
pub struct Listening {
    /// The server has no such method.
    unsupported: bool,
    /// One has ended, so a change may have gone unheard.
    lapsed: bool,
    /// A server may end each at once.
    pace: Pace<5, 60>,
}

impl Listening {
    pub fn disconnect(&mut self) {
        *self = Self::default();
    }
}

fn hears_changes(purpose: &Purpose) -> bool {
    matches!(purpose, Purpose::Listen { tools: true, .. } | Purpose::OwnListen)
}

impl Session {
    pub(super) fn listen_for_changes(&mut self) {
        let is_needed = self.is_stateless()
            && self.link.is_up()
            && self.closing.is_none()
            && !self.listening.unsupported
            && self.tools.listing().is_some()
            && !self.sent.values().any(|sent| hears_changes(&sent.purpose));
        if !is_needed || !self.is_due(self.listening.pace.next()) {
            return;
        }
        self.listening.pace.note(self.now);
        let wanted = r#""notifications":{"toolsListChanged":true}"#.to_owned();
        self.send_own(mcp::LISTEN, Some(wanted), Purpose::OwnListen);
        if std::mem::take(&mut self.listening.lapsed) {
            self.on_list_changed(false);
        }
    }

    /// A request has been answered, cancelled or given up.
    pub(super) fn on_request_ended(&mut self, purpose: &Purpose) {
        if hears_changes(purpose) && self.link.is_up() {
            self.listening.lapsed = true;
            self.listen_for_changes();
        }
    }

    pub(super) fn on_own_listen_answered(&mut self, response: &Message<'_>) {
        let code = response.json.at(&["error", "code"]);
        self.listening.unsupported =
            code.is_some_and(|code| code.raw().parse() == Ok(mcp::METHOD_NOT_FOUND));
        self.on_request_ended(&Purpose::OwnListen);
    }

    /// The server has cancelled this request. Returns whether it was Askfirst's own subscription.
    pub(super) fn on_listen_cancelled(&mut self, id: &Id) -> bool {
        let listens =
            |sent: &Sent| matches!(sent.purpose, Purpose::Listen { .. } | Purpose::OwnListen);
        let Some(sent) =
            self.sent.get(id).is_some_and(listens).then(|| self.sent.remove(id)).flatten()
        else {
            return false;
        };
        self.setup.answered(id, false);
        self.actions.extend(self.exchange.close(id, None));
        self.on_request_ended(&sent.purpose);
        matches!(sent.purpose, Purpose::OwnListen)
    }
}
