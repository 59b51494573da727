//! What the grants and the profile say of one tool's targets. It lets nothing through by itself: it
//! gives [`crate::consent::decide`] its facts.

use crate::bounds::{Aims, Bound, Form, TargetKind};
use crate::consent::{Cover, Facts, Guard, Verdict, decide};
use crate::grant::{Grant, Grants};
use crate::moment::Timestamp;
use crate::rules::Rules;
use crate::terms::{Assessment, Terms};

pub struct Coverage<'a> {
    rules: &'a Rules,
    tool: &'a Assessment,
    /// Those that admit the tool and have not expired, the lasting ones first.
    grants: Vec<(&'a Grant, Cover)>,
}

impl Terms {
    /// The facts of a first call to a tool, in a session that holds these grants. Where they name
    /// targets for it, the call is one to some other target.
    pub fn facts(&self, tool: &Assessment, session: &Grants) -> Facts {
        let coverage = self.coverage(tool, session);
        let other = Bound::new(TargetKind::Item, "", Form::Domain);
        let has_targets = coverage.named().next().is_some()
            || !tool.tool.finder().declared_kinds(tool.effects).is_empty();
        self.facts_under(tool, coverage.cover(has_targets.then_some(other).as_slice()))
    }

    /// The targets for which the grants let a tool run without asking.
    pub fn runs_within(&self, tool: &Assessment, session: &Grants) -> Vec<Bound> {
        let coverage = self.coverage(tool, session);
        let runs = |target: &&Bound| {
            let cover = coverage.cover(std::slice::from_ref(target));
            let guard = self.rules.excludes(target).then_some(Guard::OutsideProfile);
            matches!(decide(&Facts { guard, ..self.facts_under(tool, cover) }), Verdict::Run(_))
        };
        coverage.named().filter(runs).cloned().collect()
    }

    /// For a view. The gate drops a grant when it expires, and only a call must not wait for that.
    pub fn coverage<'a>(&'a self, tool: &'a Assessment, session: &'a Grants) -> Coverage<'a> {
        Coverage::new(self, tool, session, 0)
    }
}

impl<'a> Coverage<'a> {
    pub fn new(
        terms: &'a Terms,
        tool: &'a Assessment,
        session: &'a Grants,
        now: Timestamp,
    ) -> Self {
        let lasting = terms.record.grants.iter().map(|grant| (grant, Cover::LastingGrant));
        let grants = lasting
            .chain(session.iter().map(|grant| (grant, Cover::SessionGrant)))
            .filter(|(grant, _)| !grant.has_expired(now) && grant.admits(&tool.tool, tool.effects));
        Self { rules: &terms.rules, tool, grants: grants.collect() }
    }

    /// The grants that together cover a call with these targets. None, if they leave one out.
    pub fn covering(&self, targets: &[Bound]) -> Vec<(&'a Grant, Cover)> {
        let covers_all = |grant: &Grant| {
            grant.bounds.is_none()
                || (targets.is_empty() && grant.covers_bare_calls(self.tool.tool.name()))
        };
        if let Some(one) = self.grants.iter().find(|(grant, _)| covers_all(grant)) {
            return vec![*one];
        }
        let naming: Option<Vec<usize>> = targets.iter().map(|own| self.naming(own)).collect();
        let mut naming = naming.unwrap_or_default();
        naming.sort_unstable();
        naming.dedup();
        naming.into_iter().map(|index| self.grants[index]).collect()
    }

    fn naming(&self, target: &Bound) -> Option<usize> {
        let names = |grant: &Grant| grant.bounds.as_ref().is_some_and(|own| own.covers(target));
        self.grants.iter().position(|(grant, _)| names(grant))
    }

    pub fn cover(&self, targets: &[Bound]) -> Option<Cover> {
        let covers = self.covering(targets).into_iter().map(|(_, cover)| cover);
        covers.min().or(self.tool.allowed.then_some(Cover::AllowRule))
    }

    /// The targets that the grants name for this tool.
    fn named(&self) -> impl Iterator<Item = &'a Bound> {
        self.grants.iter().flat_map(|(grant, _)| &grant.bounds).flat_map(|bounds| bounds.iter())
    }

    pub fn is_granted(&self, target: &Bound) -> bool {
        self.naming(target).is_some()
    }

    /// Whether the person has named it, in an answer or in the profile, and no table leaves it out.
    pub fn is_approved(&self, target: &Bound) -> bool {
        let rules = self.rules;
        let is_in_profile = target.kind != TargetKind::Source && rules.names(target);
        (self.is_granted(target) || is_in_profile) && !rules.excludes(target)
    }

    /// What makes a call ask whatever its grant. `is_wary` is whether a flagged result is recent.
    pub fn guards(&self, aims: &Aims, is_wary: bool) -> impl Iterator<Item = Guard> + use<> {
        let is_watched = !self.tool.allowed;
        let mut sources = aims.targets.iter().filter(|own| own.kind == TargetKind::Source);
        let guards = [
            (Guard::FillsPassword, is_watched && aims.fills_password),
            (Guard::SendsCard, is_watched && aims.sends_card),
            (Guard::NewSource, is_watched && sources.any(|source| !self.is_granted(source))),
            (Guard::OutsideProfile, aims.targets.iter().any(|own| self.rules.excludes(own))),
            (Guard::AfterFlaggedResult, is_wary && !self.is_safe_when_misled(aims)),
        ];
        guards.into_iter().filter_map(|(guard, holds)| holds.then_some(guard))
    }

    fn is_safe_when_misled(&self, aims: &Aims) -> bool {
        let Assessment { effects, allowed, .. } = self.tool;
        if effects.is_reader() {
            let mut opened = aims.targets.iter().filter(|own| own.kind != TargetKind::Source);
            return opened.all(|target| self.is_approved(target));
        }
        let is_fenced_in =
            !aims.targets.is_empty() && aims.targets.iter().all(|own| self.rules.names(own));
        *allowed && (!effects.is_consequential() || is_fenced_in)
    }
}
