//! Lets the gate take rows out of the middle of the chain, or mask one, while nobody else can.
//!
//! A seal says that a row, as it now reads, follows a certain place in the chain. It is made with
//! a key in the vault, and only for a row that has just been verified. No row's hash changes, so
//! neither does the anchor, and one transaction of the database is the whole change.

use askfirst_core::digest::Digest;
use hmac::{Hmac, KeyInit, Mac};
use rusqlite::{Connection, OptionalExtension, Row};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use super::chain::{self, Columns, Fault, FaultKind, Link};
use crate::{Result, StoreError, Vault, files};

const KEY: &str = "audit/key";

/// With no key, no seal counts.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Seals {
    key: Option<Digest>,
}

impl Seals {
    pub(super) fn load(vault: &Vault) -> Result<Self> {
        vault.document(KEY)
    }

    pub(super) fn load_or_create(vault: &Vault) -> Result<Self> {
        let mut seals = Self::load(vault)?;
        if seals.key.is_none() {
            let mut key = [0; 32];
            getrandom::fill(&mut key).map_err(|error| {
                StoreError::Keyring(format!("the system gives no random numbers ({error})"))
            })?;
            seals.key = Some(Digest::from_bytes(key));
            vault.set(KEY, &files::to_versioned(&seals))?;
        }
        Ok(seals)
    }

    pub(super) fn are_used(db: &Connection) -> rusqlite::Result<bool> {
        db.query_row("SELECT EXISTS (SELECT 1 FROM seals)", [], |row| row.get(0))
    }

    fn of(&self, after: Link, row: Link, columns: &Columns<'_>) -> Option<Vec<u8>> {
        let mut mac = Hmac::<Sha256>::new_from_slice(self.key?.as_bytes()).ok()?;
        mac.update(after.next(columns).hash.as_bytes());
        mac.update(&row.row.to_be_bytes());
        mac.update(row.hash.as_bytes());
        Some(mac.finalize().into_bytes().to_vec())
    }

    pub(super) fn seal(
        &self,
        db: &Connection,
        after: Link,
        row: Link,
        columns: &Columns<'_>,
    ) -> rusqlite::Result<()> {
        let mut insert = db.prepare_cached("INSERT OR REPLACE INTO seals VALUES (?, ?, ?)")?;
        insert.execute((after.row, row.row, self.of(after, row, columns))).map(drop)
    }

    /// What is wrong with a row of `SELECT * FROM audit` that should follow this place.
    pub(super) fn check(
        &self,
        db: &Connection,
        after: Link,
        row: &Row<'_>,
    ) -> rusqlite::Result<Option<Fault>> {
        let Some(fault) = after.check_next(row)? else { return Ok(None) };
        let select = "SELECT CAST(row AS INTEGER), CAST(seal AS BLOB) FROM seals WHERE after = ?";
        let read = |seal: &Row<'_>| Ok((seal.get::<_, i64>(0)?, seal.get::<_, Vec<u8>>(1)?));
        let Some((next, seal)) =
            db.prepare_cached(select)?.query_row([after.row], read).optional()?
        else {
            return Ok(Some(fault));
        };
        let stored = Link::stored(row)?;
        if next != stored.row {
            let is_missing = (after.row..stored.row).contains(&next);
            return Ok(Some(if is_missing {
                Fault { row: next, kind: FaultKind::Missing }
            } else {
                fault
            }));
        }
        let holds = self.of(after, stored, &chain::columns(row)?) == Some(seal);
        Ok((!holds).then_some(Fault { row: stored.row, kind: FaultKind::Edited }))
    }
}
