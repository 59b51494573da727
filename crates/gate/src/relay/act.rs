//! Carries out a session's actions.

use std::sync::Arc;

use askfirst_core::session::{Action, Attempt, Forward, PathQuery, Reached, Sighting};
use bytes::Bytes;
use tokio::time::Instant;

use super::{BACKLOG, Relay};
use crate::clock::timestamp;
use crate::guarded_paths;
use askfirst_api::protocol::tag;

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
            let mut session = self.live.session.lock();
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
                    self.gate.audit.finish(
                        row,
                        outcome.name(),
                        took.as_micros() as u64,
                        timestamp(),
                    );
                    self.gate.audited.notify_one();
                    let mut health = self.live.health.lock();
                    (health.finished, health.busy) =
                        (health.finished.saturating_add(1), health.busy + took);
                }
            }
            Action::NotRun { call, decision, reason } => {
                self.count_refusal();
                let _ =
                    self.gate.journal_call(&self.live, &call, decision, reason, Some("not_run"));
            }
            Action::Sample { permit: _spent, call, reason, cleared } => {
                let row = self.gate.journal_call(
                    &self.live,
                    &call,
                    "allowed",
                    reason.to_owned(),
                    Some("done"),
                );
                self.live.session.lock().sampled(cleared, row.map(drop));
            }
            Action::Follow(query) => {
                let reached = self.follow(&query);
                self.live.session.lock().followed(self.gate.clock.now(), reached);
            }
            Action::Read { id, line, query } => match self.follow(&query) {
                Reached::Home => self.live.session.lock().refuse_read(&id),
                Reached::Nothing | Reached::HostFile(_) => self.send_to_server(line),
            },
            Action::Flagged(alert) => self.gate.raise(&self.live.key.profile, &alert),
            Action::Start(attempt) => self.start(attempt),
            Action::Stop => {
                self.starting = None;
                if let Some(server) = self.server.take() {
                    self.stopping = Some(self.gate.spawn(server.stop()));
                }
            }
            Action::Observe(sighting) => self.observe(sighting),
            Action::Log(text) => self.log(&text),
            Action::Changed => {
                let error = self.live.session.lock().take_error();
                error
                    .into_iter()
                    .for_each(|error| self.live.health.lock().last_error = Some(error));
                self.gate.note_visit_soon(&self.live);
                self.gate.changed();
            }
        }
    }

    /// The one place where a call leaves for its server: with its permit, and after its audit row.
    fn forward(&mut self, forward: Forward) {
        let Forward { permit: _spent, id, line, call, reason, effects, is_first } = forward;
        if is_first {
            self.to_shim.push(&[tag::CALLED], Bytes::new());
        }
        let row = self.gate.journal_call(&self.live, &call, "allowed", reason.to_owned(), None);
        match row
            .and_then(|row| if effects.is_consequential() { self.synced(row) } else { Ok(row) })
        {
            Ok(row) => {
                if let Some(server) = self.server.as_ref().filter(|_| effects.is_reader()) {
                    server.life.expect_reader(&id);
                }
                self.rows.insert(id, row);
                self.send_to_server(line);
                let mut health = self.live.health.lock();
                health.calls = health.calls.saturating_add(1);
            }
            Err(cause) => {
                self.count_refusal();
                self.live.session.lock().unrecorded(&id, &call.tool, &cause);
            }
        }
    }

    /// What cannot be taken back must not outlast its record, even in a power cut.
    fn synced(&self, row: u64) -> Result<u64, String> {
        super::blocking(|| self.gate.audit.sync()).map(|()| row).map_err(|error| {
            self.gate.audit.finish(row, "not_run", 0, timestamp());
            error.to_string()
        })
    }

    fn follow(&self, query: &PathQuery) -> Reached {
        let surroundings = self.live.memory.lock().surroundings.clone();
        super::blocking(|| guarded_paths::reached(query, &surroundings, &self.gate.home))
    }

    fn count_refusal(&self) {
        let mut health = self.live.health.lock();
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
            gate.launch(live, attempt).await
        };
        self.starting = Some((attempt, Box::pin(launch)));
    }

    fn observe(&self, sighting: Sighting) {
        let (gate, live) = (self.gate.clone(), Arc::clone(&self.live));
        self.gate.spawn(async move {
            gate.at_desk(move |gate| {
                // What a server lists without its credentials is no change in it.
                let is_deprived = live.connect.origin.is_deprived();
                let result = if is_deprived { Ok(()) } else { gate.observe(&live.key, &sighting) };
                live.with(|session| session.observed(gate.clock.now(), &sighting, result));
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
        keep(&mut self.live.health.lock().log, LOG_LINES);
        self.server.iter_mut().for_each(|server| keep(&mut server.last_lines, 4));
        if self.to_shim.waiting() < BACKLOG / 2 {
            self.to_shim.push(&[tag::LOG], text.replace('\n', " ").into());
        }
    }
}
