//! Grants: "this may run", bound to the effects that the person saw, and perhaps to the targets.

use std::collections::BTreeSet;

use askfirst_inspect::secrets::Mask;
use serde::{Deserialize, Serialize};

use crate::bounds::Bounds;
use crate::definition::Definition;
use crate::digest::Digest;
use crate::effects::{Effect, Effects};
use crate::launch::Project;
use crate::moment::Timestamp;
use crate::names::{ProfileName, ServerName, SessionId, ToolName};
use crate::text;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Tool(ToolName),
    /// This tool, and for calls that have targets, the others whose effects lie within its own.
    Within(ToolName),
    Reading,
    Server,
}

impl Scope {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Tool(_) => "tool",
            Self::Within(_) => "within",
            Self::Reading => "reading",
            Self::Server => "server",
        }
    }

    /// The tool that was asked about.
    pub fn tool(&self) -> Option<&ToolName> {
        match self {
            Self::Tool(tool) | Self::Within(tool) => Some(tool),
            Self::Reading | Self::Server => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    pub scope: Scope,
    pub effects: Effects,
    /// Tools that were revoked one by one.
    pub except: BTreeSet<ToolName>,
    /// The only targets that it covers. Absent means any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Bounds>,
    /// Whether it leaves out the tools that run the caller's code.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub spares_code: bool,
    /// Format 1 did not keep it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub granted: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<Timestamp>,
    /// It holds only for sessions whose launch line has the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<Project>,
}

impl Grant {
    /// For any target, and with no end.
    pub fn new(scope: Scope, effects: Effects) -> Self {
        Self {
            scope,
            effects,
            except: BTreeSet::new(),
            bounds: None,
            spares_code: false,
            granted: None,
            expires: None,
            project: None,
        }
    }

    /// It stays the same while targets and exceptions come and go.
    pub fn id(
        &self,
        profile: &ProfileName,
        server: &ServerName,
        session: Option<&SessionId>,
    ) -> String {
        let Self { scope, effects, granted, expires, .. } = self;
        let numbers = format!("{effects} {granted:?} {expires:?} {}", self.bounds.is_some());
        let (tool, session) = (scope.tool().map(ToolName::as_str), session.map(SessionId::as_str));
        let names = [profile.as_str(), server.as_str(), session.unwrap_or_default(), scope.name()];
        let project = self.project.as_ref().map(|project| project.0.as_str());
        let rest = [tool.unwrap_or_default(), &numbers].into_iter().chain(project);
        Digest::of_parts(names.into_iter().chain(rest)).short()
    }

    pub fn has_expired(&self, now: Timestamp) -> bool {
        self.expires.is_some_and(|end| end <= now)
    }

    /// Whether it covers some calls of a tool with these effects. Their targets decide which.
    pub fn admits(&self, tool: &Definition, effects: Effects) -> bool {
        let gives_access = effects.contains(Effect::Access);
        let fits = match &self.scope {
            Scope::Within(_) | Scope::Reading | Scope::Server if tool.is_unlisted() => false,
            Scope::Tool(own) => own == tool.name() && effects.within(self.effects),
            Scope::Reading => effects.within(self.effects),
            Scope::Server => {
                effects.within(self.effects)
                    && !gives_access
                    && !(self.spares_code && runs_code(tool, effects))
            }
            Scope::Within(own) => {
                let implied =
                    if self.effects.is_consequential() { Effects::WRITE } else { Effects::NONE };
                let is_shared =
                    || !self.effects.contains(Effect::Access) && !tool.finder().stands_alone();
                effects.within(self.effects | implied) && (own == tool.name() || is_shared())
            }
        };
        fits && !self.except.contains(tool.name())
    }

    /// Whether it covers an admitted tool's calls that have no target.
    pub fn covers_bare_calls(&self, tool: &ToolName) -> bool {
        !matches!(&self.scope, Scope::Within(own) if own != tool)
    }

    /// "create_directory", or "reading and writing except move_file". It leaves the targets out.
    pub fn label(&self) -> String {
        match self.scope.tool() {
            Some(tool) => text::line(tool.as_str(), 64),
            None if self.except.is_empty() => self.effects.activities(),
            None => {
                let except = text::names(self.except.iter().map(ToolName::as_str), 3);
                format!("{} except {except}", self.effects.activities())
            }
        }
    }

    /// "send_message for office@acme.example". `user` is the user's folder.
    pub fn label_with_targets(&self, user: &str) -> String {
        let label = self.label() + &self.place();
        match self.bounds.as_ref().filter(|bounds| !bounds.is_empty()) {
            Some(bounds) => format!("{label} for {}", bounds.label(user)),
            None => label,
        }
    }

    /// " in billing", or nothing.
    pub fn place(&self) -> String {
        self.project.as_ref().map(|project| format!(" in {}", project.name())).unwrap_or_default()
    }

    /// Whether a further answer only adds targets to this one.
    fn is_continued_by(&self, new: &Self) -> bool {
        matches!(self.scope, Scope::Within(_))
            && (&self.scope, self.effects, self.expires) == (&new.scope, new.effects, new.expires)
            && self.project == new.project
            && self.except.is_empty()
    }

    fn is_replaced_by(&self, new: &Self) -> bool {
        let names_no_more = |own: &Bounds| own.is_empty() || new.bounds.is_none();
        (&self.scope, &self.project) == (&new.scope, &new.project)
            && self.effects.within(new.effects)
            && self.bounds.as_ref().map_or(new.bounds.is_none(), names_no_more)
            && (self.spares_code || !new.spares_code)
            && new.expires.is_none_or(|end| self.expires.is_some_and(|own| own <= end))
    }
}

pub(crate) fn runs_code(tool: &Definition, effects: Effects) -> bool {
    effects.contains(Effect::Execute) && tool.finder().runs_code()
}

/// Which grants a revocation ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Revocation {
    All,
    /// The tool's own grants, and its place in wider ones.
    Tool(ToolName),
    One(Grant),
    /// One target, in each of its spellings, out of every grant.
    Target(Vec<String>),
}

impl Revocation {
    pub fn tool(&self) -> Option<&ToolName> {
        match self {
            Self::Tool(tool) => Some(tool),
            Self::All | Self::One(_) | Self::Target(_) => None,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Grants(Vec<Grant>);

impl Grants {
    pub fn iter(&self) -> impl Iterator<Item = &Grant> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Effects are never merged: `send` and `destroy` together would cover a tool that does both.
    pub fn add(&mut self, grant: Grant) {
        let continued = self.0.iter_mut().find(|old| old.is_continued_by(&grant));
        if let Some((bounds, more)) =
            continued.and_then(|old| old.bounds.as_mut().zip(grant.bounds.as_ref()))
        {
            return bounds.add(more);
        }
        self.0.retain(|old| !old.is_replaced_by(&grant));
        self.0.push(grant);
    }

    pub(crate) fn of_project(&self, project: Option<&Project>) -> Self {
        Self(self.iter().filter(|grant| grant.project.as_ref() == project).cloned().collect())
    }

    /// Holds one grant to these targets.
    pub fn narrow(&mut self, grant: &Grant, bounds: &Bounds) {
        for own in self.0.iter_mut().filter(|own| *own == grant) {
            own.bounds = Some(bounds.clone());
        }
    }

    pub fn next_expiry(&self) -> Option<Timestamp> {
        self.0.iter().filter_map(|grant| grant.expires).min()
    }

    pub fn drop_expired(&mut self, now: Timestamp) {
        self.0.retain(|grant| !grant.has_expired(now));
    }

    /// Returns how many grants ended or shrank. `is_admitted` says whether a grant may cover the
    /// revoked tool.
    pub fn revoke(
        &mut self,
        revocation: &Revocation,
        is_admitted: impl Fn(&Grant) -> bool,
    ) -> usize {
        let before = self.0.len();
        let mut shrunk = 0;
        match revocation {
            Revocation::All => self.0.clear(),
            Revocation::One(grant) => self.0.retain(|own| own != grant),
            Revocation::Tool(tool) => {
                self.0.retain(|grant| grant.scope.tool() != Some(tool));
                let is_wider = |grant: &&mut Grant| !matches!(grant.scope, Scope::Tool(_));
                for grant in self.0.iter_mut().filter(is_wider).filter(|own| is_admitted(own)) {
                    shrunk += usize::from(grant.except.insert(tool.clone()));
                }
            }
            // A grant ends with its last target.
            Revocation::Target(values) => self.0.retain_mut(|grant| {
                let Some(bounds) = &mut grant.bounds else { return true };
                let has_shrunk = bounds.remove(values);
                shrunk += usize::from(has_shrunk && !bounds.is_empty());
                !(has_shrunk && bounds.is_empty())
            }),
        }
        before - self.0.len() + shrunk
    }

    /// Masks secrets in their targets, and returns whether there were any.
    pub(crate) fn conceal(&mut self, mask: &Mask) -> bool {
        let mut changed = false;
        for bounds in self.0.iter_mut().filter_map(|grant| grant.bounds.as_mut()) {
            let concealed: Bounds = bounds.iter().map(|own| own.clone().concealed(mask)).collect();
            changed |= std::mem::replace(bounds, concealed) != *bounds;
        }
        changed
    }

    /// Lets each grant for one tool keep covering the definition that it was given for, which is now
    /// classed as `effects` says.
    pub(crate) fn reclass(&mut self, effects: impl Fn(&ToolName) -> Option<Effects>) {
        for grant in self.0.iter_mut().filter(|grant| !grant.effects.within(Effects::READ)) {
            if let Scope::Tool(tool) = &grant.scope {
                grant.effects = grant.effects | effects(tool).unwrap_or_default();
            }
        }
    }
}
