//! What is still to be done to the database. It is noted in the database itself, with the change
//! that calls for it, so that a crash forgets none of it.

use rusqlite::{Connection, OptionalExtension};

#[derive(Clone, Copy)]
pub(crate) enum Upkeep {
    /// How many deletions the write-ahead log may still hold the old pages of.
    Deletions,
    /// The last audit row that version 1 wrote, until all of those have been masked.
    Unmasked,
    /// The file is to be rebuilt, because version 1 did not overwrite what it deleted.
    Rebuild,
    /// When the newest damaged file that has been masked was set aside.
    MaskedFiles,
    /// When something next passes its retention.
    Due,
    /// The last audit row that the table `uses` counts.
    Counted,
}

impl Upkeep {
    fn name(self) -> &'static str {
        match self {
            Self::Deletions => "deletions",
            Self::Unmasked => "unmasked",
            Self::Rebuild => "rebuild",
            Self::MaskedFiles => "masked files",
            Self::Due => "due",
            Self::Counted => "counted",
        }
    }

    pub(crate) fn get(self, db: &Connection) -> rusqlite::Result<Option<i64>> {
        let select = "SELECT CAST(value AS INTEGER) FROM upkeep WHERE name = ?";
        db.prepare_cached(select)?.query_row([self.name()], |row| row.get(0)).optional()
    }

    pub(crate) fn set(self, db: &Connection, value: i64) -> rusqlite::Result<()> {
        if self.get(db)? != Some(value) {
            db.execute("INSERT OR REPLACE INTO upkeep VALUES (?, ?)", (self.name(), value))?;
        }
        Ok(())
    }

    /// False if it has been given another value meanwhile.
    pub(crate) fn clear(self, db: &Connection, value: i64) -> rusqlite::Result<bool> {
        let delete = "DELETE FROM upkeep WHERE name = ? AND CAST(value AS INTEGER) = ?";
        Ok(db.execute(delete, (self.name(), value))? > 0)
    }
}

/// Runs `delete` as one transaction, after which the write-ahead log is owed a purge.
pub(crate) fn erasing<T>(
    db: &Connection,
    delete: impl FnOnce() -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    db.execute_batch("BEGIN IMMEDIATE")?;
    let before = db.total_changes();
    let result = delete()?;
    if db.total_changes() > before {
        note_deletion(db)?;
    }
    db.execute_batch("COMMIT")?;
    Ok(result)
}

pub(crate) fn note_deletion(db: &Connection) -> rusqlite::Result<()> {
    Upkeep::Deletions.set(db, Upkeep::Deletions.get(db)?.unwrap_or(0).wrapping_add(1))
}
