//! Drives the session of one conversation with one hooked server.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use askfirst_api::Origin;
use askfirst_api::hook::{HookEvent, HookReply};
use askfirst_api::protocol::Connect;
use askfirst_core::definition::Definition;
use askfirst_core::session::{Action, Forward, Moment};
use askfirst_wire::{Id, Json};
use bytes::Bytes;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::task::JoinSet;

use super::json;
use crate::allowing_rules;
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::guarded_paths::{self, Surroundings};
use crate::key::Key;
use crate::relay::blocking;
use crate::sessions::Live;

/// As long as any session lasts without a call.
const IDLE_LIMIT: Duration = Duration::from_secs(8 * 3600);

/// One run of the hook.
pub struct Errand {
    pub tool: Definition,
    pub arguments: Bytes,
    /// Present once the call has run.
    pub result: Option<Bytes>,
    pub reply_to: UnboundedSender<HookReply>,
}

/// The session ends when the last of these is dropped.
#[derive(Clone)]
pub struct Conversation(UnboundedSender<Errand>);

impl Conversation {
    pub fn start(gate: &Gate, key: &Key, event: &HookEvent) -> Self {
        let directory = event.directory.clone().unwrap_or_default();
        let origin = Origin { directory: directory.clone(), ..Origin::default() };
        let live = gate.terms.open_session(Connect::defined(&key.profile, &key.server, origin));
        live.session().hook(&event.client_name);
        let is_elsewhere = event.directory.is_none();
        live.set_surroundings(Surroundings { is_elsewhere, directory, ..Surroundings::default() });
        gate.secrets.mask_for(&live, Vec::new());
        tracing::info!(profile = %key.profile, server = %key.server, "a hook began a session");
        let (sender, errands) = mpsc::unbounded_channel();
        let driver = Driver { gate: gate.clone(), live, waiting: HashMap::new(), serial: 0 };
        gate.tasks.spawn(driver.run(errands));
        Self(sender)
    }

    pub fn is_open(&self) -> bool {
        !self.0.is_closed()
    }

    pub fn send(&self, errand: Errand) -> Result<()> {
        self.0.send(errand).map_err(|_| Error::HookTooLate)
    }
}

struct Driver {
    gate: Gate,
    live: Arc<Live>,
    /// The hook of each call that has no verdict yet.
    waiting: HashMap<Id, UnboundedSender<HookReply>>,
    serial: u64,
}

impl Driver {
    async fn run(mut self, mut errands: UnboundedReceiver<Errand>) {
        let (gate, live) = (self.gate.clone(), self.live.clone());
        let mut stopped = std::pin::pin!(gate.tasks.stopped());
        // Each ends when its hook does.
        let mut hooks = JoinSet::new();
        let mut idle_at = gate.clock.now() + IDLE_LIMIT;
        while gate.clock.now() < idle_at {
            let wake_at = live.session().wake_at().map_or(idle_at, |at| at.min(idle_at));
            tokio::select! {
                () = &mut stopped => break,
                () = live.woken() => {}
                () = tokio::time::sleep_until(gate.clock.instant(wake_at)) => {
                    live.session().tick(gate.clock.now());
                }
                Some(Ok(id)) = hooks.join_next() => live.session().on_hook_gone(gate.clock.now(), &id),
                errand = errands.recv() => {
                    let Some(errand) = errand else { break };
                    idle_at = gate.clock.now() + IDLE_LIMIT;
                    if let Some((id, hook)) = self.take(errand) {
                        hooks.spawn(async move {
                            hook.closed().await;
                            id
                        });
                    }
                }
            }
            self.act();
        }
        live.session().close(gate.clock.now(), "Askfirst is stopping.");
        self.act();
        gate.sessions.close(&live);
    }

    /// Returns the call and its hook, if it has to wait.
    fn take(&mut self, errand: Errand) -> Option<(Id, UnboundedSender<HookReply>)> {
        let (Errand { tool, arguments, result, reply_to }, now) = (errand, self.gate.clock.now());
        let arguments = json(&arguments)?;
        if let Some(result) = result {
            self.live.session().on_hooked_result(now, &tool, arguments, json(&result)?);
            // The next call must find the session wary.
            self.act();
            let _ = reply_to.send(HookReply::Passes);
            return None;
        }
        self.serial += 1;
        let id = Id::text(&self.serial.to_string());
        self.waiting.insert(id.clone(), reply_to.clone());
        let deadline: Moment =
            self.live.session().on_hooked_call(now, id.clone(), tool, arguments.raw());
        self.act();
        self.waiting.contains_key(&id).then(|| {
            let _ = reply_to.send(HookReply::Waits(deadline.saturating_sub(now).as_secs()));
            (id, reply_to)
        })
    }

    fn act(&mut self) {
        loop {
            let Some(action) = self.live.session().next_action() else { return };
            self.carry_out(action);
        }
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "the rest need a server to speak to")]
    fn carry_out(&mut self, action: Action) {
        let (Self { gate, live, .. }, key) = (&*self, &self.live.key);
        match action {
            Action::Forward(forward) => {
                let id = forward.id.clone();
                let reply = self.hand_back(forward);
                self.reply(
                    &id,
                    reply.unwrap_or_else(|it| HookReply::Stopped(format!("{it} Nothing ran."))),
                );
            }
            Action::ToHost { line, answers } => {
                for (id, _) in answers {
                    self.reply(&id, HookReply::Stopped(words_of(&line)));
                }
            }
            Action::NotRun { call, decision, reason } => {
                live.health().refusals += 1;
                let _ =
                    gate.audit.call((key, &live.mask()), &call, decision, reason, Some("not_run"));
            }
            Action::Follow(query) => {
                let followed =
                    blocking(|| guarded_paths::follow(&query, &live.surroundings(), &gate.home));
                live.session().followed(gate.clock.now(), followed);
            }
            Action::Flagged(alert) => {
                gate.sessions.spread(&key.profile, &alert);
                gate.audit.note_alert(&key.profile, &alert);
            }
            Action::Changed => gate.events.changed(),
            _ => {}
        }
    }

    /// The one place where a hook lets a call through: with its permit, and after its audit row.
    fn hand_back(&self, forward: Forward) -> Result<HookReply> {
        let (Self { gate, live, .. }, Forward { permit, mut call, reason, effects, .. }) =
            (self, forward);
        call.grants.extend(allowing_rules::logged_as(&live.key, &call.tool, permit.basis()));
        gate.audit.call(
            (&live.key, &live.mask()),
            &call,
            "allowed",
            reason.to_owned(),
            Some("unknown"),
        )?;
        if effects.is_consequential() {
            blocking(|| gate.audit.sync())?;
        }
        live.health().calls += 1;
        Ok(HookReply::Passes)
    }

    fn reply(&mut self, id: &Id, reply: HookReply) {
        if let Some(hook) = self.waiting.remove(id) {
            let _ = hook.send(reply);
        }
    }
}

/// The text of a refusal, which the session has put into a result or an error.
fn words_of(response: &[u8]) -> String {
    let find = |response: Json<'_>| {
        let block = || response.at(&["result", "content"])?.elements().first()?.get("text");
        Some(block().or(response.at(&["error", "message"]))?.as_str()?.into_owned())
    };
    json(response).and_then(find).unwrap_or_else(|| "Askfirst did not run it.".to_owned())
}
