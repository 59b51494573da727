//! What a call's row keeps of what it does, to whom, and under which approvals.

use askfirst_core::bounds::Bound;
use askfirst_core::effects::{Effect, Effects};

use super::query::{number, text};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reach {
    pub effects: Effects,
    /// Already masked and capped.
    pub targets: Vec<Bound>,
    /// How many the cap left out.
    pub more_targets: u32,
    /// The ids of the grants, the rule or the mode that let it run.
    pub approvals: Vec<String>,
}

/// What is empty is null.
#[derive(Default)]
pub(super) struct StoredReach {
    pub effects: Option<String>,
    pub targets: Option<String>,
    pub more_targets: Option<u64>,
    pub approvals: Option<String>,
}

impl Reach {
    pub(super) fn stored(&self) -> StoredReach {
        let Self { effects, targets, more_targets, approvals } = self;
        StoredReach {
            effects: (!effects.is_empty()).then(|| effects.to_string()),
            targets: (!targets.is_empty()).then(|| serde_json::to_string(targets).ok()).flatten(),
            more_targets: (*more_targets > 0).then_some(u64::from(*more_targets)),
            approvals: (!approvals.is_empty()).then(|| approvals.join(" ")),
        }
    }

    /// From the four columns that start at `first`. What is absent or cannot be read is empty.
    pub(super) fn read(row: &rusqlite::Row<'_>, first: usize) -> Self {
        let [effects, targets, approvals] =
            [0, 1, 3].map(|after| text(row, first + after).unwrap_or_default());
        Self {
            effects: effects.split(", ").filter_map(Effect::named).collect(),
            targets: serde_json::from_str(&targets).unwrap_or_default(),
            more_targets: number(row, first + 2).unwrap_or_default() as u32,
            approvals: approvals.split_whitespace().map(str::to_owned).collect(),
        }
    }
}
