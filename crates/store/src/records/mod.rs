//! Each server's record of acknowledgements and lasting grants. The database holds the body and
//! the vault its digest, so that editing or rolling back the database approves nothing.

mod fallback;

use std::collections::{BTreeMap, BTreeSet};

use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, ServerName};
use parking_lot::Mutex;
use rusqlite::types::ValueRef;

use self::fallback::{Fallbacks, Loss};
use crate::database::Database;
use crate::database::upkeep::erasing;
use crate::{Home, Result, Vault};

pub struct Records {
    database: Mutex<Database>,
    vault: Vault,
    /// The digest of each record that this process has read or saved.
    in_force: Mutex<BTreeMap<(ProfileName, ServerName), String>>,
    pub fallbacks: Fallbacks,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub enum Stored {
    Nothing,
    Vouched(String),
    /// The database and the vault disagree: one of them was edited, lost or rolled back.
    Unvouched,
}

impl Records {
    pub fn new(home: &Home, vault: Vault) -> Self {
        Self {
            database: Mutex::new(Database::new(home)),
            fallbacks: Fallbacks::new(vault.clone()),
            vault,
            in_force: Mutex::default(),
        }
    }

    pub fn load(&self, profile: &ProfileName, server: &ServerName) -> Result<Stored> {
        let _lock = self.vault.lock("records")?;
        let vouched = self.vault.get(&key(profile, server))?;
        let bodies = self.bodies(profile, server)?;
        let stored = match vouched.as_deref() {
            Some(NOTHING_YET) => Stored::Nothing,
            Some(vouched) => bodies
                .into_iter()
                .find(|body| digest(profile, server, body) == vouched)
                .map_or(Stored::Unvouched, Stored::Vouched),
            None if bodies.is_empty() => Stored::Nothing,
            None => Stored::Unvouched,
        };
        if let (Stored::Vouched(_), Some(digest)) = (&stored, vouched) {
            self.in_force.lock().insert((profile.clone(), server.clone()), digest);
        }
        Ok(stored)
    }

    fn bodies(&self, profile: &ProfileName, server: &ServerName) -> Result<Vec<String>> {
        self.database.lock().with(|db| {
            db.prepare_cached("SELECT body FROM records WHERE profile = ? AND server = ?")?
                .query_map([profile.as_str(), server.as_str()], |row| Ok(text(row.get_ref(0)?)))?
                .collect()
        })
    }

    /// The body of a record that the vault knows nothing of. It may only be used to restrict.
    pub fn unknown(&self, profile: &ProfileName, server: &ServerName) -> Result<Option<String>> {
        let is_unknown = self.vault.get(&key(profile, server))?.is_none();
        Ok(self.bodies(profile, server)?.pop().filter(|_| is_unknown))
    }

    /// The records that were read or saved, and that the database no longer holds: it has been
    /// lost or rolled back since.
    pub fn missing(&self) -> Result<Vec<(ProfileName, ServerName)>> {
        let stored: BTreeSet<String> = self.database.lock().with(|db| {
            db.prepare_cached("SELECT digest FROM records")?
                .query_map([], |row| Ok(text(row.get_ref(0)?)))?
                .collect()
        })?;
        let in_force = self.in_force.lock();
        let missing = in_force.iter().filter(|(_, digest)| !stored.contains(*digest));
        Ok(missing.map(|(names, _)| names.clone()).collect())
    }

    /// Every loss that has not been made good, for a process that is not the gate. A loss from
    /// before there were fallbacks is found only for the servers in `also`.
    pub fn losses(
        &self,
        also: impl IntoIterator<Item = (ProfileName, ServerName)>,
    ) -> Result<Vec<Loss>> {
        let mut servers = self.fallbacks.list()?;
        servers.extend(self.list()?.into_iter().chain(also));
        let loss = |names: (ProfileName, ServerName)| {
            let is_unvouched = self.load(&names.0, &names.1)? == Stored::Unvouched;
            self.fallbacks.loss(names, is_unvouched)
        };
        servers.into_iter().filter_map(|names| loss(names).transpose()).collect()
    }

    /// Durable when it returns. A crash on the way leaves the old record or the new.
    pub fn save(&self, profile: &ProfileName, server: &ServerName, body: &str) -> Result<()> {
        let _lock = self.vault.lock("records")?;
        let mut database = self.database.lock();
        let (key, digest) = (key(profile, server), digest(profile, server, body));
        let names = [profile.as_str(), server.as_str()];
        let any = "SELECT EXISTS (SELECT 1 FROM records WHERE profile = ? AND server = ?)";
        let has_rows: bool = database.with(|db| db.query_row(any, names, |row| row.get(0)))?;
        if !has_rows && self.vault.get(&key)?.is_none() {
            self.vault.set(&key, NOTHING_YET)?;
        }
        let insert = "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)";
        database.with(|db| db.execute(insert, [names[0], names[1], &digest, body]))?;
        database.sync()?;
        self.vault.set(&key, &digest)?;
        // The new record is in force. Rows that stay now go with the next save.
        let drop_old = "DELETE FROM records WHERE profile = ? AND server = ? AND digest IS NOT ?";
        let _ =
            database.with(|db| erasing(db, || db.execute(drop_old, [names[0], names[1], &digest])));
        // If a reader is in the way, the audit log's upkeep does it.
        let _ = database.purge_log();
        self.in_force.lock().insert((profile.clone(), server.clone()), digest);
        Ok(())
    }

    pub fn delete(&self, profile: &ProfileName, server: &ServerName) -> Result<()> {
        let _lock = self.vault.lock("records")?;
        let mut database = self.database.lock();
        let names = (profile.clone(), server.clone());
        self.vault.set(&key(profile, server), NOTHING_YET)?;
        self.in_force.lock().remove(&names);
        let delete = "DELETE FROM records WHERE profile = ? AND server = ?";
        database
            .with(|db| erasing(db, || db.execute(delete, [profile.as_str(), server.as_str()])))?;
        database.sync()?;
        let _ = database.purge_log();
        self.fallbacks.delete(&names)?;
        self.vault.delete(&key(profile, server))
    }

    /// Every server that the database has a record for, vouched for or not.
    pub fn list(&self) -> Result<Vec<(ProfileName, ServerName)>> {
        let names: Vec<(String, String)> = self.database.lock().with(|db| {
            db.prepare("SELECT DISTINCT profile, server FROM records ORDER BY 1, 2")?
                .query_map([], |row| Ok((text(row.get_ref(0)?), text(row.get_ref(1)?))))?
                .collect()
        })?;
        Ok(names.iter().filter_map(|(p, s)| Some((p.parse().ok()?, s.parse().ok()?))).collect())
    }
}

/// Vouches that there is no record, while the first row is being written or the last deleted.
/// Without it, a crash at those moments would look like tampering.
const NOTHING_YET: &str = "nothing";

fn key(profile: &ProfileName, server: &ServerName) -> String {
    format!("record/{profile}/{server}")
}

fn digest(profile: &ProfileName, server: &ServerName, body: &str) -> String {
    Digest::of_parts(["askfirst record 1", profile.as_str(), server.as_str(), body]).to_string()
}

/// An edited column may hold any type. It then fails to verify, rather than to load.
fn text(value: ValueRef<'_>) -> String {
    String::from_utf8_lossy(value.as_bytes().unwrap_or_default()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved() -> (tempfile::TempDir, Records, ProfileName, ServerName) {
        let (dir, home) = crate::temporary_home();
        let records = Records::new(&home, Vault::preferring_file(&home).unwrap());
        let (profile, server) = (ProfileName::default(), "mail".parse().unwrap());
        assert_eq!(records.load(&profile, &server), Ok(Stored::Nothing));
        records.save(&profile, &server, "old").unwrap();
        records.save(&profile, &server, "new").unwrap();
        (dir, records, profile, server)
    }

    fn edit(records: &Records, sql: &str) {
        records.database.lock().with(|db| db.execute_batch(sql)).unwrap();
    }

    #[test]
    fn a_record_lasts_until_it_is_deleted() {
        let (_dir, records, profile, server) = saved();
        assert_eq!(records.load(&profile, &server), Ok(Stored::Vouched("new".into())));
        assert_eq!(records.list().unwrap(), [(profile.clone(), server.clone())]);
        records.delete(&profile, &server).unwrap();
        assert_eq!(records.load(&profile, &server), Ok(Stored::Nothing));
    }

    #[test]
    fn a_replaced_or_deleted_record_is_in_no_file() {
        let (dir, records, profile, server) = saved();
        let on_disk = |text: &[u8; 4]| {
            let files =
                ["askfirst.db", "askfirst.db-wal"].map(|name| dir.path().join("home").join(name));
            let bytes = files.map(|file| std::fs::read(file).unwrap()).concat();
            bytes.windows(4).any(|window| window == text)
        };
        for body in ["1st!".repeat(5000), "2nd!".to_owned(), "3rd!".repeat(300)] {
            records.save(&profile, &server, &body).unwrap();
        }
        assert!(!on_disk(b"1st!") && !on_disk(b"2nd!") && on_disk(b"3rd!"));
        records.delete(&profile, &server).unwrap();
        assert!(!on_disk(b"3rd!"));
    }

    #[test]
    fn an_edited_lost_or_rolled_back_record_is_not_vouched_for() {
        let old = digest(&ProfileName::default(), &"mail".parse().unwrap(), "old");
        let roll_back = format!("UPDATE records SET body = 'old', digest = '{old}'");
        for sql in ["UPDATE records SET body = x'ff'", "DELETE FROM records", &roll_back] {
            let (_dir, records, profile, server) = saved();
            edit(&records, sql);
            assert_eq!(records.load(&profile, &server), Ok(Stored::Unvouched), "{sql}");
        }
    }

    #[test]
    fn a_record_copied_to_another_server_is_not_vouched_for() {
        let (_dir, records, profile, server) = saved();
        let other = "other".parse().unwrap();
        edit(&records, "INSERT INTO records SELECT profile, 'other', digest, body FROM records");
        assert_eq!(records.load(&profile, &other), Ok(Stored::Unvouched));
        records.vault.set(&key(&profile, &other), &digest(&profile, &server, "new")).unwrap();
        assert_eq!(records.load(&profile, &other), Ok(Stored::Unvouched));
    }

    #[test]
    fn a_crash_before_the_vault_is_written_leaves_the_old_state() {
        let (_dir, records, profile, server) = saved();
        edit(&records, "INSERT INTO records VALUES ('default', 'mail', 'next', 'newer')");
        assert_eq!(records.load(&profile, &server), Ok(Stored::Vouched("new".into())));
        records.vault.set(&key(&profile, &server), NOTHING_YET).unwrap();
        assert_eq!(records.load(&profile, &server), Ok(Stored::Nothing));
    }
}
