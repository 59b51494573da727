//! Drops the oldest rows by age and size. The anchor keeps the last one's hash, from which the
//! rest still verify.

pub use askfirst_api::Retention;
use rusqlite::Connection;

use super::anchor::Anchor;
use super::chain::Link;
use super::seals::Seals;
use super::size::{BYTES, Size};
use crate::database::upkeep::erasing;
use crate::{Result, Vault, files};

const KEY: &str = "audit/retention";
const DAY_MS: i64 = 86_400_000;

impl Vault {
    pub fn retention(&self) -> Result<Retention> {
        self.document(KEY)
    }

    pub fn set_retention(&self, retention: Retention) -> Result<()> {
        self.set(KEY, &files::to_versioned(&retention))
    }
}

pub(super) fn milliseconds(retention: Retention) -> i64 {
    i64::from(retention.days) * DAY_MS
}

/// Moves the anchor's floor past what has expired. The head always stays. `swept` is the row
/// up to which the minor ones have been dropped.
pub(super) fn raise_floor(
    retention: Retention,
    db: &Connection,
    (anchor, seals): (&mut Anchor, &Seals),
    swept: i64,
    now: u64,
) -> rusqlite::Result<()> {
    let _snapshot = db.unchecked_transaction()?;
    let oldest = now.cast_signed() - milliseconds(retention);
    anchor.broken.take_if(|broken| broken.time.cast_signed() < oldest);
    let size = Size::if_full(db, retention.megabytes)?;
    let mut excess = size.map_or(Ok(0), |size| size.excess_of_others(db, swept))?;

    let select = format!("SELECT *, {BYTES} FROM audit WHERE id > ? AND id < ? ORDER BY id");
    let mut select = db.prepare(&select)?;
    let mut rows = select.query([anchor.floor.row, anchor.head.row])?;
    while let Some(row) = rows.next()? {
        if excess <= 0 && row.get_ref(1)?.as_i64().unwrap_or_default() >= oldest {
            break;
        }
        // Otherwise backdating a row would be a way to have it removed without a trace.
        if let Some(fault) = seals.check(db, anchor.floor, row)? {
            anchor.note(fault, now);
        }
        anchor.floor = Link::stored(row)?;
        excess -= row.get::<_, i64>(row.as_ref().column_count() - 1)?;
    }
    Ok(())
}

/// The times of the first row and of the last.
pub(super) fn span(db: &Connection) -> rusqlite::Result<(Option<i64>, Option<i64>)> {
    let select = "SELECT (SELECT CAST(time AS INTEGER) FROM audit ORDER BY id LIMIT 1),
        (SELECT CAST(time AS INTEGER) FROM audit ORDER BY id DESC LIMIT 1)";
    db.query_row(select, [], |row| Ok((row.get(0)?, row.get(1)?)))
}

/// Deletes a few rows at or below the floor, and says whether there were any.
pub(super) fn drop_some(db: &Connection, floor: i64) -> rusqlite::Result<bool> {
    let first: Option<i64> = db.query_row("SELECT min(id) FROM audit", [], |row| row.get(0))?;
    let Some(first) = first.filter(|first| (1..=floor).contains(first)) else { return Ok(false) };
    let last = [floor.min(first + 255)];
    erasing(db, || {
        db.execute("DELETE FROM audit WHERE id <= ?", last)?;
        db.execute("DELETE FROM seals WHERE after < ?1 AND row <= ?1", last).map(|_| true)
    })
}
