//! Grants: "this may run", bound to the effects that the person saw.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::effects::Effects;
use crate::names::ToolName;
use crate::text;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Tool(ToolName),
    Reading,
    Server,
}

impl Scope {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Tool(_) => "tool",
            Self::Reading => "reading",
            Self::Server => "server",
        }
    }

    pub fn tool(&self) -> Option<&ToolName> {
        match self {
            Self::Tool(tool) => Some(tool),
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
}

impl Grant {
    pub fn covers(&self, tool: &ToolName, effects: Effects) -> bool {
        self.scope.tool().is_none_or(|own| own == tool)
            && effects.within(self.effects)
            && !self.except.contains(tool)
    }

    /// "create_directory", or "reading and writing except move_file".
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
}

/// Which grants a revocation ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Revocation {
    All,
    /// The tool's own grants, and its place in wider ones.
    Tool(ToolName),
    One(Grant),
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

    pub fn covering(&self, tool: &ToolName, effects: Effects) -> Option<&Grant> {
        self.0.iter().find(|grant| grant.covers(tool, effects))
    }

    /// Grants are never merged: `send` and `destroy` together would cover a tool that does both.
    pub fn add(&mut self, grant: Grant) {
        self.0.retain(|old| old.scope != grant.scope || !old.effects.within(grant.effects));
        self.0.push(grant);
    }

    /// Returns how many grants ended or shrank. `effects` gives a tool's, if it is known.
    pub fn revoke(
        &mut self,
        revocation: &Revocation,
        effects: impl Fn(&ToolName) -> Option<Effects>,
    ) -> usize {
        let before = self.0.len();
        let mut shrunk = 0;
        match revocation {
            Revocation::All => self.0.clear(),
            Revocation::One(grant) => self.0.retain(|own| own != grant),
            Revocation::Tool(tool) => {
                self.0.retain(|grant| grant.scope.tool() != Some(tool));
                let effects = effects(tool).unwrap_or_default();
                for grant in self.0.iter_mut().filter(|grant| grant.covers(tool, effects)) {
                    grant.except.insert(tool.clone());
                    shrunk += 1;
                }
            }
        }
        before - self.0.len() + shrunk
    }
}
