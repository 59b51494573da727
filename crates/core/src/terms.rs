//! A server's rules and its record, read together: how each listed tool stands.

use std::sync::Arc;

use askfirst_inspect::scan::Finding;

use crate::consent::{Confirmation, Cover, Facts, Standing};
use crate::definition::Definition;
use crate::effects::Effects;
use crate::grant::{Grant, Grants};
use crate::launch::Project;
use crate::listing::Listing;
use crate::moment::Timestamp;
use crate::names::ServerName;
use crate::neighbours::Neighbours;
use crate::record::{Record, Version};
use crate::rules::Rules;
use crate::sampling::{self, SAMPLING};
use crate::utilities::Utility;

#[derive(Debug)]
pub struct Terms {
    pub rules: Rules,
    pub record: Arc<Record>,
    /// The project that a session's answers are for.
    pub project: Option<Project>,
    baseline_effects: Effects,
    /// The server's name, and the tools of every server in its profile.
    among: Option<(ServerName, Arc<Neighbours>)>,
}

#[derive(Debug, Clone)]
pub struct Assessment {
    /// As the server lists it now.
    pub tool: Arc<Definition>,
    /// The accepted definition that the model is shown. A new tool has none.
    pub accepted: Option<Arc<Definition>>,
    pub standing: Standing,
    pub effects: Effects,
    /// Beyond what this tool could do in the baseline, or for a later tool, what the server could.
    pub new_effects: Effects,
    pub hidden: bool,
    pub allowed: bool,
    pub consent_required: bool,
    /// Why it is flagged. An acknowledged definition has none.
    pub findings: Vec<Finding>,
}

impl Terms {
    pub fn new(rules: Rules, record: Arc<Record>) -> Self {
        let baseline = record.tools.values().flatten().filter(|version| version.baseline);
        let baseline_effects = baseline.map(|version| rules.effects(&version.content)).collect();
        Self { rules, record, project: None, baseline_effects, among: None }
    }

    pub fn among(self, server: ServerName, neighbours: Arc<Neighbours>) -> Self {
        Self { among: Some((server, neighbours)), ..self }
    }

    /// For a session in this project, which has no share in another's grants.
    pub fn in_project(mut self, project: Option<Project>) -> Self {
        let own = self.record.grants.of_project(project.as_ref());
        if own != self.record.grants {
            Arc::make_mut(&mut self.record).grants = own;
        }
        Self { project, ..self }
    }

    fn findings(&self, tool: &Definition) -> Vec<Finding> {
        let mentions = self.among.iter().flat_map(|(own, all)| all.mentions(own, tool.json()));
        tool.findings().iter().cloned().chain(mentions).collect()
    }

    pub fn assess(&self, tool: &Arc<Definition>) -> Assessment {
        let versions = self.record.versions(tool.name());
        let (standing, accepted) = match (self.record.version_of(tool), versions.last()) {
            _ if Utility::of(tool).is_some() => (Standing::Acknowledged, Some(tool)),
            _ if tool.is_unlisted() => (Standing::New, None),
            (Some(own), _) if own.acknowledged.is_some() => {
                (Standing::Acknowledged, Some(&own.content))
            }
            (Some(own), _) => (Standing::Baseline, Some(&own.content)),
            (None, Some(last)) => (Standing::Changed, Some(&last.content)),
            (None, None) => (Standing::New, None),
        };
        let findings =
            if standing == Standing::Acknowledged { Vec::new() } else { self.findings(tool) };
        // A flagged tool has no share in the baseline's trust, and never stands in for a later one.
        let is_flagged = |old: &Version<Arc<Definition>>| {
            old.acknowledged.is_none() && !self.findings(&old.content).is_empty()
        };
        let (standing, accepted) = match standing {
            Standing::Baseline if !findings.is_empty() => (Standing::New, None),
            Standing::Changed if versions.last().is_some_and(is_flagged) => (Standing::New, None),
            Standing::Baseline | Standing::Changed | Standing::New | Standing::Acknowledged => {
                (standing, accepted)
            }
        };
        let kept_wording = accepted.filter(|old| !standing.is_unreviewed() && *old != tool);
        let ruling = self.rules.ruling(kept_wording.unwrap_or(tool));
        let baseline = versions.first().filter(|version| version.baseline);
        let before =
            baseline.map_or(self.baseline_effects, |version| self.rules.effects(&version.content));
        Assessment {
            tool: tool.clone(),
            accepted: accepted.cloned(),
            standing,
            effects: ruling.effects,
            new_effects: ruling.effects - before - Effects::READ,
            hidden: ruling.hidden_by.is_some() || self.record.blocked.contains(tool.name()),
            allowed: ruling.allowed
                && (!tool.is_unlisted() || self.rules.allows_by_name(tool.name().as_str())),
            consent_required: ruling.consent_required,
            findings,
        }
    }

    /// The tools that a host is shown.
    pub fn visible<'a>(&'a self, listing: &'a Listing) -> impl Iterator<Item = Assessment> + 'a {
        listing.tools().map(|tool| self.assess(tool)).filter(|tool| !tool.hidden)
    }

    /// The readers of its latest listing that are neither hidden, new nor changed.
    pub fn reviewed_readers(&self) -> Vec<Arc<Definition>> {
        let listing = self.record.latest_listing();
        let is_wanted =
            |tool: &Assessment| tool.effects.is_reader() && !tool.standing.is_unreviewed();
        self.visible(&listing).filter(is_wanted).map(|tool| tool.tool).collect()
    }

    /// The facts of a first call that has this cover.
    pub fn facts_under(&self, tool: &Assessment, cover: Option<Cover>) -> Facts {
        let name = tool.tool.name();
        Facts {
            paused: false,
            mode: self.rules.mode,
            hidden: tool.hidden,
            // An unlisted tool has no definition to acknowledge, so its own grant stands for that.
            standing: match cover {
                Some(_) if tool.tool.is_unlisted() => Standing::Acknowledged,
                Some(_) | None => tool.standing,
            },
            effects: tool.effects,
            consent_required: tool.consent_required,
            confirmation: if self.is_two_phase(tool) {
                Confirmation::Absent
            } else {
                Confirmation::NotStrict
            },
            bar: None,
            guard: None,
            cover,
            revoked: self.record.revoked.contains(name),
            bounded: self.record.bounded.contains(name),
            new_effect: !tool.new_effects.is_empty(),
            approved: false,
            silenced: false,
        }
    }

    pub fn is_two_phase(&self, tool: &Assessment) -> bool {
        self.rules.strict && tool.consent_required
    }

    pub fn sampling(&self) -> Assessment {
        let tool = sampling::definition().clone();
        Assessment {
            hidden: self.record.blocked.contains(tool.name()),
            allowed: self.rules.allows_by_name(SAMPLING),
            accepted: Some(tool.clone()),
            tool,
            standing: Standing::Acknowledged,
            effects: Effects::NONE,
            new_effects: Effects::NONE,
            consent_required: false,
            findings: Vec::new(),
        }
    }

    /// Only its own grant or rule lets it through: no mode does, and no grant for the server's tools.
    pub fn sampling_facts(&self, session: &Grants, now: Timestamp) -> Facts {
        let sampling = self.sampling();
        let holds = |grants: &Grants| {
            let name = Some(sampling.tool.name());
            let is_own = |grant: &Grant| grant.scope.tool() == name && grant.effects.is_empty();
            grants.iter().any(|grant| is_own(grant) && !grant.has_expired(now))
        };
        let cover = [
            (holds(&self.record.grants), Cover::LastingGrant),
            (holds(session), Cover::SessionGrant),
            (sampling.allowed, Cover::AllowRule),
        ];
        let cover = cover.into_iter().find_map(|(covers, cover)| covers.then_some(cover));
        let standing = if cover.is_some() { Standing::Acknowledged } else { Standing::Baseline };
        Facts { standing, ..self.facts_under(&sampling, cover) }
    }
}
