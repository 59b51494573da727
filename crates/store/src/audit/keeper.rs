//! The slow part of logging: anchoring, retention, and seeing that what is deleted leaves the disk.
//! It has a connection of its own, and makes calls wait only for one small step at a time.

use askfirst_inspect::secrets::Mask;
use parking_lot::{Mutex, MutexGuard};
use rusqlite::Connection;

use super::anchor::Anchor;
use super::retention::{self, Retention};
use super::seals::Seals;
use super::size::Size;
use super::writer::{Finish, Writer};
use super::{upgrade, uses};
use crate::database::upkeep::{self, Upkeep};
use crate::database::{Database, damaged};
use crate::{Home, Result, Vault};

/// The length of the write-ahead log, in pages, beyond which appends wait for it to restart.
const LONG_LOG: i64 = 4096;

pub(super) struct Keeper {
    home: Home,
    vault: Vault,
    database: Database,
    /// No minor row up to this one is left.
    swept: i64,
}

impl Keeper {
    pub(super) fn new(home: &Home, vault: Vault) -> Self {
        Self { home: home.clone(), vault, database: Database::of_gate(home), swept: 0 }
    }

    pub(super) fn settle(&mut self, writer: &Mutex<Writer>, now: u64) -> Result<()> {
        // The write-ahead log must not grow without end just because the keyring is locked.
        let kept = self.count_uses(writer).and_then(|()| self.keep(writer, now));
        if self.database.checkpoint()? > LONG_LOG {
            // Under a steady stream of calls the log is never fully copied unless they pause.
            // A second pass first leaves less to copy while they do.
            self.database.checkpoint()?;
            let _writer = writer.lock();
            self.database.checkpoint()?;
            self.database.restart_log()?;
        } else {
            self.database.restart_log()?;
        }
        if self.database.with(|db| Upkeep::Deletions.get(db))?.is_some() {
            let _writer = writer.lock();
            self.database.purge_log()?;
        }
        kept
    }

    /// Before any row is dropped, so that the counts outlive the rows.
    fn count_uses(&mut self, writer: &Mutex<Writer>) -> Result<()> {
        match self.database.with(uses::Uncounted::read)? {
            Some(new) => in_turn(writer, &mut self.database, |db| new.store(db)),
            None => Ok(()),
        }
    }

    fn keep(&mut self, writer: &Mutex<Writer>, now: u64) -> Result<()> {
        let _lock = self.vault.lock("audit")?;
        let retention = self.vault.retention()?;
        let oldest = now.cast_signed() - retention::milliseconds(retention);
        if self.database.with(retention::span)?.1.is_some_and(|newest| newest < oldest) {
            // The chain needs a head. This one says nothing, and ends no call.
            let mut writer = writer.lock();
            writer.finishes.push(Finish { row: 0, outcome: "expired", duration_us: 0, time: now });
            writer.write(None)?;
        }
        let mut anchor = self.anchor_head(writer, now)?;
        self.drop_minor_rows(writer, &anchor, retention)?;
        self.drop_oldest_rows(writer, &mut anchor, retention, now)?;
        self.mask_old_rows(writer, &anchor)?;
        self.rebuild_if_needed(writer)?;
        let first_file = self.tend_damaged_files(oldest)?;
        self.database.with(|db| {
            let first = retention::span(db)?.0.into_iter().chain(first_file).min();
            let first = first.unwrap_or(i64::MAX);
            Upkeep::Due.set(db, first.saturating_add(retention::milliseconds(retention) + 1))
        })
    }

    fn anchor_head(&mut self, writer: &Mutex<Writer>, now: u64) -> Result<Anchor> {
        let before = Anchor::load(&self.vault)?;
        let witness = writer.lock().witness()?;
        let mut anchor = before.clone();
        self.database.with(|db| anchor.advance(db, &witness, now))?;
        if anchor != before {
            // An anchored row that a power cut took would look like tampering.
            self.database.sync()?;
            anchor.save(&self.vault)?;
        }
        writer.lock().anchored(&witness);
        self.swept = self.swept.min(anchor.head.row);
        Ok(anchor)
    }

    fn drop_minor_rows(
        &mut self,
        writer: &Mutex<Writer>,
        anchor: &Anchor,
        retention: Retention,
    ) -> Result<()> {
        let Self { database, swept, vault, .. } = self;
        let Some(size) = database.with(|db| Size::if_full(db, retention.megabytes))? else {
            return Ok(());
        };
        let seals = Seals::load_or_create(vault)?;
        while database.with(|db| size.find_minor(db, anchor, swept))? {
            in_turn(writer, database, |db| size.drop_minor(db, (anchor, &seals), swept))?;
        }
        Ok(())
    }

    fn drop_oldest_rows(
        &mut self,
        writer: &Mutex<Writer>,
        anchor: &mut Anchor,
        retention: Retention,
        now: u64,
    ) -> Result<()> {
        let Self { database, swept, vault, .. } = self;
        let seals = database.with(Seals::are_used)?.then(|| Seals::load(vault)).transpose()?;
        let (before, seals) = (anchor.clone(), seals.unwrap_or_default());
        database.with(|db| retention::raise_floor(retention, db, (anchor, &seals), *swept, now))?;
        if *anchor != before {
            anchor.save(vault)?;
        }
        while in_turn(writer, database, |db| retention::drop_some(db, anchor.floor.row))? {}
        Ok(())
    }

    fn mask_old_rows(&mut self, writer: &Mutex<Writer>, anchor: &Anchor) -> Result<()> {
        let Self { database, vault, .. } = self;
        let Some(last) = in_turn(writer, database, upgrade::begin)? else { return Ok(()) };
        let (mask, seals, mut done) = (Mask::default(), Seals::load_or_create(vault)?, 0);
        while done < last {
            let rows = database.with(|db| upgrade::find(db, &mask, &mut done, last))?;
            if !rows.is_empty() {
                in_turn(writer, database, |db| {
                    upgrade::rewrite(db, (anchor.floor, &seals), &rows)
                })?;
            }
        }
        database.with(|db| Upkeep::Unmasked.clear(db, last)).map(drop)
    }

    /// Also gives the disk its room back, once much of the file is free.
    fn rebuild_if_needed(&mut self, writer: &Mutex<Writer>) -> Result<()> {
        let is_hollow = "SELECT freelist_count > max(64, page_count / 4)
            FROM pragma_freelist_count, pragma_page_count";
        let (owed, is_hollow): (_, bool) = self.database.with(|db| {
            Ok((Upkeep::Rebuild.get(db)?, db.query_row(is_hollow, [], |row| row.get(0))?))
        })?;
        if owed.is_none() && !is_hollow {
            return Ok(());
        }
        // A large file takes longer than SQLite would let the saving of a record wait.
        let _records = self.vault.lock("records")?;
        in_turn(writer, &mut self.database, |db| {
            db.execute_batch("VACUUM")?;
            upkeep::note_deletion(db)?;
            owed.map_or(Ok(()), |owed| Upkeep::Rebuild.clear(db, owed).map(drop))
        })
    }

    /// Returns when the oldest that is left was set aside.
    fn tend_damaged_files(&mut self, oldest: i64) -> Result<Option<i64>> {
        let masked_up_to = self.database.with(|db| Upkeep::MaskedFiles.get(db))?;
        let mut left = Vec::new();
        for file in damaged::list(&self.home) {
            if file.set_aside < oldest {
                file.delete()?;
                continue;
            }
            if Some(file.set_aside) > masked_up_to {
                file.mask(&Mask::default())?;
            }
            left.push(file.set_aside);
        }
        if let Some(newest) = left.iter().max() {
            self.database.with(|db| Upkeep::MaskedFiles.set(db, *newest))?;
        }
        Ok(left.into_iter().min())
    }
}

/// Takes one step between two appends, and lets a waiting append go next.
fn in_turn<T>(
    writer: &Mutex<Writer>,
    database: &mut Database,
    step: impl FnOnce(&Connection) -> rusqlite::Result<T>,
) -> Result<T> {
    let writer = writer.lock();
    let result = database.with(step);
    MutexGuard::unlock_fair(writer);
    result
}

/// When [`Keeper::settle`] next has something to delete, in milliseconds since 1970.
pub(super) fn due(db: &Connection) -> rusqlite::Result<i64> {
    let mut is_owed = upgrade::is_old(db)?;
    for owed in [Upkeep::Deletions, Upkeep::Unmasked, Upkeep::Rebuild] {
        is_owed |= owed.get(db)?.is_some();
    }
    Ok(if is_owed { 0 } else { Upkeep::Due.get(db)?.unwrap_or(i64::MAX) })
}
