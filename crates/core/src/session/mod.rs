//! One host's connection to one server, as a state machine. Lines, answers and the time go in;
//! [`Action`]s come out.
//!
//! Its state is here, and each file beside this one handles one kind of event.

mod action;
mod approvals;
mod calls;
mod exchange;
mod from_host;
mod from_server;
mod greeting;
mod guards;
mod hooked;
mod inspection;
mod link;
mod listening;
mod older_host;
mod output;
mod plan;
mod present;
mod progress;
mod questions;
mod refusal;
mod requests;
mod running;
mod sampling;
mod screen;
mod strict;
mod tasks;
mod tools;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

pub use action::{Action, Attempt, CallNote, Forward, Outcome, Sighting};
use askfirst_wire::{Id, Setup};
use bytes::Bytes;
pub use inspection::{Followed, PathQuery, Reached};
pub use link::LinkState;
pub use plan::{AnswerError, Plan};
pub use sampling::Cleared;
pub use screen::{Alert, WARY_FOR};

use askfirst_inspect::memory::{Memory, Reader};
use askfirst_inspect::relay::{Origin, Placeholders};
use askfirst_inspect::secrets::Mask;

use crate::grant::{Grant, Grants, Revocation};
use crate::host::{Host, KnownHosts};
use crate::listing::Listing;
pub use crate::moment::Moment;
use crate::moment::Timestamp;
use crate::names::{ProfileName, ServerName, SessionId};
use crate::pace::Pace;
use crate::prompt::Asker;
use crate::restarts::{Known, Restarts};
use crate::terms::Terms;

const IDLE_LIMIT: Duration = Duration::from_secs(8 * 3600);

pub struct Session {
    profile: ProfileName,
    server: ServerName,
    /// Random, so that no id of ours repeats another session's, an earlier gate's or a host's.
    nonce: String,
    id: SessionId,
    serial: u64,
    host: Host,
    known_hosts: KnownHosts,
    /// Or why every request is refused.
    terms: Result<Arc<Terms>, String>,
    mask: Arc<Mask>,
    placeholders: Arc<Placeholders>,
    origin: Origin,
    memory: Arc<Memory>,
    /// The user's folder, once a path has been followed.
    user: String,
    /// The folders that the host has given the server.
    roots: Vec<String>,
    is_following_paths: bool,
    /// The latest flagged result of each host in the profile.
    alerts: Vec<Arc<Alert>>,
    unasked_alerts: Pace<10, 10>,
    paused: bool,
    /// Set once nothing new may start.
    closing: Option<String>,
    /// The host has closed its input, so a call that would ask has nobody to return to.
    host_ended: bool,

    now: Moment,
    /// The time of day at moment zero.
    epoch: Timestamp,
    wake_at: Option<Moment>,
    last_call: Moment,
    actions: VecDeque<Action>,

    exchange: exchange::Exchange,
    setup: Setup,
    greeting: greeting::Greeting,
    link: link::Link,
    /// It outlives [`Self::renew`], as the host's conversation does.
    restarts: Restarts,
    /// As of the host's latest line, which may hold several calls.
    host_knows: Known,
    /// Requests that the server has not answered.
    sent: HashMap<Id, requests::Sent>,
    tasks: tasks::Tasks,
    progress: progress::Floors,
    listening: listening::Listening,
    tools: tools::Tools,
    /// Calls that wait for the list of tools or for the person, oldest first.
    calls: Vec<calls::Call>,
    questions: Vec<questions::Question>,
    approvals: approvals::Approvals,
}

impl Session {
    pub fn new(
        profile: ProfileName,
        server: ServerName,
        nonce: &str,
        terms: Result<Arc<Terms>, String>,
        known_hosts: KnownHosts,
        now: Moment,
    ) -> Self {
        Self {
            origin: Origin { server: server.to_string(), launch: String::new() },
            profile,
            server,
            nonce: nonce.to_owned(),
            id: nonce.into(),
            serial: 0,
            host: Host::default(),
            known_hosts,
            terms,
            mask: Arc::default(),
            placeholders: Arc::default(),
            memory: Arc::default(),
            user: String::new(),
            roots: Vec::new(),
            is_following_paths: false,
            alerts: Vec::new(),
            unasked_alerts: Pace::default(),
            paused: false,
            closing: None,
            host_ended: false,
            now,
            epoch: 0,
            wake_at: None,
            last_call: now,
            actions: VecDeque::new(),
            exchange: Default::default(),
            setup: Setup::default(),
            greeting: Default::default(),
            link: Default::default(),
            restarts: Restarts::default(),
            host_knows: Known::default(),
            sent: HashMap::new(),
            tasks: Default::default(),
            progress: Default::default(),
            listening: Default::default(),
            tools: Default::default(),
            calls: Vec::new(),
            questions: Vec::new(),
            approvals: Default::default(),
        }
    }

    /// Tells it the time of day, by which grants expire.
    pub fn set_time(&mut self, now: Moment, time: Timestamp) {
        self.epoch = time.saturating_sub(now.as_millis() as Timestamp);
    }

    fn time_at(&self, moment: Moment) -> Timestamp {
        self.epoch + moment.as_millis() as Timestamp
    }

    pub fn next_action(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    /// When [`Self::tick`] is next needed. It may be early, never late.
    pub fn wake_at(&self) -> Option<Moment> {
        self.wake_at
    }

    /// Every event starts with this, so nothing is decided on a time-out that has passed.
    pub fn tick(&mut self, now: Moment) {
        self.now = self.now.max(now);
        if self.wake_at.take_if(|at| *at <= self.now).is_none() {
            return;
        }
        if self.is_due(self.last_call + IDLE_LIMIT) {
            self.renew(now);
        }
        self.expire_calls();
        self.expire_questions();
        self.expire_link();
        self.expire_requests();
        self.listen_for_changes();
        self.fetch_tools_if_needed();
    }

    /// Takes new rules or a new record, and judges again whatever waits.
    pub fn set_terms(&mut self, now: Moment, terms: Result<Arc<Terms>, String>) {
        self.tick(now);
        self.terms = terms;
        self.follow_record();
        self.judge_waiting();
        self.tell_host_of_new_list();
        self.fetch_tools_if_needed();
    }

    pub fn set_paused(&mut self, now: Moment, paused: bool) {
        self.tick(now);
        self.paused = paused;
        self.judge_waiting();
    }

    /// Ends this session and begins another on the same connection.
    pub fn renew(&mut self, now: Moment) {
        self.now = self.now.max(now);
        self.last_call = self.now;
        self.id = self.fresh_name().into();
        self.approvals = Default::default();
        self.calls.iter_mut().for_each(|call| call.approved = None);
        self.actions.push_back(Action::Changed);
    }

    /// Returns how many of this session's grants ended or shrank.
    pub fn revoke(&mut self, revocation: &Revocation) -> usize {
        self.calls.iter_mut().for_each(|call| call.approved = None);
        let listed = || {
            let tool = self.tools.listing()?.get(revocation.tool()?.as_str())?;
            Some(self.terms.as_ref().ok()?.assess(tool))
        };
        let tool = listed();
        let is_admitted =
            |grant: &Grant| tool.as_ref().is_none_or(|it| grant.admits(&it.tool, it.effects));
        self.approvals.revoke(revocation, is_admitted)
    }

    /// For the person who takes a revocation back, or narrows a grant.
    pub fn set_grants(&mut self, grants: Grants) {
        self.approvals.grants = grants;
        self.actions.push_back(Action::Changed);
        self.judge_waiting();
    }

    /// Refuses what waits and all that comes, for this cause. Running calls may finish.
    pub fn close(&mut self, now: Moment, cause: &str) {
        self.tick(now);
        self.closing = Some(cause.to_owned());
        self.fail_unsent(cause);
    }

    /// The host will send no more. What it has sent is still answered, but nothing asks.
    pub fn host_ended(&mut self, now: Moment) {
        self.tick(now);
        self.host_ended = true;
        self.judge_waiting();
    }

    /// Whether the host waits for nothing but subscriptions.
    pub fn is_quiet(&self) -> bool {
        self.exchange.open().all(|id| self.setup.listens(id))
    }

    pub fn id(&self) -> &SessionId {
        &self.id
    }

    pub fn host(&self) -> &Host {
        &self.host
    }

    pub fn grants(&self) -> &Grants {
        &self.approvals.grants
    }

    /// The server's tools, as last listed.
    pub fn listing(&self) -> Option<Arc<Listing>> {
        self.tools.listing().cloned()
    }

    pub fn asker(&self) -> Asker {
        Asker {
            profile: self.profile.clone(),
            server: self.server.clone(),
            session: Some(self.id.clone()),
            host: self.host.name.clone(),
            until: self.host.until(),
        }
    }

    fn reader(&self) -> Reader {
        let (profile, server) = (self.profile.to_string(), self.server.to_string());
        Reader { host: self.host.name.clone(), profile, server }
    }

    /// The terms, or why requests are refused.
    fn terms(&self) -> Result<Arc<Terms>, String> {
        self.closing.clone().map_or_else(|| self.terms.clone(), Err)
    }

    fn wake(&mut self, at: Moment) {
        self.wake_at = Some(self.wake_at.map_or(at, |earlier| earlier.min(at)));
    }

    /// Whether a moment has come. If not, the session wakes for it.
    fn is_due(&mut self, at: Moment) -> bool {
        if at > self.now {
            self.wake(at);
        }
        at <= self.now
    }

    fn fresh_name(&mut self) -> String {
        self.serial += 1;
        format!("{}-{}", self.nonce, self.serial)
    }

    fn fresh_id(&mut self) -> Id {
        Id::text(&format!("askfirst-{}", self.fresh_name()))
    }

    fn tell_host(&mut self, line: impl Into<Bytes>) {
        self.actions.push_back(Action::ToHost { line: line.into(), answers: Vec::new() });
    }

    fn tell_server(&mut self, line: impl Into<Bytes>) {
        self.actions.push_back(Action::ToServer(line.into()));
    }

    /// Answers a request of the host's, unless it has been answered or cancelled.
    fn answer_host(&mut self, id: &Id, line: impl Into<Bytes>, succeeded: bool) {
        self.setup.answered(id, succeeded);
        self.actions.extend(self.exchange.close(id, Some((line.into(), succeeded))));
    }

    fn log(&mut self, text: String) {
        self.actions.push_back(Action::Log(text));
    }
}

#[cfg(test)]
mod tests;
