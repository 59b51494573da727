//! Carries out a session's actions.

use std::sync::Arc;
use std::time::Duration;

use askfirst_api::protocol::tag;
use askfirst_core::session::{
    Action, Attempt, CallNote, Followed, Forward, PathQuery, Reached, Sighting,
};
use bytes::Bytes;
use tokio::time::Instant;

use super::{BACKLOG, Relay};
use crate::allowing_rules;
use crate::error::Result;
use crate::{credentials, guarded_paths, launch};

const LOG_LINES: usize = 200;
/// One event can refuse thousands of calls, each with an audit row, and sessions share threads.
const ACTIONS_A_TURN: usize = 32;

impl Relay {
    pub(super) fn act(&mut self) {
        while !self.act_some() {}
    }

    /// Returns whether that was all.
    pub(super) fn act_some(&mut self) -> bool {
        for _ in 0..ACTIONS_A_TURN {
            let mut session = self.live.session();
            let Some(action) = session.next_action() else {
                (self.wake_at, self.reads_server) =
                    (session.wake_at(), session.wants_server_lines());
                return true;
            };
            drop(session);
            self.carry_out(action);
        }
        false
    }

    fn carry_out(&mut self, action: Action) {
        match action {
            Action::ToHost { line, answers } => {
                for (id, succeeded) in answers {
                    let kind = if succeeded { tag::SUCCEEDED } else { tag::FAILED };
                    self.to_shim.push(&[kind], Bytes::copy_from_slice(id.raw().as_bytes()));
                }
                self.to_shim.push(&[tag::MESSAGE], line);
            }
            Action::ToServer(line) => self.send_to_server(line),
            Action::Forward(forward) => self.forward(forward),
            Action::Finished { id, outcome, took } => {
                if let Some(row) = self.rows.remove(&id) {
                    self.gate.audit.finish(row, outcome.name(), took);
                    let mut health = self.live.health();
                    (health.finished, health.busy) =
                        (health.finished.saturating_add(1), health.busy + took);
                }
            }
            Action::Deferred { id, task } => {
                if let Some(row) = self.rows.remove(&id) {
                    self.rows.insert(task, row);
                }
            }
            Action::NotRun { call, decision, reason } => {
                self.count_refusal();
                let _ = self.audit(&call, decision, reason, Some("not_run"));
            }
            Action::Sample { permit: _spent, call, reason, cleared } => {
                let row = self.audit(&call, "allowed", reason.to_owned(), Some("done"));
                self.live.session().sampled(cleared, row.map(drop).map_err(|it| it.to_string()));
            }
            Action::Follow(query) => {
                let followed = self.follow(&query);
                self.live.session().followed(self.gate.clock.now(), followed);
            }
            Action::Read { id, line, query } => match self.follow(&query).reached {
                Reached::Home => self.live.session().refuse_read(&id),
                Reached::Nothing | Reached::HostFile(_) => self.send_to_server(line),
            },
            Action::Flagged(alert) => {
                self.gate.sessions.spread(&self.live.key.profile, &alert);
                self.gate.audit.note_alert(&self.live.key.profile, &alert);
            }
            Action::Start(attempt) => self.start(attempt),
            Action::Stop => {
                self.starting = None;
                if let Some(server) = self.server.take() {
                    self.stopping = Some(self.gate.tasks.spawn(server.stop()));
                }
            }
            Action::Observe(sighting) => self.observe(sighting),
            Action::Log(text) => self.log(&text),
            Action::Changed => {
                let error = self.live.session().take_error();
                if error.is_some() {
                    self.live.health().last_error = error;
                }
                self.note_visit();
                self.gate.events.changed();
            }
        }
    }

    /// The one place where a call leaves for its server: with its permit, and after its audit row.
    fn forward(&mut self, forward: Forward) {
        let Forward { permit, id, line, mut call, reason, effects, is_first } = forward;
        call.grants.extend(allowing_rules::logged_as(&self.live.key, &call.tool, permit.basis()));
        if is_first {
            self.to_shim.push(&[tag::CALLED], Bytes::new());
        }
        let row = self.audit(&call, "allowed", reason.to_owned(), None);
        match row
            .and_then(|row| if effects.is_consequential() { self.synced(row) } else { Ok(row) })
        {
            Ok(row) => {
                if let Some(server) = self.server.as_ref().filter(|_| effects.is_reader()) {
                    server.life.expect_reader(&id);
                }
                self.rows.insert(id, row);
                self.send_to_server(line);
                let mut health = self.live.health();
                health.calls = health.calls.saturating_add(1);
            }
            Err(cause) => {
                self.count_refusal();
                self.live.session().unrecorded(&id, &call.tool, &cause.to_string());
            }
        }
    }

    fn audit(
        &self,
        call: &CallNote,
        decision: &'static str,
        reason: String,
        outcome: Option<&'static str>,
    ) -> Result<u64> {
        self.gate.audit.call((&self.live.key, &self.live.mask()), call, decision, reason, outcome)
    }

    /// A call that cannot be undone runs only once its row would survive a power cut.
    fn synced(&self, row: u64) -> Result<u64> {
        let synced = super::blocking(|| self.gate.audit.sync());
        synced.map(|()| row).inspect_err(|_| self.gate.audit.finish(row, "not_run", Duration::ZERO))
    }

    fn follow(&self, query: &PathQuery) -> Followed {
        let surroundings = self.live.surroundings();
        super::blocking(|| guarded_paths::follow(query, &surroundings, &self.gate.home))
    }

    fn count_refusal(&self) {
        let mut health = self.live.health();
        health.refusals = health.refusals.saturating_add(1);
    }

    fn send_to_server(&mut self, line: Bytes) {
        if let Some(server) = &mut self.server {
            if server.input.is_empty() {
                self.server_last_read = Instant::now();
            }
            server.input.push(b"", line);
        }
    }

    fn start(&mut self, attempt: Attempt) {
        let (gate, live, stopping) = (self.gate.clone(), self.live.clone(), self.stopping.take());
        let launch = async move {
            // The last one may hold a port or a lock that the next one needs.
            if let Some(stopping) = stopping {
                let _ = stopping.await;
            }
            launch::start(gate, live, attempt).await
        };
        self.starting = Some((attempt, Box::pin(launch)));
    }

    fn observe(&self, sighting: Sighting) {
        let (gate, live) = (self.gate.clone(), Arc::clone(&self.live));
        self.gate.tasks.spawn(async move {
            gate.with_stores(move |gate, stores| {
                // What a server lists without its credentials is no change in it.
                let result = if live.lacks_credentials() {
                    Ok(())
                } else {
                    gate.records.observe(stores, &live.key, &sighting)
                };
                let result = result.map_err(|error| error.to_string());
                live.with(|session| session.observed(gate.clock.now(), &sighting, result));
            })
            .await;
        });
    }

    /// Costs nothing unless the session has something new to say.
    fn note_visit(&self) {
        let Some(visit) = self.live.new_visit() else { return };
        let (gate, key) = (self.gate.clone(), self.live.key.clone());
        let given = credentials::given(&self.live.connect);
        self.gate.tasks.spawn(async move {
            gate.with_stores(move |gate, stores| {
                gate.records.note_visit(stores, &key, visit, given)
            })
            .await;
        });
    }

    /// Passes a line on to the shim's standard error, unless the host is far behind.
    pub(super) fn log(&mut self, text: &str) {
        let mask = self.live.mask();
        let text = mask.log_line(text);
        let kept = text[..text.floor_char_boundary(2000)].to_owned();
        let keep = |lines: &mut std::collections::VecDeque<String>, most: usize| {
            lines.push_back(kept.clone());
            lines.drain(..lines.len().saturating_sub(most));
        };
        keep(&mut self.live.health().log, LOG_LINES);
        if let Some(server) = &mut self.server {
            keep(&mut server.last_lines, 4);
        }
        if self.to_shim.waiting() < BACKLOG / 2 {
            self.to_shim.push(&[tag::LOG], text.replace('\n', " ").into());
        }
    }
}
