//! Notes what a revocation takes away, and gives it back.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use askfirst_api::{Caller, Page, UndoRevocation, UndoView};
use askfirst_core::grant::Grants;
use askfirst_core::names::{ProfileName, SessionId};
use askfirst_core::record::Record;
use askfirst_core::text;
use askfirst_store::profiles::edit::Draft;

use super::Handler;
use super::access::{Access, Confirm, Window};
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::key::Key;
use crate::last_revocation::{Changed, Revocation};
use crate::random::short_id;
use crate::stores::Stores;
use crate::{allowing_rules, grants};

/// All that a revocation can change.
struct Snapshot {
    records: BTreeMap<Key, Arc<Record>>,
    sessions: BTreeMap<SessionId, Grants>,
    profiles: BTreeMap<ProfileName, String>,
    /// What runs without asking, each with a line for the person.
    running: BTreeMap<String, String>,
}

impl Snapshot {
    fn take(gate: &Gate, stores: &Stores) -> Self {
        let records = gate.records.all_in_memory().into_iter();
        let sessions = gate.sessions.all().into_iter().map(|live| {
            let session = live.session();
            (session.id().clone(), session.grants().clone())
        });
        let profiles = gate.profiles.views().into_iter().filter_map(|profile| {
            let text = Draft::open(&stores.home, &profile.name).ok()?.text();
            Some((profile.name, text))
        });
        let grants = grants::list(gate).into_iter().map(|(view, _)| {
            let state = format!("{} {} {:?}", view.id, view.targets.len(), view.except);
            (state, format!("{}: {}", view.server, view.label))
        });
        let rules = allowing_rules::list(gate).into_iter().map(|rule| {
            let tools = text::count(rule.tools.len(), "tool");
            (
                format!("{} {tools}", rule.id),
                format!("{}, for {tools}", allowing_rules::label(&rule)),
            )
        });
        Self {
            records: records.filter_map(|(key, record)| Some((key, record.ok()?))).collect(),
            sessions: sessions.collect(),
            profiles: profiles.collect(),
            running: grants.chain(rules).collect(),
        }
    }
}

fn changes<N: Ord, T: PartialEq>(
    before: BTreeMap<N, T>,
    mut after: BTreeMap<N, T>,
) -> Vec<Changed<N, T>> {
    let changed = before.into_iter().filter_map(|(name, before)| {
        let after = after.remove(&name).filter(|after| *after != before)?;
        Some(Changed { name, before, after })
    });
    changed.collect()
}

/// Runs a revocation on the stores. It takes the place of the last as the one that can be undone.
/// A command's cannot be: the person has not seen it.
pub(super) async fn undoably<T: Send + 'static>(
    gate: &Gate,
    caller: Caller,
    revoke: impl FnOnce(&Gate, &Stores) -> Result<T> + Send + 'static,
) -> Result<T> {
    gate.with_stores(move |gate, stores| {
        gate.last_revocation.set(None);
        let before = (caller == Caller::Person).then(|| Snapshot::take(gate, stores));
        let revoked = revoke(gate, stores)?;
        gate.last_revocation.set(before.and_then(|before| since(before, gate, stores)));
        Ok(revoked)
    })
    .await
}

/// `None` if nothing has stopped running.
fn since(before: Snapshot, gate: &Gate, stores: &Stores) -> Option<Revocation> {
    let after = Snapshot::take(gate, stores);
    let ended = before.running.into_iter().filter(|(state, _)| !after.running.contains_key(state));
    let restores: BTreeSet<String> = ended.map(|(_, line)| line).collect();
    (!restores.is_empty()).then(|| Revocation {
        view: UndoView { id: short_id(), restores: restores.into_iter().collect() },
        time: gate.clock.now(),
        records: changes(before.records, after.records),
        sessions: changes(before.sessions, after.sessions),
        profiles: changes(before.profiles, after.profiles),
    })
}

impl Handler for UndoRevocation {
    fn access(&self) -> Access<Self> {
        Access::widening(Window::guarded(&self.id), |_, _, _| Ok(Confirm::On(Page::Home)))
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| {
            let last = gate.last_revocation.get(gate.clock.now());
            let last = last.filter(|last| last.view.id == self.id).ok_or(Error::TooLateToUndo)?;
            gate.last_revocation.set(None);
            gate.events.changed();
            if !is_as_left(gate, stores, &last)? {
                return Err(Error::TooLateToUndo);
            }
            let reason = format!("A revocation was undone: {}", last.view.restores.join("; "));
            gate.audit.note_profile(&Default::default(), "grant", "restored", &reason);
            restore(gate, stores, &last)
        })
        .await
    }
}

/// Otherwise undoing would overwrite a later decision, or approve tools that were not approved.
fn is_as_left(gate: &Gate, stores: &Stores, last: &Revocation) -> Result<bool> {
    let mut is_same = true;
    for Changed { name, after, .. } in &last.records {
        let now = gate.records.get(stores, name)?;
        is_same &= (&now.grants, &now.revoked, &now.bounded, &now.tools, &now.launches)
            == (&after.grants, &after.revoked, &after.bounded, &after.tools, &after.launches);
    }
    for Changed { name, after, .. } in &last.profiles {
        is_same &= gate.profiles.open_draft(stores, name)?.text() == *after;
    }
    Ok(is_same)
}

fn restore(gate: &Gate, stores: &Stores, last: &Revocation) -> Result<()> {
    for Changed { name, before, .. } in &last.profiles {
        gate.profiles.save_draft(stores, name, &Draft::from_text(&stores.home, name, before)?)?;
    }
    for Changed { name, before, .. } in &last.records {
        gate.records.update(stores, name, |record| {
            record.grants.clone_from(&before.grants);
            record.revoked.clone_from(&before.revoked);
            record.bounded.clone_from(&before.bounded);
        })?;
    }
    // A session that has ended, or been given other grants, gets nothing back.
    for live in gate.sessions.all() {
        live.with(|session| {
            let is_its = |own: &&Changed<SessionId, Grants>| {
                own.name == *session.id() && own.after == *session.grants()
            };
            if let Some(own) = last.sessions.iter().find(is_its) {
                session.set_grants(own.before.clone());
            }
        });
    }
    Ok(())
}
