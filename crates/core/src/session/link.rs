//! The connection to the server: starting it, stopping it, and starting it again.

use std::collections::HashMap;
use std::time::Duration;

use askfirst_wire::{Id, MAX_MESSAGE, Message, Role, compose, mcp, with_id};
use bytes::Bytes;

use super::requests::{Purpose, Sent, cancellation};
use super::{Action, Attempt, Moment, Outcome, Session};

const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// A request waits out a back-off this short, and fails at once in a longer one.
const SHORT_WAIT: Duration = Duration::from_secs(4);
/// After this many failures in a row, only a request starts the server again.
const EAGER_ATTEMPTS: u32 = 8;
/// A server that stayed up this long has recovered.
const STABLE: Duration = Duration::from_secs(10);
/// How long running calls may take to finish before a restart.
const DRAIN_LIMIT: Duration = Duration::from_secs(10);
const MOST_HELD: usize = 10_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum LinkState {
    #[default]
    Down,
    /// Down, until a moment when it is started again.
    Resting(Moment),
    Starting,
    /// Its launch line waits for the person.
    Asking,
    /// Started again, and hearing the host's handshake from Askfirst.
    Greeting,
    Up,
    /// Finishing its calls until a moment, to be stopped and started again.
    Draining(Moment),
}

#[derive(Default)]
pub struct Link {
    state: LinkState,
    attempt: Attempt,
    since: Moment,
    failures: u32,
    error: Option<String>,
    error_is_new: bool,
    /// This process was sent `server/discover`, which some older servers die of.
    pub probed: bool,
    held: Vec<Held>,
    /// The server's open requests. One that needs the person has the moment it was made.
    pub asked: HashMap<Id, Option<Moment>>,
    /// Since when some request of the server's has needed the person.
    pub person_since: Option<Moment>,
}

struct Held {
    line: Bytes,
    request: Option<Id>,
    since: Moment,
}

impl Link {
    pub fn is_up(&self) -> bool {
        self.state == LinkState::Up
    }

    pub fn is_connected(&self, attempt: Attempt) -> bool {
        self.attempt == attempt
            && matches!(self.state, LinkState::Greeting | LinkState::Up | LinkState::Draining(_))
    }

    /// The number of requests has its own limit.
    fn has_room(&self, line: &Bytes, is_request: bool) -> bool {
        (is_request || self.held.len() < MOST_HELD)
            && self.held.iter().map(|held| held.line.len()).sum::<usize>() + line.len()
                <= MAX_MESSAGE
    }

    pub fn unhold(&mut self, id: &Id) {
        self.held.retain(|held| held.request.as_ref() != Some(id));
    }

    pub fn note_error(&mut self, cause: &str) {
        (self.error, self.error_is_new) = (Some(cause.to_owned()), true);
    }

    /// A server that runs a call has recovered.
    pub fn worked(&mut self) {
        self.failures = 0;
    }

    /// False if too many are open.
    pub fn server_asked(&mut self, id: &Id, needs_person: Option<Moment>) -> bool {
        let room = self.asked.len() < MOST_HELD;
        if room {
            self.asked.insert(id.clone(), needs_person);
            self.person_since = self.person_since.or(needs_person);
        }
        room
    }

    /// Whether the server was waiting for this response.
    pub fn host_answered(&mut self, id: &Id) -> bool {
        self.asked.remove(id).is_some()
    }
}

impl Session {
    pub fn link_state(&self) -> LinkState {
        self.link.state
    }

    /// Why the server last failed, once.
    pub fn take_error(&mut self) -> Option<String> {
        self.link.error.clone().filter(|_| std::mem::take(&mut self.link.error_is_new))
    }

    pub fn has_failed(&self) -> bool {
        self.link.state == LinkState::Down && self.link.error.is_some()
    }

    /// Starts the server unless it is up or on its way.
    pub fn connect(&mut self) {
        match self.link.state {
            LinkState::Down if self.terms().is_ok() => {
                self.link.attempt.0 += 1;
                self.enter(LinkState::Starting);
                self.actions.push_back(Action::Start(self.link.attempt));
            }
            LinkState::Resting(until) if until > self.now + SHORT_WAIT => {
                let seconds = (until - self.now).as_secs();
                let cause = self.link.error.clone().unwrap_or_default();
                self.fail_unsent(&format!("{cause} It is started again in {seconds} seconds."));
            }
            LinkState::Down | LinkState::Resting(_) | LinkState::Starting | LinkState::Asking => {}
            LinkState::Greeting | LinkState::Up | LinkState::Draining(_) => {}
        }
    }

    /// The host's calls reached a server under an earlier gate, and that server has gone with it.
    pub fn follow_earlier_calls(&mut self) {
        self.restarts.note_call();
        self.restarts.note_restart();
    }

    /// The launch line has been put to the person.
    pub fn launch_waits(&mut self, now: Moment, attempt: Attempt) {
        self.tick(now);
        if self.link.attempt == attempt && self.link.state == LinkState::Starting {
            self.enter(LinkState::Asking);
            self.expire_link();
        }
    }

    pub fn started(&mut self, now: Moment, attempt: Attempt) {
        self.tick(now);
        if self.link.attempt != attempt
            || !matches!(self.link.state, LinkState::Starting | LinkState::Asking)
        {
            return;
        }
        let initialize = self.setup.lines().next().filter(|_| self.setup.has_handshake()).cloned();
        match initialize.as_deref().and_then(Message::read) {
            Some(initialize) => {
                self.enter(LinkState::Greeting);
                let id = self.fresh_id();
                self.send_request(
                    id.clone(),
                    Purpose::OwnInitialize,
                    with_id(initialize.json, &id).into(),
                );
            }
            None => self.come_up(),
        }
    }

    pub(super) fn on_repeated_greeting(&mut self, response: &Message<'_>) {
        let greeted = match response.member("result") {
            Some(_) => self.check_greeting(response),
            None => {
                Err(format!("{} refused the handshake after it was started again.", self.server))
            }
        };
        match greeted {
            Ok(_) => self.come_up(),
            Err(cause) => self.go_down(&cause, true),
        }
    }

    fn come_up(&mut self) {
        self.enter(LinkState::Up);
        let skipped = usize::from(self.setup.has_handshake());
        for line in self.setup.lines().skip(skipped).cloned().collect::<Vec<_>>() {
            let Some(message) = Message::read(&line) else { continue };
            match &message.role {
                Role::Request(id, method) if method == mcp::LISTEN => {
                    self.send_request(id.clone(), Purpose::listen(&message, true), line.clone());
                }
                Role::Request(..) => {
                    let id = self.fresh_id();
                    self.send_request(id.clone(), Purpose::Own, with_id(message.json, &id).into());
                }
                Role::Notification(_) | Role::Response(_) => self.tell_server(line.clone()),
            }
        }
        for Held { line, .. } in std::mem::take(&mut self.link.held) {
            if let Some(message) = Message::read(&line) {
                self.relay(line.clone(), &message);
            }
        }
        self.compare_soon();
    }

    /// The server could not be started, or has gone. With `again`, a server that was in use is
    /// started again after a back-off. The cause is whole sentences.
    pub fn ended(&mut self, now: Moment, attempt: Attempt, cause: &str, again: bool) {
        self.tick(now);
        if self.link.attempt == attempt
            && !matches!(self.link.state, LinkState::Down | LinkState::Resting(_))
        {
            self.go_down(cause, again);
        }
    }

    pub(super) fn go_down(&mut self, cause: &str, again: bool) {
        let is_initialize = |sent: &Sent| matches!(sent.purpose, Purpose::Initialize(_));
        if self.link.probed && self.sent.values().any(is_initialize) {
            // It died of the probe, with the real handshake already on its way.
            for (id, sent) in self.sent.extract_if(|_, sent| is_initialize(sent)) {
                if let Purpose::Initialize(line) = sent.purpose {
                    self.link.held.push(Held { line, request: Some(id), since: self.now });
                }
            }
            if self.greeting.initialized {
                let line = compose::notification(mcp::INITIALIZED, None).into();
                self.link.held.push(Held { line, request: None, since: self.now });
            }
            self.stop(cause);
            return self.connect();
        }
        if self.link.is_up() && self.now >= self.link.since + STABLE {
            self.link.worked();
        }
        self.link.note_error(cause);
        self.stop(cause);
        self.fail_unsent(cause);
        if again && (self.setup.has_handshake() || self.tools.listing().is_some()) {
            let backoff =
                LONGEST_BACKOFF.min(FIRST_BACKOFF * (1 << self.link.failures.min(EAGER_ATTEMPTS)));
            self.link.failures += 1;
            self.enter(LinkState::Resting(self.now + backoff));
            self.wake(self.now + backoff);
        }
    }

    /// Ends the connection, and every request that was sent on it. None is sent again.
    pub fn stop(&mut self, cause: &str) {
        self.enter(LinkState::Down);
        self.actions.push_back(Action::Stop);
        self.link.probed = false;
        self.link.person_since = None;
        self.tools.disconnect();
        self.listening.disconnect();
        self.lose_tasks();
        self.restarts.note_restart();
        for (id, sent) in std::mem::take(&mut self.sent) {
            if !matches!(
                sent.purpose,
                Purpose::Listen { .. }
                    | Purpose::Page
                    | Purpose::OwnInitialize
                    | Purpose::OwnDiscover
            ) {
                self.abandon(&id, &sent, Outcome::Lost, cause);
            }
        }
        for id in std::mem::take(&mut self.link.asked).into_keys() {
            if !self.withdraw_sampling(&id) {
                self.tell_host(cancellation(&id, "The server has gone."));
            }
        }
    }

    /// Starts the server afresh, once its running calls have finished.
    pub fn restart(&mut self, now: Moment) {
        self.tick(now);
        match self.link.state {
            LinkState::Draining(_) => {}
            LinkState::Up => {
                self.enter(LinkState::Draining(self.now + DRAIN_LIMIT));
                self.wake(self.now + DRAIN_LIMIT);
                self.stop_if_drained();
            }
            LinkState::Down
            | LinkState::Resting(_)
            | LinkState::Starting
            | LinkState::Asking
            | LinkState::Greeting => {
                self.stop_and_start();
            }
        }
    }

    pub(super) fn stop_if_drained(&mut self) {
        let busy =
            |sent: &Sent| !matches!(sent.purpose, Purpose::Listen { .. } | Purpose::OwnListen);
        if matches!(self.link.state, LinkState::Draining(_))
            && !self.sent.values().any(busy)
            && !self.tasks.any_runs()
        {
            self.stop_and_start();
        }
    }

    fn stop_and_start(&mut self) {
        self.link.worked();
        self.stop(&format!("{} was stopped because its settings changed.", self.server));
        match self.terms() {
            Ok(_) => self.connect(),
            Err(cause) => self.fail_unsent(&cause),
        }
    }

    fn enter(&mut self, state: LinkState) {
        (self.link.state, self.link.since) = (state, self.now);
        self.actions.push_back(Action::Changed);
    }

    pub(super) fn hold(&mut self, line: Bytes, message: &Message<'_>) {
        let request =
            if let Role::Request(id, _) = &message.role { Some(id.clone()) } else { None };
        if request.is_none() && matches!(self.link.state, LinkState::Down | LinkState::Resting(_)) {
            self.setup.sent(message);
            self.greeting.initialized |= message.method() == Some(mcp::INITIALIZED);
        } else if self.link.has_room(&line, request.is_some()) {
            self.link.held.push(Held { line, request, since: self.now });
            self.connect();
            self.expire_held();
        } else if let Some(id) = request {
            self.fail_request(&id, "What waits for the server to start is at the limit of 64 MiB.");
        }
    }

    pub(super) fn expire_link(&mut self) {
        match self.link.state {
            LinkState::Resting(until) | LinkState::Draining(until) if until > self.now => {
                self.wake(until)
            }
            LinkState::Resting(_) => {
                self.enter(LinkState::Down);
                if self.link.failures <= EAGER_ATTEMPTS || !self.is_quiet() {
                    self.connect();
                }
            }
            LinkState::Draining(_) => self.stop_and_start(),
            LinkState::Down | LinkState::Starting | LinkState::Asking => {}
            LinkState::Greeting | LinkState::Up => {}
        }
        self.expire_held();
    }

    fn expire_held(&mut self) {
        while self.link.state == LinkState::Asking
            && let Some(index) = self.link.held.iter().position(|held| held.request.is_some())
            && self.is_due(self.link.held[index].since + self.ask_timeout())
            && let Some(id) = self.link.held.remove(index).request
        {
            let cause = format!(
                "The way to start {} needs its owner's approval, and nobody answered in time. Nothing was started.",
                self.server
            );
            self.fail_request(&id, &cause);
        }
    }

    /// Fails every request that has not reached the server.
    pub(super) fn fail_unsent(&mut self, cause: &str) {
        for id in std::mem::take(&mut self.link.held).into_iter().filter_map(|held| held.request) {
            self.fail_request(&id, cause);
        }
        self.fail_list_requests(cause);
        self.fail_calls(cause, self.closing.is_some());
    }
}
