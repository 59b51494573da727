//! Ends grants, and undoes blocks.

use std::collections::{BTreeMap, BTreeSet};

use askfirst_api::{Caller, NewSession, Revoke, RevokeGrant, RevokeTarget, Revoked, Unblock};
use askfirst_core::bounds::{Bound, Form, TargetKind};
use askfirst_core::consent::{Basis, Verdict, decide};
use askfirst_core::effects::Effects;
use askfirst_core::grant::{Grant, Revocation};
use askfirst_core::names::ToolName;
use askfirst_core::outlook::SessionGrants;
use askfirst_core::record::Record;
use askfirst_core::sampling::is_sampling;
use askfirst_core::text;
use askfirst_inspect::targets::Target;

use super::Handler;
use super::access::{Access, Confirm, Window};
use super::undo::undoably;
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::guarded_paths::targets;
use crate::key::Key;
use crate::{allowing_rules, grants, servers};

impl Handler for Revoke {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, caller: Caller) -> Result<Revoked> {
        undoably(gate, caller, move |gate, stores| {
            let Self { profile, server, tool } = self;
            let revocation = tool.clone().map_or(Revocation::All, Revocation::Tool);
            let (mut revoked, mut failure) = (Revoked::default(), None);
            for key in &servers::find(gate, stores, profile.as_ref(), server.as_ref())? {
                if let Some(tool) = &tool
                    && gate.records.get(stores, key).is_ok_and(|record| !knows(&record, tool))
                {
                    return Err(Error::no_tool(&key.server, tool));
                }
                // One server's failure must not leave the others' grants standing.
                match grants::end(gate, stores, key, &revocation) {
                    Ok(count) => revoked.grants += count as u32,
                    Err(cause) => failure = Some(cause),
                }
                revoked.notes.extend(still_allowed(gate, key, tool.as_ref()));
            }
            let unread = server.is_none().then(|| stores.records.list().err()).flatten();
            failure.or(unread.map(Error::from)).map_or(Ok(revoked), Err)
        })
        .await
    }
}

impl Handler for RevokeGrant {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, caller: Caller) -> Result<Revoked> {
        undoably(gate, caller, move |gate, stores| {
            let found = grants::list(gate).into_iter().find(|(view, _)| view.id == self.id);
            let (view, grant) = found.ok_or(Error::GrantEnded)?;
            // "Revoke" on a tool must make it ask, even where a wider grant covers it too.
            let tool = grant.scope.tool().cloned();
            let revocation = tool.map_or_else(|| Revocation::One(grant.clone()), Revocation::Tool);
            let key = Key::new(&view.profile, &view.server);
            let ended = grants::end(gate, stores, &key, &revocation)?;
            Ok(Revoked { grants: ended as u32, notes: still_running(gate, &key, &grant) })
        })
        .await
    }
}

impl Handler for RevokeTarget {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, caller: Caller) -> Result<Revoked> {
        undoably(gate, caller, move |gate, stores| {
            let Self { profile, server, target } = self;
            let key = servers::existing(gate, stores, &profile, &server)?;
            let readings = readings(&target);
            let spellings = readings.iter().map(|own| own.value.clone());
            let revocation =
                Revocation::Target([target.clone()].into_iter().chain(spellings).collect());
            let ended = grants::end(gate, stores, &key, &revocation)?;
            let notes = still_covered(gate, &key, &readings);
            match (ended, notes.is_empty()) {
                (0, true) => Err(Error::NoTarget { server, target }),
                (0, false) => Err(Error::OnlyCovered(notes.join(" "))),
                _ => Ok(Revoked { grants: ended as u32, notes }),
            }
        })
        .await
    }
}

/// The targets that a text may stand for.
fn readings(text: &str) -> Vec<Bound> {
    let kinds = [TargetKind::Person, TargetKind::Account, TargetKind::Site, TargetKind::Project];
    let named = kinds.iter().map(|kind| Bound::from(&Target::written(*kind, text)));
    let path = targets::written(text).map(|path| Bound::new(TargetKind::Folder, path, Form::Usual));
    named.chain(path).collect()
}

/// A sentence for each approval that goes on covering a revoked target.
fn still_covered(gate: &Gate, key: &Key, readings: &[Bound]) -> Vec<String> {
    let own = grants::of(gate, key).into_iter();
    let covers = |grant: &Grant| match &grant.bounds {
        Some(bounds) => readings.iter().any(|target| bounds.covers(target)),
        None => !grant.effects.is_reader(),
    };
    let wider = own.filter(|(_, grant)| covers(grant)).map(|(view, _)| {
        format!("A wider approval still covers it: {}. Revoke that too.", view.label)
    });
    let rules = allowing_rules::list(gate).into_iter().filter(|rule| {
        (&rule.profile, rule.server.as_ref()) == (&key.profile, Some(&key.server))
            && !rule.effects.within(Effects::READ)
    });
    let rules =
        rules.map(|rule| format!("It may still be covered by {}.", allowing_rules::label(&rule)));
    wider.chain(rules).collect()
}

/// A sentence for each other approval under which calls that a revoked grant covered still run.
fn still_running(gate: &Gate, key: &Key, revoked: &Grant) -> Vec<String> {
    let Ok(terms) = gate.terms.of(key) else { return Vec::new() };
    let (tools, user) = (grants::callable(&terms), grants::user_folder());
    let mut sessions = grants::in_sessions(gate, key);
    sessions.push(SessionGrants::default());
    let mut under: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    let covered = grants::covered(revoked, &tools).into_iter().filter(|it| !is_sampling(&it.tool));
    for (tool, session) in covered.flat_map(|tool| sessions.iter().map(move |own| (tool, own))) {
        let targets = match &revoked.bounds {
            Some(bounds) => bounds.iter().cloned().collect(),
            None => terms.runs_within(tool, &session.grants),
        };
        let bare = revoked.covers_bare_calls(tool.tool.name()).then_some(&[][..]);
        let coverage = terms.coverage(tool, &session.grants);
        for call in targets.chunks(1).chain(bare.filter(|_| targets.is_empty())) {
            let Verdict::Run(permit) = decide(&terms.facts_under(tool, coverage.cover(call)))
            else {
                continue;
            };
            let why = match (coverage.covering(call).first(), permit.basis()) {
                (Some((grant, _)), _) => {
                    format!("your approval of {}", grant.label_with_targets(&user))
                }
                (None, Basis::Covered(_)) => "a rule that allows it".to_owned(),
                (None, _) => format!("the mode {}", terms.rules.mode.name()),
            };
            under.entry(why).or_default().insert(tool.tool.name().as_str());
        }
    }
    let sentences = under.into_iter().map(|(why, tools)| {
        format!("{} can still run without asking, under {why}.", text::names(tools, 5))
    });
    sentences.collect()
}

impl Handler for NewSession {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.inbox.end_late_approvals();
        for live in gate.sessions.all() {
            live.renew(gate.clock.now());
        }
        let reason = "New session: every session's grants ended.";
        gate.audit.note_profile(&Default::default(), "revocation", "revoked", reason);
        Ok(())
    }
}

impl Handler for Unblock {
    fn access(&self) -> Access<Self> {
        Access::widening(Window::guarded("unblock"), |Self { server, tool, .. }, _, _| {
            let tool = text::line(tool.as_str(), 64);
            Confirm::command(format!("unblock {tool} on {server}"), Vec::new())
        })
        .in_profile(&self.profile)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| {
            let Self { profile, server, tool } = self;
            servers::find(gate, stores, Some(&profile), Some(&server))?;
            let key = Key::new(&profile, &server);
            if !gate.records.update(stores, &key, |record| record.blocked.remove(&tool))? {
                return Err(Error::NotBlocked { server, tool });
            }
            gate.audit.note(&key, Some(&tool), "block", "unblocked", "");
            Ok(())
        })
        .await
    }
}

fn still_allowed(gate: &Gate, key: &Key, only: Option<&ToolName>) -> Option<String> {
    let terms = gate.terms.of(key).ok()?;
    let listing = terms.record.latest_listing();
    let allowed = terms
        .visible(&listing)
        .filter(|tool| tool.allowed && only.is_none_or(|only| only == tool.tool.name()));
    let (server, names) =
        (&key.server, text::names(allowed.map(|tool| tool.tool.name().to_string()), 5));
    (!names.is_empty()).then(|| format!("The allow rule of {server} still lets {names} run."))
}

fn knows(record: &Record, tool: &ToolName) -> bool {
    let is_own = askfirst_core::utilities::Utility::all()
        .iter()
        .any(|utility| utility.definition.name() == tool);
    is_own
        || tool.as_str() == askfirst_core::sampling::SAMPLING
        || record.tools.contains_key(tool)
        || record.latest(tool).is_some()
}
