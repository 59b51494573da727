//! The hash chain: each row's hash covers its columns and the hash of the row before it.

use std::fmt;

use askfirst_core::digest::Digest;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// The columns of the `audit` table other than `id` and `hash`.
pub(super) type Columns<'a> = [ValueRef<'a>; 17];
pub(super) const NO_COLUMNS: Columns<'static> = [ValueRef::Null; 17];
/// Those after it were added later, and an older file lacks them.
pub(super) const HASH_COLUMN: usize = 14;

/// A place in the chain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Link {
    pub row: i64,
    pub hash: Digest,
}

/// The place before the first row.
impl Default for Link {
    fn default() -> Self {
        Self { row: 0, hash: Digest::of("askfirst audit 1") }
    }
}

impl Link {
    pub(super) fn next(self, columns: &Columns<'_>) -> Self {
        let row = self.row.saturating_add(1);
        let mut hasher = Sha256::new();
        hasher.update(self.hash.as_bytes());
        hasher.update(row.to_be_bytes());
        // A row from before the later columns has the hash that it had then.
        let (first, later) = columns.split_at(HASH_COLUMN - 1);
        let has_later = later.iter().any(|column| *column != ValueRef::Null);
        for column in if has_later { columns } else { first } {
            let (tag, number, bytes): (u8, u64, &[u8]) = match *column {
                ValueRef::Null => (0, 0, &[]),
                ValueRef::Integer(number) => (1, number.cast_unsigned(), &[]),
                ValueRef::Real(number) => (2, number.to_bits(), &[]),
                ValueRef::Text(bytes) => (3, bytes.len() as u64, bytes),
                ValueRef::Blob(bytes) => (4, bytes.len() as u64, bytes),
            };
            hasher.update([tag]);
            hasher.update(number.to_be_bytes());
            hasher.update(bytes);
        }
        Self { row, hash: Digest::from_bytes(hasher.finalize().into()) }
    }

    /// What a row of `SELECT * FROM audit` claims to be.
    pub(super) fn stored(row: &Row<'_>) -> rusqlite::Result<Self> {
        let hash = row.get_ref(HASH_COLUMN)?.as_bytes().unwrap_or_default().try_into();
        Ok(Self { row: row.get(0)?, hash: Digest::from_bytes(hash.unwrap_or_default()) })
    }

    pub(super) fn last(db: &Connection) -> rusqlite::Result<Self> {
        let last = db.query_row("SELECT * FROM audit ORDER BY id DESC LIMIT 1", [], Self::stored);
        Ok(last.optional()?.unwrap_or_default())
    }

    /// The place before a row, which is `floor` if no row between them is left.
    pub(super) fn before(db: &Connection, row: i64, floor: Self) -> rusqlite::Result<Self> {
        let select = "SELECT * FROM audit WHERE id > ? AND id < ? ORDER BY id DESC LIMIT 1";
        let found = db.prepare_cached(select)?.query_row([floor.row, row], Self::stored);
        Ok(found.optional()?.unwrap_or(floor))
    }

    pub(super) fn is_in(self, db: &Connection) -> rusqlite::Result<bool> {
        let stored = db.query_row("SELECT * FROM audit WHERE id = ?", [self.row], Self::stored);
        Ok(self.row == 0 || stored.optional()? == Some(self))
    }

    /// What is wrong with a row of `SELECT * FROM audit` that should follow this place.
    pub(super) fn check_next(self, row: &Row<'_>) -> rusqlite::Result<Option<Fault>> {
        let stored = Self::stored(row)?;
        let expected = self.next(&columns(row)?);
        let kind = if stored.row == expected.row { FaultKind::Edited } else { FaultKind::Missing };
        Ok((stored != expected).then_some(Fault { row: expected.row, kind }))
    }
}

pub(super) fn columns<'a>(row: &'a Row<'_>) -> rusqlite::Result<Columns<'a>> {
    let mut columns = NO_COLUMNS;
    let indices = (1..row.as_ref().column_count()).filter(|index| *index != HASH_COLUMN);
    for (column, index) in columns.iter_mut().zip(indices) {
        *column = row.get_ref(index)?;
    }
    Ok(columns)
}

/// The first place at which the log is not what was written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fault {
    pub row: i64,
    pub kind: FaultKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FaultKind {
    Edited,
    Missing,
    /// Added in front of the chain's start.
    Inserted,
    /// The chain holds together, but is not the one that was anchored.
    Rewritten,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = self.row;
        match self.kind {
            FaultKind::Edited => write!(f, "row {row} was edited"),
            FaultKind::Missing => write!(f, "row {row} is missing"),
            FaultKind::Inserted => write!(f, "row {row} was inserted"),
            FaultKind::Rewritten => write!(f, "row {row} or an earlier one was rewritten"),
        }
    }
}
