//! Takes the person's decision on a server's first listing and its changes.

use std::collections::BTreeSet;

use askfirst_api::ReviewVerdict;
use askfirst_core::changes::Change;
use askfirst_core::consent::Standing;
use askfirst_core::digest::Digest;
use askfirst_core::names::ToolName;
use askfirst_core::terms::Assessment;

use crate::clock::timestamp;
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::key::Key;
use crate::servers;
use crate::stores::Stores;

/// What waits to be acknowledged.
pub struct Due {
    pub baseline: Vec<Assessment>,
    pub changes: Vec<Change>,
}

/// For the named tools, or with none named for all.
pub fn due(gate: &Gate, stores: &Stores, key: &Key, named: &[ToolName]) -> Result<Due> {
    servers::find(gate, stores, Some(&key.profile), Some(&key.server))?;
    let (terms, listings) = (gate.terms.of(key)?, gate.terms.listings(key));
    let mut changes = terms.changes(listings.iter().map(|listing| &**listing));
    let versions = terms.record.tools.values().flatten();
    let mut baseline: Vec<Assessment> = versions
        .map(|version| terms.assess(&version.content))
        .filter(|tool| tool.standing == Standing::Baseline)
        .collect();
    let is_known = |tool: &&ToolName| {
        terms.record.tools.contains_key(*tool)
            || terms.record.latest(tool).is_some()
            || changes.iter().any(|change| change.name() == **tool)
    };
    if let Some(unknown) = named.iter().find(|tool| !is_known(tool)) {
        return Err(Error::no_tool(&key.server, unknown));
    }
    if !named.is_empty() {
        changes.retain(|change| named.contains(&change.name()));
        baseline.retain(|tool| named.contains(tool.tool.name()));
    }
    Ok(Due { baseline, changes })
}

/// Acknowledges the named tools, or with none named all. Returns those that were due.
pub fn by_name(
    gate: &Gate,
    stores: &Stores,
    key: &Key,
    tools: &[ToolName],
    keep_wording: bool,
) -> Result<Vec<ToolName>> {
    let due = due(gate, stores, key, tools)?;
    if keep_wording {
        check_only_wording(due.changes.iter().filter(|change| tools.contains(&change.name())))?;
    }
    accept(gate, stores, key, due, keep_wording)
}

/// Decides exactly these definitions and changes, and fails if one is no longer due.
pub fn by_id(
    gate: &Gate,
    stores: &Stores,
    key: &Key,
    ids: &[Digest],
    verdict: ReviewVerdict,
) -> Result<()> {
    let mut due = due(gate, stores, key, &[])?;
    due.changes.retain(|change| ids.contains(&change.id()));
    due.baseline.retain(|tool| ids.contains(&tool.tool.digest()));
    if due.changes.len() + due.baseline.len() < BTreeSet::from_iter(ids).len() {
        return Err(Error::ChangedAgain(key.server.clone()));
    }
    match verdict {
        ReviewVerdict::Accept => accept(gate, stores, key, due, false).map(drop),
        ReviewVerdict::KeepWording => {
            check_only_wording(due.changes.iter())?;
            accept(gate, stores, key, due, true).map(drop)
        }
        ReviewVerdict::Block => {
            let of_tools = due.changes.iter().filter(|change| change.tool().is_some());
            let tools: Vec<ToolName> = of_tools.map(Change::name).collect();
            for tool in &tools {
                gate.audit.note(key, Some(tool), "block", "blocked", "a review");
            }
            gate.records.narrow(stores, key, |record| {
                record.blocked.extend(tools);
                record.offered_launch.take_if(|launch| ids.contains(&launch.digest));
            })
        }
    }
}

fn accept(
    gate: &Gate,
    stores: &Stores,
    key: &Key,
    Due { baseline, changes }: Due,
    keep_wording: bool,
) -> Result<Vec<ToolName>> {
    let baseline: Vec<_> = baseline.into_iter().map(|tool| tool.tool).collect();
    gate.records.update(stores, key, |record| {
        if !baseline.is_empty() {
            record.acknowledge(&baseline, &[], timestamp());
        }
        record.accept(&changes, keep_wording, timestamp());
    })?;
    let names = baseline.iter().map(|tool| tool.name().clone());
    let names: BTreeSet<ToolName> = names.chain(changes.iter().map(Change::name)).collect();
    let names = Vec::from_iter(names);
    gate.audit.note_acknowledged(key, &names, "a review");
    Ok(names)
}

fn check_only_wording<'a>(mut changes: impl Iterator<Item = &'a Change>) -> Result<()> {
    match changes.find(|change| !change.is_prose_only()) {
        Some(change) => Err(Error::MoreThanWording(change.name())),
        None => Ok(()),
    }
}
