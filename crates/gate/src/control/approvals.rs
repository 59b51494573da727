//! Lists all that runs without asking, and ends the rules among it.

use askfirst_api::{Approvals, Caller, GetApprovals, GrantView, RevokeRules, Usage, UsedGrant};
use askfirst_core::grant::Grant;
use askfirst_core::terms::Assessment;
use askfirst_store::Audit;
use askfirst_store::audit::{Use, Uses};

use super::Handler;
use super::access::{Access, Window};
use super::overview::load_for;
use super::undo::undoably;
use crate::clock::{rfc3339, timestamp};
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::{allowing_rules, grants};

const MONTH_MS: u64 = 30 * 86_400_000;

impl Handler for GetApprovals {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, caller: Caller) -> Result<Approvals> {
        load_for(gate, caller).await;
        // What may run must be listed even when the log is broken.
        let uses = gate.audit.read(Audit::uses).await;
        let trouble = uses.as_ref().err().map(ToString::to_string);
        let (uses, now) = (uses.unwrap_or_default(), timestamp());
        let mut listed = Vec::new();
        for key in gate.records.all_in_memory().keys() {
            let own = grants::of(gate, key);
            let terms = gate.terms.of(key).ok().filter(|_| !own.is_empty());
            let tools = terms.as_ref().map(grants::callable).unwrap_or_default();
            listed.extend(
                own.into_iter().map(|(view, grant)| used(view, &grant, &tools, &uses, now)),
            );
        }
        listed.iter_mut().for_each(|grant| grant.is_stale &= trouble.is_none());
        let mut rules = allowing_rules::list(gate);
        for rule in &mut rules {
            rule.usage = usage(std::mem::take(&mut rule.usage.logged_as), &uses).0;
        }
        let undo = gate.last_revocation.get(gate.clock.now()).map(|last| last.view.clone());
        Ok(Approvals { grants: listed, rules, undo, trouble })
    }
}

fn used(view: GrantView, grant: &Grant, tools: &[Assessment], uses: &Uses, now: u64) -> UsedGrant {
    // A grant that has been narrowed keeps the uses that it had before.
    let unbounded = Grant { bounds: None, ..grant.clone() };
    let mut ids =
        vec![view.id.clone(), unbounded.id(&view.profile, &view.server, view.session.as_ref())];
    ids.dedup();
    let (usage, sum) = usage(ids, uses);
    let covered = grants::covered(grant, tools);
    let has_targets =
        |tool: &&Assessment| !tool.tool.finder().declared_kinds(tool.effects).is_empty();
    // Of a grant from the first release, only its uses since tell the age.
    let latest = grant.granted.max((sum.calls > 0).then_some(sum.last));
    UsedGrant {
        usage,
        tools: covered.iter().map(|tool| tool.tool.name().clone()).collect(),
        is_unbounded: view.any_target && (sum.with_targets > 0 || covered.iter().any(has_targets)),
        is_stale: latest.is_some_and(|latest| now.saturating_sub(latest) > MONTH_MS),
        grant: view,
    }
}

fn usage(logged_as: Vec<String>, uses: &Uses) -> (Usage, Use) {
    let mut sum = Use::default();
    for used in logged_as.iter().filter_map(|id| uses.get(id)) {
        sum.add(*used);
    }
    let last_used = (sum.calls > 0).then(|| rfc3339(sum.last));
    (Usage { uses: sum.calls, last_used, logged_as }, sum)
}

impl Handler for RevokeRules {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, caller: Caller) -> Result<()> {
        undoably(gate, caller, move |gate, stores| {
            let mut rules = allowing_rules::list(gate);
            rules.retain(|rule| match &self.id {
                Some(id) => rule.id == *id,
                None => rule.server.is_some() || !rule.tools.is_empty(),
            });
            if rules.is_empty() && self.id.is_some() {
                return Err(Error::GrantEnded);
            }
            // One profile's failure must not leave the others' rules standing.
            let ends: Vec<_> =
                rules.iter().map(|rule| allowing_rules::end(gate, stores, rule)).collect();
            ends.into_iter().collect()
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use askfirst_core::effects::Effects;
    use askfirst_core::grant::Scope;

    use super::*;
    use crate::key::Key;

    #[test]
    fn a_grant_is_stale_a_month_after_it_was_last_given_or_used() {
        let key = Key::new(&Default::default(), &"mail".parse().unwrap());
        let is_stale = |granted, last: Option<u64>| {
            let grant = Grant { granted, ..Grant::new(Scope::Reading, Effects::READ) };
            let view = grants::view(&key, &grant, None, "");
            let uses = last.map(|last| (view.id.clone(), Use { calls: 1, with_targets: 0, last }));
            used(view, &grant, &[], &Uses::from_iter(uses), MONTH_MS + 10).is_stale
        };
        assert!(is_stale(Some(9), None) && is_stale(Some(1), Some(9)) && is_stale(None, Some(9)));
        assert!(!is_stale(Some(10), None) && !is_stale(Some(1), Some(10)) && !is_stale(None, None));
    }
}
