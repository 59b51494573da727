//! The audit log: rows in a hash chain whose head is anchored in the vault.
//!
//! Rows are never updated. How a call ended is a later row of its own, which a query joins on.

mod anchor;
mod browse;
mod chain;
mod query;
mod retention;
#[cfg(test)]
mod tests;
mod writer;

use std::time::Instant;

use askfirst_core::names::{ProfileName, ServerName, SessionId, ToolName};
use parking_lot::Mutex;

use self::anchor::Anchor;
pub use self::anchor::Verified;
use self::browse::Tally;
pub use self::browse::{Count, Page, Search};
pub use self::chain::{Fault, FaultKind};
pub use self::query::{Filter, Row};
pub use self::retention::Retention;
use self::writer::{Finish, Writer};
use crate::database::Database;
use crate::{Home, Result, Vault};

/// The length of the write-ahead log, in pages, beyond which appends wait for it to restart.
const LONG_LOG: i64 = 4096;

pub struct Audit {
    home: Home,
    vault: Vault,
    writer: Mutex<Writer>,
    /// A second connection, so that settling does not hold the writer.
    keeper: Mutex<Database>,
    /// By both clocks.
    opened: (Instant, u64),
    tally: Mutex<Tally>,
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
}

fn wall_clock() -> u64 {
    jiff::Timestamp::now().as_millisecond().unsigned_abs()
}

impl Audit {
    pub fn new(home: &Home, vault: Vault) -> Self {
        Self {
            home: home.clone(),
            vault,
            writer: Mutex::new(Writer::new(home)),
            keeper: Mutex::new(Database::new(home)),
            opened: (Instant::now(), wall_clock()),
            tally: Mutex::default(),
        }
    }

    /// Commits a row and returns its number. Waits for neither the disk nor the keyring.
    pub fn append(&self, entry: Entry) -> Result<u64> {
        self.writer.lock().write(Some(&entry))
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

    /// Flushes, anchors the head, applies retention and checkpoints. Call it off the calls' path.
    pub fn settle(&self) -> Result<()> {
        self.flush()?;
        let mut keeper = self.keeper.lock();
        // The log must not grow without end just because the keyring is locked.
        let anchored = self.anchor(&mut keeper);
        if keeper.checkpoint()? > LONG_LOG {
            // Under a steady stream of calls the log is never fully copied unless they pause.
            // A second pass first leaves less to copy while they do.
            keeper.checkpoint()?;
            let _writer = self.writer.lock();
            keeper.checkpoint()?;
            keeper.restart_log()?;
        } else {
            keeper.restart_log()?;
        }
        anchored
    }

    fn anchor(&self, keeper: &mut Database) -> Result<()> {
        let _lock = self.vault.lock("audit")?;
        let before = Anchor::load(&self.vault)?;
        let retention = Retention::load(&self.vault)?;
        // A clock that leaps ahead must not make every row look old.
        let now = wall_clock().min(self.opened.1 + self.opened.0.elapsed().as_millis() as u64);
        let witness = self.writer.lock().witness()?;
        let mut anchor = before.clone();
        keeper.with(|db| {
            anchor.advance(db, &witness, now)?;
            retention.raise_floor(db, &mut anchor, now)
        })?;
        if anchor != before {
            // An anchored row that a power cut took would look like tampering.
            keeper.sync()?;
            anchor.save(&self.vault)?;
        }
        self.writer.lock().anchored(&witness);
        // In small steps, with the writer's turn in between.
        while {
            let writer = self.writer.lock();
            let dropped = keeper.with(|db| retention::drop_some(db, anchor.floor.row))?;
            parking_lot::MutexGuard::unlock_fair(writer);
            dropped
        } {}
        Ok(())
    }

    /// Checks every row against the chain and the anchor.
    pub fn verify(&self) -> Result<Result<Verified, Fault>> {
        loop {
            let anchor = Anchor::load(&self.vault)?;
            let verdict = Database::new(&self.home).with(|db| anchor.verify(db))?;
            // A running gate may have dropped expired rows in the meantime.
            if verdict.is_ok() || Anchor::load(&self.vault)?.floor == anchor.floor {
                return Ok(verdict);
            }
        }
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

    /// Passes each matching row to `each`, oldest first, until that returns false.
    pub fn query(&self, filter: &Filter, each: impl FnMut(Row) -> bool) -> Result<()> {
        Database::new(&self.home).with(|db| query::run(db, filter, each))
    }
}
