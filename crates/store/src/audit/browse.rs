//! Reads the log a page at a time, newest first, and counts its calls over time. Each answer
//! costs about the same however long the log is.

use std::collections::BTreeMap;

use askfirst_api::AuditSearch;
pub use askfirst_api::{AuditPage as Page, CallCount as Count};
use rusqlite::{Connection, OptionalExtension, params_from_iter};

use super::query::{Filter, Row, milliseconds, number, read, text};

const PAGE: usize = 50;
/// How many rows one page looks through. A search goes on in the next page.
const STRIDE: i64 = 100_000;
/// Nearly every call's outcome is within this many rows of it.
const NEAR: i64 = 500;
/// Every time zone's hours start on a quarter.
const QUARTER_MS: u64 = 900_000;

#[derive(Debug, Clone, Default)]
pub struct Search {
    pub wanted: AuditSearch,
    /// Only rows with a lower number.
    pub before: Option<u64>,
    /// Only rows with a higher number.
    pub after: u64,
}

pub(super) fn page(db: &Connection, search: &Search) -> rusqlite::Result<Page> {
    let _snapshot = db.unchecked_transaction()?;
    let (first, newest) = span(db)?;
    let lowest = first.max(search.after.cast_signed().saturating_add(1));
    let top = search.before.map_or(newest, |before| newest.min(before.cast_signed() - 1));
    let bottom = lowest.max(top - STRIDE + 1);
    let filter =
        Filter { after: (bottom - 1).max(0).unsigned_abs(), ..search.wanted.clone().into() };
    let (condition, values) = filter.condition(db)?;
    let mut select = db.prepare(&format!(
        "SELECT * FROM audit WHERE id <= {top} AND {condition} ORDER BY id DESC LIMIT {PAGE}"
    ))?;
    let rows = select.query_map(params_from_iter(values), |row| Ok(read(row)))?;
    let mut rows = rows.collect::<Result<Vec<_>, _>>()?;
    join_outcomes(db, &mut rows)?;
    let reached = rows.get(PAGE - 1).map_or(bottom, |last| last.row.cast_signed());
    let older = (reached > lowest).then_some(reached.unsigned_abs());
    Ok(Page { rows, older, newest: newest.unsigned_abs() })
}

/// The numbers of the first row and of the newest.
pub(super) fn span(db: &Connection) -> rusqlite::Result<(i64, i64)> {
    let ends = "SELECT (SELECT min(id) FROM audit), (SELECT max(id) FROM audit)";
    db.query_row(ends, [], |row| Ok((row.get(0).unwrap_or(1), row.get(1).unwrap_or(0))))
}

/// Only a call that ran for very long, or never ended, makes this read on to the log's end.
fn join_outcomes(db: &Connection, rows: &mut [Row]) -> rusqlite::Result<()> {
    let mut near = db.prepare(&format!(
        "SELECT outcome, duration_us FROM audit WHERE id > ?1 AND id <= ?1 + {NEAR} AND call = ?1"
    ))?;
    let mut open = BTreeMap::new();
    for row in rows.iter_mut().filter(|row| row.outcome.is_none() && row.kind == "call") {
        let ending =
            near.query_row([row.row.cast_signed()], |e| Ok((text(e, 0), milliseconds(e, 1))));
        match ending.optional()? {
            Some(ending) => (row.outcome, row.duration_ms) = ending,
            None => drop(open.insert(row.row, row)),
        }
    }
    let (Some(first), Some(last)) = (open.keys().next(), open.keys().next_back()) else {
        return Ok(());
    };
    let mut far = db.prepare(
        "SELECT call, outcome, duration_us FROM audit WHERE id > ?1 AND call BETWEEN ?1 AND ?2",
    )?;
    let mut endings = far.query([first.cast_signed(), last.cast_signed()])?;
    while let Some(ending) = endings.next()? {
        if let Some(row) = number(ending, 0).and_then(|call| open.remove(&call)) {
            (row.outcome, row.duration_ms) = (text(ending, 1), milliseconds(ending, 2));
        }
        if open.is_empty() {
            break;
        }
    }
    Ok(())
}

/// The calls of each quarter of an hour. Rows never change, so each is read only once.
#[derive(Default)]
pub(super) struct Tally {
    read_up_to: i64,
    quarters: BTreeMap<u64, Count>,
}

impl Tally {
    pub(super) fn catch_up(&mut self, db: &Connection) -> rusqlite::Result<()> {
        let _snapshot = db.unchecked_transaction()?;
        let (_, newest) = span(db)?;
        if newest < self.read_up_to {
            *self = Self::default();
        }
        let mut select = db.prepare(
            "SELECT id, time, decision = 'allowed' FROM audit WHERE id > ? AND kind = 'call'",
        )?;
        let mut rows = select.query([self.read_up_to])?;
        while let Some(row) = rows.next()? {
            let quarter = number(row, 1).unwrap_or_default() / QUARTER_MS * QUARTER_MS;
            let count = self.quarters.entry(quarter).or_default();
            *if number(row, 2) == Some(1) { &mut count.ran } else { &mut count.refused } += 1;
            self.read_up_to = row.get(0)?;
        }
        self.read_up_to = newest;
        Ok(())
    }

    /// One count for each pair of neighbouring times.
    pub(super) fn between(&self, edges: &[u64]) -> Vec<Count> {
        let add = |sum: Count, (_, count): (&u64, &Count)| Count {
            ran: sum.ran + count.ran,
            refused: sum.refused + count.refused,
        };
        let sum = |pair: &[u64]| {
            self.quarters.range(pair[0]..pair[1].max(pair[0])).fold(Count::default(), add)
        };
        edges.windows(2).map(sum).collect()
    }
}

#[cfg(test)]
mod tests {
    use askfirst_api::Only;

    use super::*;
    use crate::{Audit, Entry, Vault};

    fn log() -> (tempfile::TempDir, Audit) {
        let (dir, home) = crate::temporary_home();
        (dir, Audit::new(&home, Vault::preferring_file(&home).unwrap()))
    }

    fn call(audit: &Audit, tool: &str, decision: &'static str, time: u64) -> u64 {
        let tool = Some(tool.into());
        audit.append(Entry { time, kind: "call", tool, decision, ..Entry::default() }).unwrap()
    }

    #[test]
    fn pages_hold_every_row_once_with_its_outcome_however_late() {
        let (_dir, audit) = log();
        let mut calls: Vec<u64> = (0..NEAR + 20).map(|_| call(&audit, "a", "allowed", 1)).collect();
        calls.reverse();
        calls.iter().for_each(|row| audit.finish(*row, "ok", *row * 1000, 2));
        audit.flush().unwrap();
        let (mut search, mut seen) = (Search::default(), Vec::new());
        loop {
            let page = audit.page(&search).unwrap();
            seen.extend(page.rows.iter().map(|row| (row.row, row.duration_ms)));
            search.before = page.older;
            if page.older.is_none() {
                break;
            }
        }
        assert_eq!(seen, calls.iter().map(|row| (*row, Some(*row as f64))).collect::<Vec<_>>());
    }

    #[test]
    fn a_search_takes_its_text_literally() {
        let (_dir, audit) = log();
        call(&audit, "get_mail", "allowed", 1);
        call(&audit, "getXmail", "denied", 1);
        let rows = |text: &str, refused| {
            let only = if refused { Only::Refused } else { Only::All };
            let wanted = AuditSearch { text: text.into(), only, ..AuditSearch::default() };
            let page = audit.page(&Search { wanted, ..Search::default() });
            page.unwrap().rows.iter().map(|row| row.row).collect::<Vec<_>>()
        };
        assert_eq!(rows("GET_m", false), [1]);
        assert_eq!(rows("mail", true), [2]);
        assert!(rows("%", false).is_empty() && rows("' OR 1 --", false).is_empty());
    }

    #[test]
    fn a_call_is_counted_once_in_its_own_hour() {
        let (_dir, audit) = log();
        let hours = [0, 3_600_000, 7_200_000];
        call(&audit, "a", "allowed", 3_599_999);
        audit.counts(&hours).unwrap();
        call(&audit, "a", "denied", 3_600_000);
        let expected = [Count { ran: 1, refused: 0 }, Count { ran: 0, refused: 1 }];
        assert_eq!(audit.counts(&hours).unwrap(), expected);
    }
}
