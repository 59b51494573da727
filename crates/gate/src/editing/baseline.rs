//! Plans which of a server's tools will count as reviewed.

use askfirst_core::consent::Standing;
use askfirst_core::names::ToolName;
use askfirst_core::terms::{Assessment, Terms};
use askfirst_core::text;

use super::plan::Plan;
use crate::key::Key;

/// Takes only tools of the first listing: a later definition has its own review, with a diff.
pub(super) fn acknowledge(plan: &mut Plan, key: Key, tools: impl IntoIterator<Item = Assessment>) {
    let mut digests = Vec::new();
    for Assessment { tool, effects, standing, .. } in tools {
        let name = text::line(tool.name().as_str(), 64);
        plan.notes.push(format!("{name} can {}.", effects.abilities()));
        digests.extend((standing == Standing::Baseline).then(|| tool.digest()));
    }
    if !digests.is_empty() {
        let tools = text::count(digests.len(), "tool");
        plan.widens.push(format!("{}: {tools} will count as accepted by you.", key.server));
        plan.acknowledged = Some((key, digests));
    }
}

pub(super) fn acknowledge_visible(
    plan: &mut Plan,
    key: Key,
    terms: &Terms,
    only: Option<&ToolName>,
) {
    let listing = terms.record.latest_listing();
    let tools = terms.visible(&listing).filter(|it| it.standing == Standing::Baseline);
    acknowledge(plan, key, tools.filter(|it| only.is_none_or(|name| it.tool.name() == name)));
}
