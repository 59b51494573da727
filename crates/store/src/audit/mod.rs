//! The audit log: rows in a hash chain whose head is anchored in the vault.
//!
//! A row is written once. How a call ended is a later row of its own, which a query joins on.

mod anchor;
mod browse;
mod chain;
mod day;
mod keeper;
mod query;
mod reach;
mod retention;
mod seals;
mod size;
#[cfg(test)]
mod tests;
mod upgrade;
mod uses;
mod writer;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use askfirst_core::bounds::Bound;
use askfirst_core::names::{ProfileName, ServerName, SessionId, ToolName};
use parking_lot::Mutex;

use self::anchor::Anchor;
pub use self::anchor::Verified;
use self::browse::Tally;
pub use self::browse::{Count, Page, Search};
pub use self::chain::{Fault, FaultKind};
use self::day::Days;
pub use self::day::{Alike, MOST_SUMMED_TARGETS, Sum, Sums};
use self::keeper::Keeper;
pub use self::query::{Filter, Row};
pub use self::reach::Reach;
pub use self::retention::Retention;
use self::seals::Seals;
pub use self::uses::{Use, Uses};
use self::writer::{Finish, Writer};
use crate::database::Database;
use crate::{Home, Result, Vault, os};

pub struct Audit {
    home: Home,
    vault: Vault,
    writer: Mutex<Writer>,
    keeper: Mutex<Keeper>,
    opened: Opened,
    tally: Mutex<Tally>,
    days: Mutex<Days>,
}

/// One moment, on each clock.
#[derive(Clone, Copy)]
struct Opened {
    instant: Instant,
    uptime: Option<Duration>,
    wall: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Entry {
    /// Milliseconds since 1970.
    pub time: u64,
    /// "call", "acknowledgement", "grant", "revocation", "block", "rules" and the like.
    pub kind: &'static str,
    pub profile: ProfileName,
    pub host: Option<String>,
    pub session: Option<SessionId>,
    pub server: Option<ServerName>,
    pub tool: Option<ToolName>,
    /// JSON text, already masked and capped.
    pub arguments: Option<String>,
    pub decision: &'static str,
    /// The rule or answer that made the decision.
    pub reason: String,
    /// Absent when [`Audit::finish`] follows.
    pub outcome: Option<&'static str>,
    pub reach: Reach,
}

fn wall_clock() -> u64 {
    jiff::Timestamp::now().as_millisecond().unsigned_abs()
}

impl Audit {
    pub fn new(home: &Home, vault: Vault) -> Self {
        Self {
            home: home.clone(),
            keeper: Mutex::new(Keeper::new(home, vault.clone())),
            vault,
            writer: Mutex::new(Writer::new(home)),
            opened: Opened { instant: Instant::now(), uptime: os::uptime(), wall: wall_clock() },
            tally: Mutex::default(),
            days: Mutex::default(),
        }
    }

    /// Commits a row and returns its number. Waits for neither the disk nor the keyring.
    pub fn append(&self, entry: Entry) -> Result<u64> {
        self.writer.lock().write(Some(&entry))
    }

    /// Waits until the rows so far would survive a power cut. Other rows can be added meanwhile.
    pub fn sync(&self) -> Result<()> {
        Database::new(&self.home).sync()
    }

    /// Notes how a call ended. It is written with the next append, flush or settle.
    pub fn finish(&self, row: u64, outcome: &'static str, duration_us: u64, time: u64) {
        self.writer.lock().finishes.push(Finish { row, outcome, duration_us, time });
    }

    pub fn flush(&self) -> Result<()> {
        let mut writer = self.writer.lock();
        if !writer.finishes.is_empty() {
            writer.write(None)?;
        }
        Ok(())
    }

    /// Flushes, anchors the head, applies retention and checkpoints. Call it off the calls' path,
    /// and only in the home's one gate.
    pub fn settle(&self) -> Result<()> {
        self.flush()?;
        self.keeper.lock().settle(&self.writer, self.now())
    }

    /// How long until [`Self::settle`] has something to delete or mask, if no row is added.
    pub fn due_in(&self) -> Result<Duration> {
        let mut database = Database::new(&self.home);
        let due = if database.exists() { database.with(keeper::due)? } else { i64::MAX };
        Ok(Duration::from_millis(due.max(0).unsigned_abs().saturating_sub(self.now())))
    }

    /// A clock that leaps ahead must not make every row look old, but time spent asleep counts.
    fn now(&self) -> u64 {
        let Opened { instant, uptime, wall } = self.opened;
        let with_sleep = os::uptime().zip(uptime).map(|(now, then)| now.saturating_sub(then));
        let passed = instant.elapsed().max(with_sleep.unwrap_or_default());
        wall_clock().min(wall + passed.as_millis() as u64)
    }

    /// Checks every row against the chain and the anchor.
    pub fn verify(&self) -> Result<Result<Verified, Fault>> {
        let vouching = || Ok((Anchor::load(&self.vault)?, Seals::load(&self.vault)?));
        loop {
            let (anchor, seals) = vouching()?;
            let verdict = Database::new(&self.home).with(|db| anchor.verify(db, &seals))?;
            if verdict.is_ok() {
                return Ok(verdict);
            }
            // A running gate may have dropped rows in the meantime.
            let (later, later_seals) = vouching()?;
            if later.floor == anchor.floor && later_seals == seals {
                return Ok(verdict);
            }
        }
    }

    /// Says so if rows are known to be gone or changed, without reading them all.
    pub fn loss(&self) -> Result<Option<String>> {
        let anchor = Anchor::load(&self.vault)?;
        let is_whole = anchor.broken.is_none()
            && (anchor.head.row == 0
                || Database::new(&self.home).with(|db| anchor.head.is_in(db))?
                || Anchor::load(&self.vault)?.head != anchor.head);
        let sentence = "Rows of the audit log are gone: the database was lost, rolled back or \
                        edited. `askfirst audit verify` names the first.";
        Ok((!is_whole).then(|| sentence.to_owned()))
    }

    /// The number of the newest row, from which [`Filter::after`] can follow the log.
    pub fn last_row(&self) -> Result<u64> {
        Ok(Database::new(&self.home).with(chain::Link::last)?.row.unsigned_abs())
    }

    pub fn page(&self, search: &Search) -> Result<Page> {
        Database::new(&self.home).with(|db| browse::page(db, search))
    }

    /// The calls between each two neighbouring times, to the quarter of an hour.
    pub fn counts(&self, edges: &[u64]) -> Result<Vec<Count>> {
        let mut tally = self.tally.lock();
        Database::new(&self.home).with(|db| tally.catch_up(db))?;
        Ok(tally.between(edges))
    }

    /// How each approval has been used. Call it only in the home's one gate.
    pub fn uses(&self) -> Result<Uses> {
        Database::of_gate(&self.home).with(uses::all)
    }

    /// The targets that an approval has been used for. Call it only in the home's one gate.
    pub fn targets_under(&self, approval: &str) -> Result<BTreeSet<Bound>> {
        Database::of_gate(&self.home).with(|db| uses::targets(db, approval))
    }

    /// Sums up the calls from one time until another, or as many as it can by the deadline. Call it
    /// only in the home's one gate.
    pub fn day(&self, since: u64, until: u64, deadline: Option<Instant>) -> Result<Sums> {
        let (mut days, times) = (self.days.lock(), [since, until].map(u64::cast_signed));
        Database::of_gate(&self.home).with(|db| days.sum(db, times, deadline))
    }

    /// Passes each matching row to `each`, oldest first, until that returns false.
    pub fn query(&self, filter: &Filter, each: impl FnMut(Row) -> bool) -> Result<()> {
        Database::new(&self.home).with(|db| query::run(db, filter, each))
    }
}
