//! Takes the person's decision on a server's first listing and its changes.

use askfirst_core::changes::Change;
use askfirst_core::consent::Standing;
use askfirst_core::names::ToolName;
use askfirst_core::terms::Assessment;
use askfirst_core::text;

use crate::clock::timestamp;
use crate::gate::Gate;
use crate::state::Key;
use askfirst_api::{Acknowledge, Review, ReviewVerdict};

/// What waits to be acknowledged.
pub struct Due {
    pub baseline: Vec<Assessment>,
    pub changes: Vec<Change>,
}

impl Gate {
    /// For the named tools, or with none named for all.
    pub(super) fn due(&self, key: &Key, named: &[ToolName]) -> Result<Due, String> {
        self.known_servers(Some(&key.profile), Some(&key.server))?;
        let (terms, listings) = {
            let state = self.state.lock();
            (state.terms(key)?, state.listings(key))
        };
        let mut changes = terms.changes(listings.iter().map(|listing| &**listing));
        let versions = terms.record.tools.values().flatten();
        let baseline = versions
            .map(|version| terms.assess(&version.content))
            .filter(|tool| tool.standing == Standing::Baseline);
        let mut baseline: Vec<Assessment> = baseline.collect();
        let is_known = |tool: &&ToolName| {
            terms.record.tools.contains_key(*tool)
                || terms.record.latest(tool).is_some()
                || changes.iter().any(|change| change.name() == **tool)
        };
        if let Some(unknown) = named.iter().find(|tool| !is_known(tool)) {
            return Err(self.no_such_tool(key, unknown));
        }
        if !named.is_empty() {
            changes.retain(|change| named.contains(&change.name()));
            baseline.retain(|tool| named.contains(tool.tool.name()));
        }
        Ok(Due { baseline, changes })
    }

    pub(crate) fn acknowledge(
        &self,
        Acknowledge { profile, server, tools, keep_wording }: Acknowledge,
    ) -> Result<Vec<ToolName>, String> {
        let key = Key { profile, server };
        let due = self.due(&key, &tools)?;
        let is_named = |change: &&Change| tools.contains(&change.name());
        if let Some(change) = due
            .changes
            .iter()
            .filter(is_named)
            .find(|change| keep_wording && !change.is_prose_only())
        {
            return Err(more_than_wording(change));
        }
        self.accept(&key, due, keep_wording)
    }

    pub(crate) fn review(
        &self,
        Review { profile, server, changes: ids, verdict }: Review,
    ) -> Result<(), String> {
        let key = Key { profile, server };
        let mut due = self.due(&key, &[])?;
        due.changes.retain(|change| ids.contains(&change.id()));
        due.baseline.retain(|tool| ids.contains(&tool.tool.digest()));
        if due.changes.len() + due.baseline.len()
            < ids.iter().collect::<std::collections::BTreeSet<_>>().len()
        {
            return Err(format!(
                "{} has changed again, or this was already decided. Look at it afresh.",
                key.server
            ));
        }
        if verdict != ReviewVerdict::Block {
            let keep_wording = verdict == ReviewVerdict::KeepWording;
            return match due.changes.iter().find(|change| keep_wording && !change.is_prose_only()) {
                Some(change) => Err(more_than_wording(change)),
                None => self.accept(&key, due, keep_wording).map(drop),
            };
        }
        let tools: Vec<ToolName> =
            due.changes.iter().filter(|change| change.tool().is_some()).map(Change::name).collect();
        tools
            .iter()
            .for_each(|tool| self.journal(&key, Some(tool), "block", "blocked", "a review"));
        self.narrow(&key, |record| {
            record.blocked.extend(tools);
            record.offered_launch.take_if(|launch| ids.contains(&launch.digest));
        })
    }

    fn accept(
        &self,
        key: &Key,
        Due { baseline, changes }: Due,
        keep_wording: bool,
    ) -> Result<Vec<ToolName>, String> {
        let baseline: Vec<_> = baseline.into_iter().map(|tool| tool.tool).collect();
        self.update(key, |record| {
            if !baseline.is_empty() {
                record.acknowledge(&baseline, &[], timestamp());
            }
            record.accept(&changes, keep_wording, timestamp());
        })?;
        let mut names: Vec<ToolName> = baseline
            .iter()
            .map(|tool| tool.name().clone())
            .chain(changes.iter().map(Change::name))
            .collect();
        names.sort();
        names.dedup();
        self.journal_acknowledged(key, names.clone(), "a review");
        Ok(names)
    }

    pub(super) fn journal_acknowledged(&self, key: &Key, tools: Vec<ToolName>, how: &str) {
        if !tools.is_empty() {
            let names = text::names(tools.iter().map(ToolName::as_str), 200);
            let only = tools.first().filter(|_| tools.len() == 1);
            self.journal(key, only, "acknowledgement", "acknowledged", &format!("{how}: {names}"));
        }
    }
}

fn more_than_wording(change: &Change) -> String {
    format!(
        "More than the wording of {} has changed, so it cannot be kept.",
        text::line(change.name().as_str(), 64)
    )
}
