//! All that is remembered about one server in one profile: what the person has seen, and what
//! they have granted for good.

pub mod check;
mod evidence;
mod format;
mod lock;
mod secrets;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use lock::{Lock, LockError, LockedServer};
use serde::{Deserialize, Serialize};

pub use self::evidence::{Evidence, Example, ExampleCall};
use crate::definition::Definition;
use crate::grant::Grants;
use crate::launch::Launch;
use crate::listing::Listing;
pub use crate::moment::Timestamp;
use crate::names::{SecretName, ToolName};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Acknowledged launch lines, oldest first.
    pub launches: Vec<Launch>,
    /// A different launch line that has had no answer.
    pub offered_launch: Option<Launch>,
    /// The stored secrets that the server may be given.
    pub secrets: BTreeSet<SecretName>,
    /// Accepted instructions, with the baseline first. An empty text stands for none.
    pub instructions: Vec<Version<String>>,
    pub offered_instructions: Option<Seen<String>>,
    /// Each tool's accepted definitions, oldest first.
    pub tools: BTreeMap<ToolName, Vec<Version<Arc<Definition>>>>,
    /// Each accepted set of tool names, with the baseline first and the present one last.
    pub lineups: Vec<BTreeSet<ToolName>>,
    /// Acknowledged removals.
    pub removals: Vec<(ToolName, Timestamp)>,
    /// The last complete listing, in order of name.
    pub latest: Vec<Seen<Arc<Definition>>>,
    pub grants: Grants,
    pub blocked: BTreeSet<ToolName>,
    /// Tools that no longer run on the strength of the mode alone.
    pub revoked: BTreeSet<ToolName>,
    /// The same for tools that were acknowledged for some targets only.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub bounded: BTreeSet<ToolName>,
    /// What its trust card adds to all this.
    #[serde(default)]
    pub evidence: Evidence,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Seen<T> {
    pub content: T,
    pub first: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Version<T> {
    pub content: T,
    pub seen: Timestamp,
    pub baseline: bool,
    pub acknowledged: Option<Timestamp>,
    /// "Keep my wording": it stands in for any that differs from it in prose alone.
    pub kept: bool,
}

impl<T> Version<T> {
    fn baseline(content: T, now: Timestamp) -> Self {
        Self { content, seen: now, baseline: true, acknowledged: None, kept: false }
    }

    fn accepted(content: T, seen: Timestamp, now: Timestamp) -> Self {
        Self { content, seen, baseline: false, acknowledged: Some(now), kept: false }
    }

    fn keep(&mut self, now: Timestamp) {
        self.kept = true;
        self.acknowledged.get_or_insert(now);
    }
}

/// Tools.
impl Record {
    pub fn has_baseline(&self) -> bool {
        !self.lineups.is_empty()
    }

    pub fn versions(&self, tool: &ToolName) -> &[Version<Arc<Definition>>] {
        self.tools.get(tool).map_or(&[], Vec::as_slice)
    }

    /// The accepted version that a listed definition counts as. Prose that reveals a further
    /// effect is more than wording.
    pub fn version_of(&self, tool: &Definition) -> Option<&Version<Arc<Definition>>> {
        let versions = self.versions(tool.name());
        let same = versions.iter().find(|version| *version.content == *tool);
        same.or_else(|| versions.iter().find(|version| version.content.covers(tool))).or_else(
            || {
                versions
                    .iter()
                    .rfind(|version| version.kept && is_rewording(&version.content, tool))
            },
        )
    }

    pub fn latest_listing(&self) -> Listing {
        self.latest.iter().map(|seen| seen.content.clone()).collect()
    }

    pub fn latest(&self, tool: &ToolName) -> Option<&Seen<Arc<Definition>>> {
        let found = self.latest.binary_search_by(|seen| seen.content.name().cmp(tool));
        found.ok().map(|index| &self.latest[index])
    }

    /// Whether [`Self::observe`] has nothing to note.
    pub fn is_latest(&self, listing: &Listing) -> bool {
        self.has_baseline() && self.latest.iter().map(|seen| &seen.content).eq(listing.tools())
    }

    /// Notes a complete listing. The first is the baseline.
    pub fn observe(&mut self, listing: &Listing, now: Timestamp) {
        if !self.has_baseline() {
            self.lineups.push(listing.names());
            for tool in listing.tools() {
                self.tools.insert(tool.name().clone(), vec![Version::baseline(tool.clone(), now)]);
            }
        }
        let seen = |tool: &Arc<Definition>| Seen {
            content: tool.clone(),
            first: self.first_seen(tool, now),
        };
        self.latest = listing.tools().map(seen).collect();
    }

    fn first_seen(&self, tool: &Definition, now: Timestamp) -> Timestamp {
        self.latest(tool.name())
            .filter(|seen| *seen.content == *tool)
            .map_or(now, |seen| seen.first)
    }

    /// The accepted tools that a listing lacks. A set of tools that was accepted before lacks
    /// none, so that two hosts that are offered different sets do not take turns asking.
    pub fn missing(&self, listing: &Listing) -> Vec<ToolName> {
        let names = listing.names();
        match self.lineups.last() {
            Some(present) if !self.lineups.contains(&names) => {
                present.difference(&names).cloned().collect()
            }
            Some(_) | None => Vec::new(),
        }
    }

    /// Acknowledges these definitions, and the absence of the `removed` tools.
    pub fn acknowledge(&mut self, tools: &[Arc<Definition>], removed: &[ToolName], now: Timestamp) {
        let mut lineup = self.lineups.last().cloned().unwrap_or_default();
        for tool in tools {
            let known = self.version_of(tool).map(|version| version.content.digest());
            let seen = self.first_seen(tool, now);
            let versions = self.tools.entry(tool.name().clone()).or_default();
            match versions.iter_mut().find(|version| Some(version.content.digest()) == known) {
                Some(version) => drop(version.acknowledged.get_or_insert(now)),
                None => {
                    versions.push(Version::accepted(tool.clone(), seen, now));
                    lineup.insert(tool.name().clone());
                }
            }
        }
        for name in removed.iter().filter(|name| lineup.remove(*name)) {
            self.removals.push((name.clone(), now));
        }
        if self.lineups.last() != Some(&lineup) {
            self.lineups.push(lineup);
        }
    }

    /// Keeps the accepted wording in place of this definition's. False if more than prose differs.
    pub fn keep_wording(&mut self, tool: &Definition, now: Timestamp) -> bool {
        let mut versions = self.tools.get_mut(tool.name()).into_iter().flatten();
        let accepted = versions.rfind(|version| is_rewording(&version.content, tool));
        accepted.map(|version| version.keep(now)).is_some()
    }
}

pub(crate) fn is_rewording(accepted: &Definition, listed: &Definition) -> bool {
    let no_more = listed.effects().is_reader() || listed.effects().within(accepted.effects());
    no_more && accepted.differs_only_in_prose(listed)
}

/// Instructions and launch lines.
impl Record {
    /// The text to give a host in place of these instructions, unless they are accepted.
    pub fn instructions_instead(&self, text: &str) -> Option<&str> {
        let accepted = self.instructions.iter().any(|version| version.content == text);
        self.instructions.last().filter(|_| !accepted).map(|version| version.content.as_str())
    }

    fn instructions_need_review(&self, text: &str) -> bool {
        self.instructions_instead(text).is_some()
            && !self.instructions.last().is_some_and(|last| last.kept)
    }

    /// Whether [`Self::observe_instructions`] has nothing to note.
    pub fn has_seen_instructions(&self, text: &str) -> bool {
        let offered = self.offered_instructions.as_ref().map(|seen| seen.content.as_str());
        !self.instructions.is_empty()
            && offered == Some(text).filter(|text| self.instructions_need_review(text))
    }

    pub fn observe_instructions(&mut self, text: &str, now: Timestamp) {
        if self.instructions.is_empty() {
            // Flagged instructions count as a change from none.
            let is_clean =
                askfirst_inspect::scan::findings_in_text("instructions", text).is_empty();
            let baseline = if is_clean { text } else { "" };
            self.instructions.push(Version::baseline(baseline.to_owned(), now));
        }
        if !self.has_seen_instructions(text) {
            let seen = Seen { content: text.to_owned(), first: now };
            self.offered_instructions = Some(seen).filter(|_| self.instructions_need_review(text));
        }
    }

    pub fn accept_instructions(&mut self, keep_wording: bool, now: Timestamp) {
        match (self.offered_instructions.take(), self.instructions.last_mut()) {
            (Some(_), Some(accepted)) if keep_wording => accepted.keep(now),
            (Some(seen), _) => {
                self.instructions.push(Version::accepted(seen.content, seen.first, now))
            }
            (None, _) => {}
        }
    }

    pub fn knows_launch(&self, launch: &Launch) -> bool {
        self.launches.iter().any(|known| known.is_same(launch))
    }

    pub fn accept_launch(&mut self, launch: &Launch) {
        // What a hook saw of a server is no baseline for it, and only its restrictions carry over.
        if self.is_hooked() {
            let Self { blocked, revoked, evidence, .. } = std::mem::take(self);
            *self = Self { blocked, revoked, evidence, ..Self::default() };
        }
        self.offered_launch.take_if(|offered| offered.is_same(launch));
        self.launches.retain(|known| known.has_text() || !known.is_same(launch));
        if !self.knows_launch(launch) {
            self.launches.push(launch.clone());
        }
    }
}
