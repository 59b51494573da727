//! Takes the calls that hosts' hooks report, each to the session of its conversation and server.

mod conversation;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use askfirst_api::hook::{HookEvent, HookReply};
use askfirst_api::pipe::{Inbox, Outbox};
use askfirst_core::definition::Definition;
use askfirst_core::session::Sighting;
use askfirst_wire::{Frame, Json, Kind};
use bytes::Bytes;
use conversation::{Conversation, Errand};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout};

use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::key::Key;
use crate::servers;
use crate::stores::Stores;

/// No hook says that its conversation has ended, so beyond this many the least recent one does.
const MOST_CONVERSATIONS: usize = 200;
/// Each new name is a write to the keyring.
const MOST_TOOLS: usize = 1000;
const TO_SEND: Duration = Duration::from_secs(20);

/// A server, the host's name, and the host's id of the conversation.
type Name = (Key, String, String);

#[derive(Default)]
pub struct Hooks(Mutex<BTreeMap<Name, (Conversation, Instant)>>);

impl Hooks {
    /// Returns once the hook has its final reply, or has gone.
    pub async fn serve(&self, gate: &Gate, event: HookEvent, mut inbox: Inbox, mut outbox: Outbox) {
        let (reply_to, mut replies) = mpsc::unbounded_channel();
        let _conversation = match self.pass_on(gate, &event, &mut inbox, reply_to).await {
            Ok(conversation) => conversation,
            Err(cause) => {
                tracing::warn!(server = %event.server, "a hook's call was refused before it was judged");
                let _ = outbox.send(&HookReply::Stopped(format!("{cause} Nothing ran."))).await;
                return;
            }
        };
        loop {
            let reply = tokio::select! {
                reply = replies.recv() => reply,
                _ = inbox.next() => None,
            };
            let Some(reply) = reply else { return };
            if outbox.send(&reply).await.is_err() || !matches!(reply, HookReply::Waits(_)) {
                return;
            }
        }
    }

    async fn pass_on(
        &self,
        gate: &Gate,
        event: &HookEvent,
        inbox: &mut Inbox,
        reply_to: mpsc::UnboundedSender<HookReply>,
    ) -> Result<Conversation> {
        let arguments = line(inbox).await?;
        let result = if event.has_run { Some(line(inbox).await?) } else { None };
        let object = json(&arguments).filter(|own| own.kind() == Kind::Object);
        let define = || Definition::of_hooked_call(&event.tool, object?).ok();
        let tool = define().ok_or(Error::HookUnreadable)?;

        let key = key_of(gate, event).await?;
        if result.is_none() && gate.records.in_memory(&key)?.latest(&event.tool).is_none() {
            let (key, first) = (key.clone(), define().ok_or(Error::HookUnreadable)?);
            gate.with_stores(move |gate, stores| note_tool(gate, stores, &key, first)).await?;
        }
        let conversation = self.conversation(gate, key, event).await;
        conversation.send(Errand { tool, arguments, result, reply_to })?;
        Ok(conversation)
    }

    async fn conversation(&self, gate: &Gate, key: Key, event: &HookEvent) -> Conversation {
        let name =
            event.conversation.clone().map(|id| (key.clone(), event.client_name.clone(), id));
        let find = |open: &mut BTreeMap<Name, (Conversation, Instant)>| {
            let (conversation, used) =
                open.get_mut(name.as_ref()?).filter(|own| own.0.is_open())?;
            *used = Instant::now();
            Some(conversation.clone())
        };
        if let Some(conversation) = find(&mut self.0.lock()) {
            return conversation;
        }
        let profile = key.profile.clone();
        gate.with_stores(move |gate, _| {
            gate.sessions.recall(&profile, || gate.audit.recent_alerts(&profile, gate.clock.now()));
        })
        .await;
        let mut open = self.0.lock();
        if let Some(conversation) = find(&mut open) {
            return conversation;
        }
        open.retain(|_, (conversation, _)| conversation.is_open());
        let stalest = open.iter().min_by_key(|(_, (_, used))| *used).map(|(name, _)| name.clone());
        if let Some(stalest) = stalest.filter(|_| open.len() >= MOST_CONVERSATIONS) {
            open.remove(&stalest);
        }
        let conversation = Conversation::start(gate, &key, event);
        open.extend(name.map(|name| (name, (conversation.clone(), Instant::now()))));
        conversation
    }
}

async fn line(inbox: &mut Inbox) -> Result<Bytes> {
    match timeout(TO_SEND, inbox.next()).await {
        Ok(Some(Frame::Line(line))) => Ok(line),
        Ok(Some(Frame::TooLong(_)) | None) | Err(_) => Err(Error::HookUnreadable),
    }
}

fn json(line: &[u8]) -> Option<Json<'_>> {
    Json::parse(std::str::from_utf8(line).ok()?).ok()
}

/// A hooked server never shares its approvals with one that is behind the shim.
async fn key_of(gate: &Gate, event: &HookEvent) -> Result<Key> {
    let key = Key::new(&event.profile, &event.server);
    servers::refresh_if_stale(gate, &key).await;
    let is_defined = |key: &Key| -> Result<bool> {
        let accepted = gate.profiles.in_memory(&key.profile)?;
        Ok(accepted.profile.server(&key.server).is_some_and(|server| server.is_defined()))
    };
    let is_taken = |key: &Key| -> Result<bool> {
        let record = gate.records.in_memory(key)?;
        let is_known = record.has_baseline() || !record.launches.is_empty();
        Ok(is_defined(key)? || (is_known && !record.is_hooked()))
    };
    if !is_taken(&key)? {
        return Ok(key);
    }
    let taken = || Error::HookNameTaken(event.server.clone());
    let key = Key::new(&event.profile, &event.server.as_hooked().ok_or_else(taken)?);
    servers::refresh_if_stale(gate, &key).await;
    if is_taken(&key)? { Err(taken()) } else { Ok(key) }
}

/// Adds a tool that is called for the first time to those that its server is known to have.
fn note_tool(gate: &Gate, stores: &Stores, key: &Key, tool: Definition) -> Result<()> {
    let record = gate.records.get(stores, key)?;
    if record.latest(tool.name()).is_some() {
        return Ok(());
    }
    if record.latest.len() >= MOST_TOOLS {
        return Err(Error::HookTooManyTools(key.server.clone()));
    }
    let known = record.latest.iter().map(|seen| seen.content.clone());
    let listing = Arc::new(known.chain([Arc::new(tool)]).collect());
    gate.records.observe(stores, key, &Sighting::Listing(listing))
}
