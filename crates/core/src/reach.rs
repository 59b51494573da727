//! What an answer grants and acknowledges.

use crate::answer::{Answer, Breadth};
use crate::bounds::{Bound, Bounds, TargetKind};
use crate::effects::{Effect, Effects};
use crate::grant::{Grant, Scope, runs_code};
use crate::listing::Listing;
use crate::sampling::is_sampling;
use crate::terms::{Assessment, Terms};

/// A call that is asked about, and the server as it stood then.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    pub terms: &'a Terms,
    pub listing: &'a Listing,
    pub tool: &'a Assessment,
    pub targets: &'a [Bound],
    /// The user's folder.
    pub user: &'a str,
}

#[derive(Debug, Clone)]
pub struct Reach {
    pub grant: Grant,
    pub covered: Vec<Assessment>,
    /// The visible tools that it leaves asking.
    pub others: Vec<Assessment>,
}

impl Asked<'_> {
    /// `None` for an answer that grants nothing beyond the call, or is not offered for it.
    pub fn reach(&self, answer: Answer, breadth: Option<Breadth>) -> Option<Reach> {
        let asked = self.tool;
        let mut grant = self.widest_grant(answer, breadth)?;
        let is_alone = match grant.scope {
            Scope::Tool(_) => true,
            Scope::Within(_) => self.targets.is_empty(),
            Scope::Reading | Scope::Server => false,
        };
        let is_other = |tool: &Assessment| !is_alone && tool.tool.name() != asked.tool.name();
        let rest = (!is_alone).then(|| self.terms.visible(self.listing)).into_iter().flatten();
        let (covered, others): (Vec<_>, Vec<_>) =
            [asked.clone()].into_iter().chain(rest.filter(is_other)).partition(|tool| {
                grant.admits(&tool.tool, tool.effects)
                    && (!tool.standing.is_unreviewed() || tool.tool.name() == asked.tool.name())
            });
        if grant.scope.tool().is_none() {
            grant.effects = covered.iter().map(|tool| tool.effects).collect();
        }
        (!covered.is_empty()).then_some(Reach { grant, covered, others })
    }

    fn widest_grant(&self, answer: Answer, breadth: Option<Breadth>) -> Option<Grant> {
        let Assessment { tool, effects, .. } = self.tool;
        let grant = match (answer, breadth) {
            (Answer::Tool, None) => Grant::new(Scope::Tool(tool.name().clone()), *effects),
            _ if is_sampling(tool) || tool.is_unlisted() => return None,
            (Answer::Within, None | Some(Breadth::Wider)) => Grant {
                bounds: Some(self.bounds(breadth)?),
                ..Grant::new(Scope::Within(tool.name().clone()), *effects)
            },
            (Answer::Reading, None | Some(Breadth::NoTargets)) if effects.is_reader() => Grant {
                bounds: breadth.map(|_| Bounds::default()),
                ..Grant::new(Scope::Reading, Effects::READ)
            },
            (Answer::Server, None | Some(Breadth::NoTargets)) => Grant {
                bounds: breadth.map(|_| Bounds::default()),
                spares_code: !runs_code(tool, *effects),
                ..Grant::new(Scope::Server, Effects::READ | Effects::WRITE | *effects)
            },
            _ => return None,
        };
        Some(Grant { project: self.terms.project.clone(), ..grant })
    }

    /// `None` where `within` is not offered, or nothing can be widened.
    fn bounds(&self, breadth: Option<Breadth>) -> Option<Bounds> {
        let names_person = self.targets.iter().any(|target| target.kind == TargetKind::Person);
        let gives_access = self.tool.effects.contains(Effect::Access);
        if gives_access && (!names_person || breadth.is_some()) {
            return None;
        }
        let widened = |target: &Bound| breadth.and_then(|_| target.widened(self.user));
        let is_offered = breadth.is_none() || self.targets.iter().any(|own| widened(own).is_some());
        let bounds = self.targets.iter().map(|own| widened(own).unwrap_or_else(|| own.clone()));
        is_offered.then(|| bounds.collect())
    }
}
