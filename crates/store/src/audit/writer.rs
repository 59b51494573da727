//! Appends rows. It chains each to the head that it remembers, not to what the database says,
//! so that an edit under a running gate stays visible.

use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, params_from_iter};

use super::Entry;
use super::chain::{Columns, Fault, FaultKind, HASH_COLUMN, Link, NO_COLUMNS};
use super::reach::StoredReach;
use crate::database::Database;
use crate::{Home, Result};

pub(super) struct Writer {
    database: Database,
    witness: Option<Witness>,
    pub finishes: Vec<Finish>,
}

/// What this process knows about the chain.
#[derive(Clone, Copy)]
pub(super) struct Witness {
    pub head: Link,
    /// The last row that the database had when this process first looked, until it anchors.
    pub found: Option<i64>,
    pub fault: Option<Fault>,
}

pub(super) struct Finish {
    pub row: u64,
    pub outcome: &'static str,
    pub duration_us: u64,
    pub time: u64,
}

impl Writer {
    pub(super) fn new(home: &Home) -> Self {
        Self { database: Database::of_gate(home), witness: None, finishes: Vec::new() }
    }

    /// Writes the finishes and then the entry in one transaction, and returns the last row.
    pub(super) fn write(&mut self, entry: Option<&Entry>) -> Result<u64> {
        let mut witness = match self.witness {
            Some(witness) => witness,
            None => self.witness()?,
        };
        let reach = entry.map(|entry| entry.reach.stored()).unwrap_or_default();
        let entry = entry.map(|entry| entry.columns(&reach));
        let rows = self.finishes.iter().map(Finish::columns).chain(entry);
        self.database.with(|db| {
            db.prepare_cached("BEGIN IMMEDIATE")?.execute([])?;
            for columns in rows {
                witness.head = match insert(db, witness.head, &columns) {
                    Err(e) if e.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => {
                        witness.catch_up(db)?;
                        insert(db, witness.head, &columns)?
                    }
                    inserted => inserted?,
                };
            }
            db.prepare_cached("COMMIT")?.execute([])
        })?;
        self.finishes.clear();
        self.witness = Some(witness);
        Ok(witness.head.row.unsigned_abs())
    }

    pub(super) fn witness(&mut self) -> Result<Witness> {
        let known = self.witness;
        let witness = self.database.with(|db| match known {
            Some(mut witness) => witness.catch_up(db).map(|()| witness),
            None => Link::last(db).map(|head| Witness { head, found: Some(head.row), fault: None }),
        })?;
        Ok(*self.witness.insert(witness))
    }

    /// Forgets what the anchor now holds.
    pub(super) fn anchored(&mut self, anchored: &Witness) {
        if let Some(witness) = &mut self.witness {
            witness.found = None;
            witness.fault.take_if(|fault| Some(*fault) == anchored.fault);
        }
    }
}

impl Witness {
    /// Moves past rows that another process has appended.
    fn catch_up(&mut self, db: &Connection) -> rusqlite::Result<()> {
        let last = Link::last(db)?;
        if last.row > self.head.row {
            if !self.head.is_in(db)? {
                self.fault.get_or_insert(Fault { row: self.head.row, kind: FaultKind::Rewritten });
            }
            self.head = last;
        }
        Ok(())
    }
}

fn insert(db: &Connection, head: Link, columns: &Columns<'_>) -> rusqlite::Result<Link> {
    let next = head.next(columns);
    let (first, later) = columns.split_at(HASH_COLUMN - 1);
    let (id, hash) = ([ValueRef::Integer(next.row)], [ValueRef::Blob(next.hash.as_bytes())]);
    let values = [&id, first, &hash, later].into_iter().flatten().copied();
    let insert =
        "INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    db.prepare_cached(insert)?.execute(params_from_iter(values))?;
    Ok(next)
}

impl Entry {
    fn columns<'a>(&'a self, reach: &'a StoredReach) -> Columns<'a> {
        [
            integer(self.time),
            self.kind.into(),
            self.profile.as_str().into(),
            self.host.as_deref().into(),
            self.session.as_ref().map(|session| session.as_str()).into(),
            self.server.as_ref().map(|server| server.as_str()).into(),
            self.tool.as_ref().map(|tool| tool.as_str()).into(),
            self.arguments.as_deref().into(),
            self.decision.into(),
            self.reason.as_str().into(),
            self.outcome.into(),
            ValueRef::Null,
            ValueRef::Null,
            reach.effects.as_deref().into(),
            reach.targets.as_deref().into(),
            reach.more_targets.map_or(ValueRef::Null, integer),
            reach.approvals.as_deref().into(),
        ]
    }
}

impl Finish {
    fn columns(&self) -> Columns<'_> {
        let mut columns = NO_COLUMNS;
        columns[..2].copy_from_slice(&[integer(self.time), "outcome".into()]);
        let ending = [self.outcome.into(), integer(self.row), integer(self.duration_us)];
        columns[10..13].copy_from_slice(&ending);
        columns
    }
}

fn integer(number: u64) -> ValueRef<'static> {
    ValueRef::Integer(number.cast_signed())
}
