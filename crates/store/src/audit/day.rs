//! Sums up the calls between two times, newest first and a stretch at a time, so that a first answer
//! is quick however long the log is. Rows never change, so each is read only once.

use std::collections::BTreeMap;
use std::time::Instant;

use askfirst_core::bounds::Bound;
use askfirst_core::effects::Effects;
use rusqlite::Connection;

use super::browse::span;
use super::query::{number, text};
use super::reach::Reach;

const STRIDE: i64 = 10_000;
/// Of one tool in one day.
pub const MOST_SUMMED_TARGETS: usize = 10_000;
const MOST_DAYS: usize = 4;
/// Each call once, and once more through its outcome if that says that it did nothing.
const SELECT: &str = "
    SELECT c.profile, c.host, c.server, c.tool, c.decision, c.effects, c.targets, NULL, NULL,
        iif(o.call IS NULL, NULL, o.outcome), count(*)
    FROM audit o CROSS JOIN audit c ON c.id = ifnull(o.call, o.id)
    WHERE o.id > ?1 AND o.id <= ?2 AND o.time >= ?3
        AND iif(o.call IS NULL, o.time < ?4, o.outcome IN ('error', 'not_run', 'input_required'))
        AND c.kind = 'call' AND c.time >= ?3 AND c.time < ?4
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 10";

/// What the calls in one sum have in common.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Alike {
    pub host: String,
    pub profile: String,
    pub server: String,
    pub tool: String,
    pub decision: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sum {
    pub effects: Effects,
    /// Without those that failed, or that the server sent back for more input.
    pub calls: i64,
    pub failed: i64,
    /// With how many of `calls` had each.
    pub targets: BTreeMap<Bound, i64>,
}

#[derive(Debug, Clone, Default)]
pub struct Sums {
    pub by_tool: BTreeMap<Alike, Sum>,
    /// Whether every row has been looked at.
    pub is_whole: bool,
}

struct Day {
    times: [i64; 2],
    /// The log's first row when counting began.
    first: i64,
    /// The rows after the one and up to the other are counted.
    counted: [i64; 2],
    sums: Sums,
}

/// The days that were last asked for.
#[derive(Default)]
pub(super) struct Days(Vec<Day>);

impl Days {
    /// Stops at the first stretch that ends after `deadline`.
    pub(super) fn sum(
        &mut self,
        db: &Connection,
        times: [i64; 2],
        deadline: Option<Instant>,
    ) -> rusqlite::Result<Sums> {
        let _snapshot = db.unchecked_transaction()?;
        let (first, newest) = span(db)?;
        let start = "SELECT ifnull((SELECT CAST(time AS INTEGER) FROM audit WHERE id = ?), 0)";
        let may_be_cut = db.query_row(start, [first], |row| row.get::<_, i64>(0))? >= times[0];
        let known = self.0.extract_if(.., |day| day.times == times).next();
        let holds = |day: &Day| day.counted[1] <= newest && (day.first == first || !may_be_cut);
        let fresh = || Day { times, first, counted: [newest; 2], sums: Sums::default() };
        let mut day = known.filter(holds).unwrap_or_else(fresh);
        loop {
            let [low, high] = day.counted;
            let stretch = if high < newest {
                [high, newest.min(high.saturating_add(STRIDE))]
            } else if low >= first {
                [low.saturating_sub(STRIDE), low]
            } else {
                break;
            };
            day.count(db, stretch)?;
            day.counted = [low.min(stretch[0]), high.max(stretch[1])];
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        day.sums.is_whole = day.counted[0] < first && day.counted[1] == newest;
        let sums = day.sums.clone();
        self.0.insert(0, day);
        self.0.truncate(MOST_DAYS);
        Ok(sums)
    }
}

impl Day {
    fn count(&mut self, db: &Connection, [after, last]: [i64; 2]) -> rusqlite::Result<()> {
        let mut select = db.prepare_cached(SELECT)?;
        let mut rows = select.query([after, last, self.times[0], self.times[1]])?;
        while let Some(row) = rows.next()? {
            let [profile, host, server, tool, decision] =
                [0, 1, 2, 3, 4].map(|column| text(row, column).unwrap_or_default());
            let alike = Alike { host, profile, server, tool, decision };
            let sum = self.sums.by_tool.entry(alike).or_default();
            let (ending, count) = (text(row, 9), number(row, 10).unwrap_or(0).cast_signed());
            let change = if ending.is_some() { -count } else { count };
            sum.calls += change;
            if ending.is_some_and(|ending| ending != "input_required") {
                sum.failed += count;
            }
            let reach = Reach::read(row, 5);
            sum.effects = sum.effects | reach.effects;
            for target in reach.targets {
                if sum.targets.len() < MOST_SUMMED_TARGETS || sum.targets.contains_key(&target) {
                    *sum.targets.entry(target).or_default() += change;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::database::Database;
    use crate::{Audit, Entry, Vault};

    fn call(audit: &Audit, time: u64) -> u64 {
        audit.append(Entry { time, kind: "call", decision: "allowed", ..Entry::default() }).unwrap()
    }

    fn counts(sums: Sums) -> (Vec<(i64, i64)>, bool) {
        (sums.by_tool.values().map(|sum| (sum.calls, sum.failed)).collect(), sums.is_whole)
    }

    #[test]
    fn a_call_counts_on_its_own_day_whenever_it_fails_and_however_the_clock_was_set() {
        let (_dir, home) = crate::temporary_home();
        let audit = Audit::new(&home, Vault::preferring_file(&home).unwrap());
        let rows = [100, 500, 99, 199, 200].map(|time| call(&audit, time));
        assert_eq!(counts(audit.day(100, 200, None).unwrap()), (vec![(2, 0)], true));
        audit.finish(rows[3], "error", 0, 300);
        audit.finish(rows[2], "error", 0, 150);
        call(&audit, 150);
        assert_eq!(counts(audit.day(100, 200, None).unwrap()), (vec![(2, 1)], true));
    }

    #[test]
    fn a_hurried_answer_has_the_newest_rows_and_the_next_goes_on_from_there() {
        let (_dir, home) = crate::temporary_home();
        let audit = Audit::new(&home, Vault::preferring_file(&home).unwrap());
        let fill = "WITH n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < ?)
            INSERT INTO audit (id, time, kind, hash) SELECT id, 1, 'call', '' FROM n";
        Database::new(&home).with(|db| db.execute(fill, [STRIDE + 5])).unwrap();
        let hurried = || counts(audit.day(0, 2, Some(Instant::now())).unwrap());
        assert_eq!(hurried(), (vec![(STRIDE, 0)], false));
        assert_eq!(hurried(), (vec![(STRIDE + 5, 0)], true));
    }
}
