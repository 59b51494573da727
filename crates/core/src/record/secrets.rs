//! Takes secrets out of a record that came by them before they were known as such.

use std::sync::Arc;

use askfirst_inspect::relay::masked_instructions;
use askfirst_inspect::secrets::{Mask, Secret};

use super::Record;
use crate::launch::Launch;

impl Record {
    /// The secrets that its launch lines spell out. Its definitions may quote them too.
    pub fn spelt_secrets(&self) -> Vec<Secret> {
        self.launches.iter().chain(&self.offered_launch).flat_map(Launch::secrets).collect()
    }

    /// Returns whether anything was masked. What was acknowledged or granted still is.
    pub fn conceal(&mut self, mask: &Mask, key_formats: bool) -> bool {
        let mut changed = self.grants.conceal(mask);
        for launch in self.launches.iter_mut().chain(&mut self.offered_launch) {
            let before = launch.shown.clone();
            launch.conceal(mask);
            changed |= launch.shown != before;
        }
        let accepted = self.tools.values_mut().flatten().map(|version| &mut version.content);
        for tool in accepted.chain(self.latest.iter_mut().map(|seen| &mut seen.content)) {
            if let Some(masked) = tool.concealed(mask, key_formats) {
                (*tool, changed) = (Arc::new(masked), true);
            }
        }
        let accepted = self.instructions.iter_mut().map(|version| &mut version.content);
        let offered = self.offered_instructions.iter_mut().map(|seen| &mut seen.content);
        for text in accepted.chain(offered).chain(self.evidence.texts()) {
            let masked = masked_instructions(text, mask, key_formats);
            changed |= std::mem::replace(text, masked) != *text;
        }
        changed
    }
}
