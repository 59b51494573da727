//! How often and when each approval was last used. The rows say so, and the table `uses` keeps their
//! sums, which are quick to read and outlive them. No decision rests on it.

use std::collections::{BTreeMap, BTreeSet};

use askfirst_core::bounds::Bound;
use rusqlite::Connection;

use super::browse::span;
use super::query::{number, text};
use crate::database::upkeep::Upkeep;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Use {
    pub calls: u64,
    /// Those of the calls that had a target.
    pub with_targets: u64,
    /// Milliseconds since 1970.
    pub last: u64,
}

/// By the approval's id.
pub type Uses = BTreeMap<String, Use>;

impl Use {
    pub fn add(&mut self, more: Self) {
        self.calls = self.calls.saturating_add(more.calls);
        self.with_targets = self.with_targets.saturating_add(more.with_targets);
        self.last = self.last.max(more.last);
    }
}

/// The uses in the rows that the table does not count yet.
pub(super) struct Uncounted {
    uses: Uses,
    up_to: i64,
}

impl Uncounted {
    /// `None` if there are no such rows.
    pub(super) fn read(db: &Connection) -> rusqlite::Result<Option<Self>> {
        let (counted, (_, up_to)) = (Upkeep::Counted.get(db)?.unwrap_or(0), span(db)?);
        let mut select = db.prepare_cached(
            "SELECT approvals, targets IS NOT NULL, time FROM audit
             WHERE id > ? AND id <= ? AND approvals IS NOT NULL",
        )?;
        let (mut rows, mut uses) = (select.query([counted, up_to])?, Uses::new());
        while let Some(row) = rows.next()? {
            let [with_targets, last] = [1, 2].map(|at| number(row, at).unwrap_or_default());
            for id in text(row, 0).unwrap_or_default().split_whitespace() {
                uses.entry(id.to_owned()).or_default().add(Use { calls: 1, with_targets, last });
            }
        }
        Ok((up_to != counted).then_some(Self { uses, up_to }))
    }

    pub(super) fn store(&self, db: &Connection) -> rusqlite::Result<()> {
        db.execute_batch("BEGIN IMMEDIATE")?;
        let mut add = db.prepare_cached(
            "INSERT INTO uses VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE
             SET calls = calls + ?2, with_targets = with_targets + ?3, last = max(last, ?4)",
        )?;
        for (id, used) in &self.uses {
            let [calls, with_targets, last] =
                [used.calls, used.with_targets, used.last].map(u64::cast_signed);
            add.execute((id, calls, with_targets, last))?;
        }
        Upkeep::Counted.set(db, self.up_to)?;
        db.execute_batch("COMMIT")
    }
}

/// Up to the newest row.
pub(super) fn all(db: &Connection) -> rusqlite::Result<Uses> {
    let _snapshot = db.unchecked_transaction()?;
    let mut uses = Uncounted::read(db)?.map(|new| new.uses).unwrap_or_default();
    let mut select = db.prepare("SELECT approval, calls, with_targets, last FROM uses")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let [calls, with_targets, last] = [1, 2, 3].map(|at| number(row, at).unwrap_or_default());
        let id = text(row, 0).unwrap_or_default();
        uses.entry(id).or_default().add(Use { calls, with_targets, last });
    }
    Ok(uses)
}

/// Those of the calls that an approval let run, as far as their rows are left. It reads the whole log.
pub(super) fn targets(db: &Connection, approval: &str) -> rusqlite::Result<BTreeSet<Bound>> {
    let mut select = db.prepare(
        "SELECT DISTINCT targets FROM audit
         WHERE targets IS NOT NULL AND instr(' ' || approvals || ' ', ' ' || ? || ' ')",
    )?;
    let (mut rows, mut targets) = (select.query([approval])?, BTreeSet::new());
    while let Some(row) = rows.next()? {
        let stored = text(row, 0).unwrap_or_default();
        targets.extend(serde_json::from_str::<Vec<Bound>>(&stored).unwrap_or_default());
    }
    Ok(targets)
}
