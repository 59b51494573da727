//! Drops the oldest rows by age and size. The anchor keeps the last one's hash, from which the
//! rest still verify.

use std::fmt;

use askfirst_core::text;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::anchor::Anchor;
use super::chain::{self, Link};
use crate::{Result, Vault, files};

const KEY: &str = "audit/retention";
const DAY_MS: u64 = 86_400_000;

/// How long the log keeps its rows. It is in the vault, so that no edit of a file can shorten it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Retention {
    pub days: u32,
    pub megabytes: u32,
}

impl Default for Retention {
    fn default() -> Self {
        Self { days: 90, megabytes: 512 }
    }
}

impl fmt::Display for Retention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let days = text::count(self.days as usize, "day");
        write!(f, "Rows are kept for {days}, up to {} MB.", self.megabytes)
    }
}

impl Retention {
    pub fn load(vault: &Vault) -> Result<Self> {
        vault.document(KEY)
    }

    pub fn save(&self, vault: &Vault) -> Result<()> {
        vault.set(KEY, &files::to_versioned(self))
    }

    /// Moves the anchor's floor past what has expired. The head always stays.
    pub(super) fn raise_floor(
        self,
        db: &Connection,
        anchor: &mut Anchor,
        now: u64,
    ) -> rusqlite::Result<()> {
        let oldest = now.saturating_sub(u64::from(self.days) * DAY_MS);
        anchor.broken.take_if(|broken| broken.time < oldest);
        let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
        let used = (pragma("page_count")? - pragma("freelist_count")?) * pragma("page_size")?;
        let mut excess = used - i64::from(self.megabytes) * 1_000_000;

        let mut select = db.prepare("SELECT * FROM audit WHERE id > ? AND id < ? ORDER BY id")?;
        let mut rows = select.query([anchor.floor.row, anchor.head.row])?;
        while let Some(row) = rows.next()? {
            let columns = chain::columns(row)?;
            let time = columns[0].as_i64().unwrap_or_default();
            if excess <= 0 && time >= oldest.cast_signed() {
                break;
            }
            // Otherwise backdating a row would be a way to have it removed without a trace.
            if let Some(fault) = anchor.floor.check_next(row)? {
                anchor.note(fault, now);
            }
            anchor.floor = Link::stored(row)?;
            let text: usize =
                columns.iter().filter_map(|c| c.as_bytes().ok()).map(<[u8]>::len).sum();
            excess -= text as i64 + ROW_OVERHEAD;
        }
        Ok(())
    }
}

/// The hash, the numbers and SQLite's own header.
const ROW_OVERHEAD: i64 = 60;

/// Deletes a few rows at or below the floor, and says whether there were any.
pub(super) fn drop_some(db: &Connection, floor: i64) -> rusqlite::Result<bool> {
    let first: Option<i64> = db.query_row("SELECT min(id) FROM audit", [], |row| row.get(0))?;
    match first {
        Some(first) if (1..=floor).contains(&first) => {
            db.execute("DELETE FROM audit WHERE id <= ?", [floor.min(first + 255)]).map(|_| true)
        }
        _ => Ok(false),
    }
}
