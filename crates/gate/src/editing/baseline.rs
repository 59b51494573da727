//! Plans which of a server's tools will count as reviewed.

use askfirst_core::consent::Standing;
use askfirst_core::names::{ServerName, ToolName};
use askfirst_core::terms::Assessment;
use askfirst_core::text;

use super::Plan;
use crate::gate::Gate;
use crate::state::Key;

impl Plan {
    /// Takes only tools of the first listing: a later definition has its own review, with a diff.
    pub(super) fn acknowledge(&mut self, key: Key, tools: impl IntoIterator<Item = Assessment>) {
        let mut digests = Vec::new();
        for Assessment { tool, effects, standing, .. } in tools {
            let name = text::line(tool.name().as_str(), 64);
            self.notes.push(format!("{name} can {}.", effects.abilities()));
            digests.extend((standing == Standing::Baseline).then(|| tool.digest()));
        }
        if !digests.is_empty() {
            let tools = text::count(digests.len(), "tool");
            self.widens.push(format!("{}: {tools} will count as reviewed by you.", key.server));
            self.acknowledged = Some((key, digests));
        }
    }
}

impl Gate {
    pub(super) fn acknowledge_visible(
        &self,
        plan: &mut Plan,
        server: &ServerName,
        only: Option<&ToolName>,
    ) -> Result<(), String> {
        let (key, terms) = self.terms_in(plan, server)?;
        let listing = terms.record.latest_listing();
        let tools = terms.visible(&listing).filter(|it| it.standing == Standing::Baseline);
        plan.acknowledge(key, tools.filter(|it| only.is_none_or(|name| it.tool.name() == name)));
        Ok(())
    }
}
