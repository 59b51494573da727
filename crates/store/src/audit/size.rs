//! Keeps the log within its size. A model or a server can cause *minor* rows without end, so they
//! go first, and never take room from the others.

use rusqlite::{Connection, OptionalExtension};

use super::anchor::Anchor;
use super::chain::{self, Link};
use super::seals::Seals;
use crate::database::upkeep::erasing;

/// Calls that did not run, requests for the host's model, flagged results, failed sign-ins, checks
/// and pauses. A call that ran has no outcome in its own row.
const MINOR: &str = "(kind = 'call' AND (decision IS NOT 'allowed' OR outcome IS 'done')
    OR kind IN ('guard', 'check', 'pause') OR kind = 'sign_in' AND decision IS 'failed')";
/// With the hash, the numbers and SQLite's own header.
pub(super) const BYTES: &str = "(100 + ifnull(octet_length(arguments), 0)
    + ifnull(octet_length(reason), 0) + ifnull(octet_length(tool), 0)
    + ifnull(octet_length(host), 0) + ifnull(octet_length(targets), 0)
    + ifnull(octet_length(approvals), 0))";
const MOST_RESERVE: i64 = 4_000_000;
const ROWS_A_STEP: usize = 256;

/// The log against its limit. A tenth of that is reserved for the newest minor rows, so that even
/// a full log shows what was refused lately.
pub(super) struct Size {
    /// What the other rows may take.
    room: i64,
    /// Minor rows from this one on are in the reserve.
    newest_from: i64,
    newest_bytes: i64,
}

/// Records share the file, but a server that lists a great deal must not cost the log its rows.
fn used(db: &Connection) -> rusqlite::Result<i64> {
    let select = "SELECT (page_count - freelist_count) * page_size
        - (SELECT ifnull(sum(octet_length(body)), 0) FROM records)
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    db.prepare_cached(select)?.query_row([], |row| row.get(0))
}

impl Size {
    /// `None` while everything fits.
    pub(super) fn if_full(db: &Connection, megabytes: u32) -> rusqlite::Result<Option<Self>> {
        let limit = i64::from(megabytes) * 1_000_000;
        let reserve = MOST_RESERVE.min(limit / 10);
        let mut size = Self { room: limit - reserve, newest_from: i64::MAX, newest_bytes: 0 };
        if used(db)? <= size.room {
            return Ok(None);
        }
        let mut select =
            db.prepare(&format!("SELECT id, {BYTES}, {MINOR} FROM audit ORDER BY id DESC"))?;
        let (mut rows, mut left) = (select.query([])?, reserve);
        while let Some(row) = rows.next()? {
            let bytes: i64 = row.get(1)?;
            left -= bytes;
            if left < 0 {
                break;
            }
            size.newest_from = row.get(0)?;
            size.newest_bytes += if row.get(2)? { bytes } else { 0 };
        }
        Ok(Some(size))
    }

    fn excess(&self, db: &Connection) -> rusqlite::Result<i64> {
        Ok(used(db)? - self.newest_bytes - self.room)
    }

    /// How much too much the other rows take, given that no minor row up to `swept` is left.
    pub(super) fn excess_of_others(&self, db: &Connection, swept: i64) -> rusqlite::Result<i64> {
        let select = format!(
            "SELECT ifnull(sum({BYTES}), 0) FROM audit WHERE id > ? AND id < ? AND {MINOR}"
        );
        let minor: i64 = db.query_row(&select, [swept, self.newest_from], |row| row.get(0))?;
        // A row of just over half a page takes a whole one.
        Ok(self.excess(db)? - 2 * minor)
    }

    /// Moves `swept` up to the next minor row, and returns whether that should be dropped.
    pub(super) fn find_minor(
        &self,
        db: &Connection,
        anchor: &Anchor,
        swept: &mut i64,
    ) -> rusqlite::Result<bool> {
        if self.excess(db)? <= 0 {
            return Ok(false);
        }
        let end = self.newest_from.min(anchor.head.row);
        let select =
            format!("SELECT id FROM audit WHERE id > ? AND id < ? AND {MINOR} ORDER BY id LIMIT 1");
        let mut select = db.prepare_cached(&select)?;
        let first = select.query_row([anchor.floor.row.max(*swept), end], |row| row.get(0));
        let first: Option<i64> = first.optional()?;
        *swept = first.unwrap_or(end).saturating_sub(1).max(*swept);
        Ok(first.is_some())
    }

    /// Drops a few minor rows in a row from after `swept`, seals the gap, and moves `swept` on.
    pub(super) fn drop_minor(
        &self,
        db: &Connection,
        (anchor, seals): (&Anchor, &Seals),
        swept: &mut i64,
    ) -> rusqlite::Result<()> {
        let (mut excess, end) = (self.excess(db)?, self.newest_from.min(anchor.head.row));
        *swept = erasing(db, || {
            let before = Link::before(db, *swept + 1, anchor.floor)?;
            let select = format!("SELECT *, {MINOR}, {BYTES} FROM audit WHERE id > ? ORDER BY id");
            let mut select = db.prepare_cached(&select)?;
            let (is_minor, bytes) = (select.column_count() - 2, select.column_count() - 1);
            let (mut rows, mut at) = (select.query([before.row])?, before);
            for count in 0.. {
                let Some(row) = rows.next()? else { break };
                let stored = Link::stored(row)?;
                // Otherwise making a row look minor would have it removed without a trace.
                if seals.check(db, at, row)?.is_some() {
                    return Ok(stored.row.max(*swept + 1));
                }
                if row.get(is_minor)? && stored.row < end && excess > 0 && count < ROWS_A_STEP {
                    (at, excess) = (stored, excess - row.get::<_, i64>(bytes)?);
                    continue;
                }
                seals.seal(db, before, stored, &chain::columns(row)?)?;
                drop(rows);
                let gap = [before.row, stored.row];
                db.execute("DELETE FROM audit WHERE id > ? AND id < ?", gap)?;
                db.execute("DELETE FROM seals WHERE after > ? AND after < ?", gap)?;
                return Ok(at.row.max(*swept + 1));
            }
            Ok(end)
        })?;
        Ok(())
    }
}
