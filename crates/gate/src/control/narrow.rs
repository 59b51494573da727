//! Holds an unbounded grant to the targets that it has been used for.

use askfirst_api::{Caller, GrantView, NarrowGrant, Narrowing, Page, PlanNarrowing};
use askfirst_core::bounds::{Bound, Bounds, Form, TargetKind};
use askfirst_core::digest::Digest;
use askfirst_core::grant::Grant;
use askfirst_inspect::secrets::MASKED;
use serde_json::json;

use super::Handler;
use super::access::{Access, Confirm, Window};
use super::undo::undoably;
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::grants;
use crate::key::Key;

fn unbounded(gate: &Gate, id: &str) -> Result<(GrantView, Grant)> {
    let found = grants::list(gate).into_iter().find(|(view, _)| view.id == id);
    let (view, grant) = found.ok_or(Error::GrantEnded)?;
    if view.any_target { Ok((view, grant)) } else { Err(Error::AlreadyBounded) }
}

/// With the id of the plan. An unbounded grant approves no source, so the narrowed one names none.
async fn used_targets(gate: &Gate, id: &str) -> Result<(Bounds, Digest)> {
    let (view, _) = unbounded(gate, id)?;
    let used = gate.audit.read(move |audit| audit.targets_under(&view.id)).await?;
    let is_known = |target: &Bound| !(target.form == Form::Literal && target.value == MASKED);
    let bounds: Bounds =
        used.into_iter().filter(|own| own.kind != TargetKind::Source && is_known(own)).collect();
    let plan = Digest::of(json!([id, bounds]).to_string());
    Ok((bounds, plan))
}

impl Handler for PlanNarrowing {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Narrowing> {
        let ((bounds, id), user) = (used_targets(gate, &self.id).await?, grants::user_folder());
        let targets = bounds.iter().map(|bound| grants::bound_view(bound, &user)).collect();
        Ok(Narrowing { id, targets })
    }
}

impl Handler for NarrowGrant {
    fn access(&self) -> Access<Self> {
        // A site that a grant names may be opened even after a flagged result.
        Access::widening(Window::guarded(self.plan), |_, _, _| Ok(Confirm::On(Page::Home)))
    }

    async fn handle(self, gate: &Gate, caller: Caller) -> Result<()> {
        let (bounds, plan) = used_targets(gate, &self.id).await?;
        if plan != self.plan {
            return Err(Error::NarrowingOutdated);
        }
        undoably(gate, caller, move |gate, stores| {
            let (view, grant) = unbounded(gate, &self.id)?;
            let key = Key::new(&view.profile, &view.server);
            let tools = grants::callable(&gate.terms.of(&key)?);
            gate.records.update(stores, &key, |record| {
                // Outside its targets they now ask in every mode.
                let covered = grants::covered(&grant, &tools).into_iter();
                record.bounded.extend(covered.map(|tool| tool.tool.name().clone()));
                if view.session.is_none() {
                    record.grants.narrow(&grant, &bounds);
                }
            })?;
            for live in gate.sessions.of(&key) {
                live.with(|session| {
                    if view.session.as_ref() == Some(session.id()) {
                        let mut own = session.grants().clone();
                        own.narrow(&grant, &bounds);
                        session.set_grants(own);
                    }
                });
            }
            let narrowed = Grant { bounds: Some(bounds), ..grant };
            let label = narrowed.label_with_targets(&grants::user_folder());
            gate.audit.note(&key, narrowed.scope.tool(), "revocation", "narrowed", &label);
            Ok(())
        })
        .await
    }
}
