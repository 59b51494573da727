//! How what a server offers differs from what was accepted, and the person's decision on it.

use std::collections::BTreeSet;
use std::sync::Arc;

use askfirst_inspect::scan::{Finding, findings_in_text};

use crate::definition::Definition;
use crate::diff::Diff;
use crate::digest::Digest;
use crate::effects::Effects;
use crate::launch::Launch;
use crate::listing::Listing;
use crate::names::{ServerName, ToolName};
use crate::record::{Record, Timestamp, is_rewording};
use crate::terms::{Assessment, Terms};
use crate::text;

/// What stands in place of a tool's name, for the two changes that are not to a tool.
pub const INSTRUCTIONS: &str = "(instructions)";
pub const LAUNCH_LINE: &str = "(launch line)";

#[derive(Debug, Clone)]
pub enum Change {
    /// Added or changed.
    Tool(Assessment),
    Removed(Arc<Definition>),
    Instructions {
        before: String,
        after: String,
    },
    Launch {
        before: Option<Launch>,
        after: Launch,
    },
}

impl Change {
    /// Bound to what is shown, so a decision never applies to a later change.
    pub fn id(&self) -> Digest {
        match self {
            Self::Tool(tool) => tool.tool.digest(),
            Self::Removed(tool) => Digest::of_parts(["removed", tool.name().as_str()]),
            Self::Instructions { after, .. } => Digest::of_parts([INSTRUCTIONS, after]),
            Self::Launch { after, .. } => after.digest,
        }
    }

    pub fn name(&self) -> ToolName {
        match self {
            Self::Tool(Assessment { tool, .. }) | Self::Removed(tool) => tool.name().clone(),
            Self::Instructions { .. } => INSTRUCTIONS.into(),
            Self::Launch { .. } => LAUNCH_LINE.into(),
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Tool(Assessment { accepted: None, .. }) => "added",
            Self::Removed(_) => "removed",
            Self::Tool(_) | Self::Instructions { .. } | Self::Launch { .. } => "changed",
        }
    }

    pub fn tool(&self) -> Option<&Assessment> {
        if let Self::Tool(tool) = self { Some(tool) } else { None }
    }

    pub fn new_effects(&self) -> Effects {
        self.tool().map_or(Effects::NONE, |tool| tool.new_effects)
    }

    /// Why it is flagged. Such a change is accepted only on its own, by name.
    pub fn findings(&self) -> Vec<Finding> {
        match self {
            Self::Tool(tool) => tool.findings.clone(),
            Self::Instructions { after, .. } => findings_in_text("instructions", after),
            Self::Removed(_) | Self::Launch { .. } => Vec::new(),
        }
    }

    /// Nothing that can change things is harmless, however little of its definition is new.
    pub fn is_harmless(&self) -> bool {
        match self {
            Self::Tool(tool) => tool.effects.is_reader() && tool.findings.is_empty(),
            Self::Removed(_) => true,
            Self::Instructions { .. } | Self::Launch { .. } => false,
        }
    }

    pub fn is_prose_only(&self) -> bool {
        match self {
            Self::Tool(tool) => {
                tool.accepted.as_ref().is_some_and(|old| is_rewording(old, &tool.tool))
            }
            Self::Instructions { .. } => true,
            Self::Removed(_) | Self::Launch { .. } => false,
        }
    }

    pub fn diff(&self) -> Diff {
        match self {
            Self::Tool(tool) => tool_diff(tool.accepted.as_deref(), Some(&tool.tool)),
            Self::Removed(tool) => tool_diff(Some(tool), None),
            Self::Instructions { before, after } => Diff::of_text("instructions", before, after),
            Self::Launch { before, after } => {
                let before = before.as_ref().map(Launch::text).unwrap_or_default();
                Diff::of_text("launch line", &before, &after.text())
            }
        }
    }
}

pub fn tool_diff(before: Option<&Definition>, after: Option<&Definition>) -> Diff {
    Diff::of_tools(before.map(Definition::value).as_ref(), after.map(Definition::value).as_ref())
}

impl Terms {
    /// The unreviewed changes in any of these listings, with new effects first. A tool that the
    /// model could not see before or after needs no review.
    pub fn changes<'a>(&self, listings: impl IntoIterator<Item = &'a Listing>) -> Vec<Change> {
        let record = &self.record;
        let mut changes = Vec::new();
        if let Some(after) = record.offered_launch.clone() {
            changes.push(Change::Launch { before: record.launches.last().cloned(), after });
        }
        if let (Some(after), Some(before)) =
            (&record.offered_instructions, record.instructions.last())
        {
            changes.push(Change::Instructions {
                before: before.content.clone(),
                after: after.content.clone(),
            });
        }
        let was_visible = |old: &Arc<Definition>| !self.assess(old).hidden;
        for listing in listings.into_iter().filter(|_| record.has_baseline()) {
            let tools = listing.tools().map(|tool| self.assess(tool)).filter(|tool| {
                tool.standing.is_unreviewed()
                    && (!tool.hidden || tool.accepted.as_ref().is_some_and(was_visible))
            });
            changes.extend(tools.map(Change::Tool));
            let missing = record.missing(listing);
            let removed = missing
                .iter()
                .filter_map(|name| Some(record.versions(name).last()?.content.clone()));
            changes.extend(removed.filter(was_visible).map(Change::Removed));
        }
        let mut seen = BTreeSet::new();
        changes.retain(|change| seen.insert(change.id()));
        changes.sort_by_key(|change| (change.new_effects().is_empty(), change.is_harmless()));
        changes
    }
}

impl Record {
    /// With `keep_wording`, a change of prose alone leaves the accepted text in place.
    pub fn accept(&mut self, changes: &[Change], keep_wording: bool, now: Timestamp) {
        let (mut tools, mut removed) = (Vec::new(), Vec::new());
        for change in changes {
            match change {
                Change::Tool(tool)
                    if keep_wording
                        && change.is_prose_only()
                        && self.keep_wording(&tool.tool, now) => {}
                Change::Tool(tool) => tools.push(tool.tool.clone()),
                Change::Removed(tool) => removed.push(tool.name().clone()),
                Change::Instructions { .. } => self.accept_instructions(keep_wording, now),
                Change::Launch { after, .. } => self.accept_launch(after),
            }
        }
        if !tools.is_empty() || !removed.is_empty() {
            self.acknowledge(&tools, &removed, now);
        }
    }
}

/// "mail added send_message and forward. It can now send things to other people."
pub fn describe(server: &ServerName, changes: &[Change]) -> String {
    let mut clauses = Vec::new();
    for kind in ["added", "changed", "removed"] {
        let names =
            changes.iter().filter(|change| change.kind() == kind).map(|change| match change {
                Change::Instructions { .. } => "its instructions".to_owned(),
                Change::Launch { .. } => "how it starts".to_owned(),
                Change::Tool(_) | Change::Removed(_) => change.name().to_string(),
            });
        let names = text::names(names, 3);
        if !names.is_empty() {
            clauses.push(format!("{kind} {names}"));
        }
    }
    let mut sentences = format!("{server} {}.", clauses.join("; "));
    let new_effects: Effects = changes.iter().map(Change::new_effects).collect();
    if !new_effects.is_empty() {
        sentences += &format!(" It can now {}.", new_effects.abilities());
    }
    sentences + &describe_flagged(changes)
}

/// Nothing, or a sentence with a space before it.
pub fn describe_flagged(changes: &[Change]) -> String {
    let flagged = changes.iter().filter(|change| !change.findings().is_empty());
    match text::names(flagged.map(|change| change.name().to_string()), 3) {
        names if names.is_empty() => names,
        names => format!(" Flagged, and kept from the AI until you review it: {names}."),
    }
}

/// "It has 14 tools: 10 can only read, and 4 can make changes and spend money." Each tool counts
/// once, so that the numbers add up.
pub fn describe_baseline(tools: &[Assessment]) -> String {
    let (readers, others): (Vec<_>, Vec<_>) = tools.iter().partition(|it| it.effects.is_reader());
    let abilities = others.iter().map(|tool| tool.effects).collect::<Effects>().abilities();
    let all = text::count(tools.len(), "tool");
    match (readers.len(), others.len()) {
        (0, 0) => "It has no tools yet.".to_owned(),
        (_, 0) => format!("It has {all}, which can only read."),
        (0, _) => format!("It has {all}, which can {abilities}."),
        (readers, others) => {
            format!("It has {all}: {readers} can only read, and {others} can {abilities}.")
        }
    }
}
