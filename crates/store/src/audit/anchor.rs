//! What the vault knows about the chain: where it starts, where it ends, and whether it broke.

use std::fmt;

use askfirst_core::text;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::chain::{Fault, FaultKind, Link};
use super::seals::Seals;
use super::writer::Witness;
use crate::{Result, Vault, files};

const KEY: &str = "audit/anchor";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Anchor {
    /// The last row that retention dropped.
    pub floor: Link,
    pub head: Link,
    /// Tampering that a gate met. Keeping it here lets later rows be anchored without hiding it.
    pub broken: Option<Break>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Break {
    pub fault: Fault,
    pub time: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Verified {
    pub rows: u64,
    /// The newest rows, which hold together but which the anchor does not cover yet.
    pub unanchored: u64,
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The audit log is intact: {}.", text::count(self.rows as usize, "row"))?;
        if self.unanchored > 0 {
            write!(f, " The newest {} are not anchored in the keyring yet.", self.unanchored)?;
        }
        Ok(())
    }
}

impl Anchor {
    pub(super) fn load(vault: &Vault) -> Result<Self> {
        vault.document(KEY)
    }

    pub(super) fn save(&self, vault: &Vault) -> Result<()> {
        vault.set(KEY, &files::to_versioned(self))
    }

    pub(super) fn note(&mut self, fault: Fault, time: u64) {
        self.broken.get_or_insert(Break { fault, time });
    }

    /// Moves the head to the witness's, noting a chain that does not lead there from the old one.
    pub(super) fn advance(
        &mut self,
        db: &Connection,
        witness: &Witness,
        now: u64,
    ) -> rusqlite::Result<()> {
        if !self.head.is_in(db)? {
            let end = Link::last(db)?.row.min(witness.found.unwrap_or(i64::MAX));
            let fault = if end < self.head.row {
                Fault { row: end.max(self.floor.row) + 1, kind: FaultKind::Missing }
            } else {
                Fault { row: self.head.row, kind: FaultKind::Rewritten }
            };
            self.note(fault, now);
            if end <= self.floor.row {
                // Rows are being numbered from an earlier point again: none of them has expired.
                self.floor = Link::default();
            }
        }
        if let Some(fault) = witness.fault {
            self.note(fault, now);
        }
        self.head = witness.head;
        Ok(())
    }

    pub(super) fn verify(
        &self,
        db: &Connection,
        seals: &Seals,
    ) -> rusqlite::Result<Result<Verified, Fault>> {
        let walked = self.walk(db, seals)?;
        Ok(match (walked, self.broken) {
            (Err(fault), Some(broken)) => Err(fault.min(broken.fault)),
            (Ok(_), Some(broken)) => Err(broken.fault),
            (walked, None) => walked,
        })
    }

    fn walk(&self, db: &Connection, seals: &Seals) -> rusqlite::Result<Result<Verified, Fault>> {
        let mut select = db.prepare("SELECT * FROM audit ORDER BY id")?;
        let mut rows = select.query([])?;
        // Expired rows are dropped after the floor has moved, so some may still be here.
        let mut expired: Option<Link> = None;
        let mut at = self.floor;
        let mut verified = Verified { rows: 0, unanchored: 0 };
        while let Some(row) = rows.next()? {
            let stored = Link::stored(row)?;
            if stored.row <= self.floor.row {
                if let Some(fault) =
                    expired.map(|at| seals.check(db, at, row)).transpose()?.flatten()
                {
                    return Ok(Err(fault));
                }
                expired = Some(stored);
                continue;
            }
            if let Some(fault) = seals.check(db, at, row)? {
                return Ok(Err(fault));
            }
            at = stored;
            verified.rows += 1;
            verified.unanchored += u64::from(at.row > self.head.row);
            if at.row == self.head.row && at != self.head {
                return Ok(Err(Fault { row: at.row, kind: FaultKind::Rewritten }));
            }
        }
        Ok(match expired {
            Some(last) if last != self.floor => {
                Err(Fault { row: last.row, kind: FaultKind::Inserted })
            }
            _ if at.row < self.head.row => Err(Fault { row: at.row + 1, kind: FaultKind::Missing }),
            _ => Ok(verified),
        })
    }
}
