//! One connection to the home's SQLite file: opened on use, reopened after any failure, and
//! with a damaged file set aside.

pub(crate) mod damaged;
pub(crate) mod upkeep;

use std::fs::{self, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use self::upkeep::Upkeep;
use crate::{Home, Result, StoreError, files, os};

/// Version 1 may hold keys in plain text. It is read as it is, until a gate has it cleaned.
pub(crate) const VERSION: i64 = 2;
const SCHEMA: &str = "
    CREATE TABLE records (
        profile TEXT NOT NULL, server TEXT NOT NULL, digest TEXT NOT NULL, body TEXT NOT NULL,
        PRIMARY KEY (profile, server, digest)
    );
    CREATE TABLE audit (
        id INTEGER PRIMARY KEY, time INTEGER NOT NULL, kind TEXT NOT NULL,
        profile TEXT, host TEXT, session TEXT, server TEXT, tool TEXT, arguments TEXT,
        decision TEXT, reason TEXT, outcome TEXT, call INTEGER, duration_us INTEGER,
        hash BLOB NOT NULL
    );";
const SCHEMA_SINCE_2: &str = "
    CREATE TABLE IF NOT EXISTS seals (
        after INTEGER PRIMARY KEY, row INTEGER NOT NULL, seal BLOB NOT NULL
    );
    CREATE TABLE IF NOT EXISTS upkeep (name TEXT PRIMARY KEY, value INTEGER NOT NULL);";
/// The older program cannot append to a table that has these, so only a home's gate adds them.
const SCHEMA_OF_GATE: &str = "
    ALTER TABLE audit ADD COLUMN effects TEXT;
    ALTER TABLE audit ADD COLUMN targets TEXT;
    ALTER TABLE audit ADD COLUMN more_targets INTEGER;
    ALTER TABLE audit ADD COLUMN approvals TEXT;
    CREATE TABLE IF NOT EXISTS uses (
        approval TEXT PRIMARY KEY, calls INTEGER NOT NULL, with_targets INTEGER NOT NULL,
        last INTEGER NOT NULL
    ) WITHOUT ROWID;";
/// The audit log checkpoints when it settles. The automatic one is only a backstop, at 64 MiB.
const SETTINGS: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA checkpoint_fullfsync = ON;
    PRAGMA secure_delete = ON;
    PRAGMA wal_autocheckpoint = 16384;
    PRAGMA journal_size_limit = 4194304;
    PRAGMA cache_size = -512;";
const BUSY_LIMIT: Duration = Duration::from_secs(1);
const PURGE_LIMIT: Duration = Duration::from_millis(20);
const CHECK_DISK: &str = "Check its permissions and the free space on its disk, then try again.";

pub(crate) struct Database {
    path: PathBuf,
    /// With the identity of the file that it opened.
    open: Option<(Connection, Option<u64>)>,
    /// When the file had last been written, as of the last look at its header.
    checked: Option<SystemTime>,
    is_gates: bool,
}

impl Database {
    pub(crate) fn new(home: &Home) -> Self {
        Self { path: home.path().join("askfirst.db"), open: None, checked: None, is_gates: false }
    }

    /// For the home's one gate. It adds what the file lacks of [`SCHEMA_OF_GATE`].
    pub(crate) fn of_gate(home: &Home) -> Self {
        Self { is_gates: true, ..Self::new(home) }
    }

    pub(crate) fn with<T>(
        &mut self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        // Rows written to a file that has been deleted or replaced would be lost without a sign.
        let file = fs::metadata(&self.path).ok();
        let found = file.as_ref().map(os::identity);
        let (connection, identity) = match self.open.take().filter(|open| open.1 == found) {
            Some(open) => open,
            None => self.connect()?,
        };
        let written = file.and_then(|file| file.modified().ok());
        let sound = if written == self.checked { Ok(()) } else { check_header(&self.path) };
        match sound.and_then(|()| work(&connection)) {
            Ok(value) => {
                self.checked = written;
                self.open = Some((connection, identity));
                Ok(value)
            }
            Err(error) => {
                // Closing rolls back an open transaction, and must not write to a damaged file.
                let _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
                drop(connection);
                let _lock = is_damage(&error).then(|| self.lock()).transpose()?;
                Err(self.explain(&error, identity))
            }
        }
    }

    /// Makes what is committed survive a power cut. Unlike `synchronous = FULL`, this does not
    /// hold SQLite's write lock while the disk works.
    pub(crate) fn sync(&self) -> Result<()> {
        let log = OpenOptions::new().write(true).open(suffixed(&self.path, "-wal"));
        log.and_then(|log| log.sync_data()).map_err(|error| self.failure(&error, CHECK_DISK))
    }

    /// Copies the write-ahead log into the file, and returns how many pages the log held.
    pub(crate) fn checkpoint(&mut self) -> Result<i64> {
        self.with(|db| db.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |row| row.get(1)))
    }

    /// The first write after a checkpoint starts the log afresh, which waits for the disk.
    /// This is that write, so that no call has to be.
    pub(crate) fn restart_log(&mut self) -> Result<()> {
        self.with(|db| db.pragma_update(None, "application_id", i32::from_be_bytes(*b"Ask1")))
    }

    /// Empties the write-ahead log if it may hold something that has been deleted. That waits for
    /// no reader, so it returns whether nothing is left.
    pub(crate) fn purge_log(&mut self) -> Result<bool> {
        self.with(|db| {
            let Some(deletions) = Upkeep::Deletions.get(db)? else { return Ok(true) };
            let checkpoint = |sql| db.query_row(sql, [], |row| row.get::<_, bool>(0));
            // Writers wait for the second, so the first leaves it little to copy.
            checkpoint("PRAGMA wal_checkpoint(PASSIVE)")?;
            db.busy_timeout(PURGE_LIMIT)?;
            let was_busy = checkpoint("PRAGMA wal_checkpoint(TRUNCATE)")?;
            db.busy_timeout(BUSY_LIMIT)?;
            Ok(!was_busy && Upkeep::Deletions.clear(db, deletions)?)
        })
    }

    pub(crate) fn exists(&self) -> bool {
        !files::is_missing(&self.path)
    }

    fn identity(&self) -> Option<u64> {
        fs::metadata(&self.path).ok().map(|metadata| os::identity(&metadata))
    }

    fn lock(&self) -> Result<fs::File> {
        let path = self.path.with_file_name("database.lock");
        files::lock(&path).map_err(|error| self.failure(&error, CHECK_DISK))
    }

    fn connect(&self) -> Result<(Connection, Option<u64>)> {
        let _lock = self.lock()?;
        if files::is_missing(&self.path) {
            // SQLite gives its side files the mode of this one. It must not be opened when it
            // exists: closing any handle on it would drop this process's locks.
            self.set_aside()
                .and_then(|_| askfirst_disk::open_private(&self.path))
                .map_err(|error| self.failure(&error, CHECK_DISK))?;
        }
        let identity = self.identity();
        match open(&self.path, self.is_gates).map_err(|error| self.explain(&error, identity))? {
            (connection, VERSION) => Ok((connection, identity)),
            (_, found) => Err(StoreError::Newer {
                what: format!("The database {}", self.path.display()),
                found: found.unsigned_abs(),
            }),
        }
    }

    fn explain(&self, error: &rusqlite::Error, identity: Option<u64>) -> StoreError {
        if is_damage(error) && identity == self.identity() {
            return match self.set_aside() {
                Ok(aside) => StoreError::DatabaseSetAside { cause: error.to_string(), aside },
                Err(_) => self.failure(error, "Move the damaged file away, then try again."),
            };
        }
        if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) {
            return self.failure(error, "Close the program that is writing to it, then try again.");
        }
        self.failure(error, CHECK_DISK)
    }

    fn set_aside(&self) -> io::Result<PathBuf> {
        let aside = self.path.with_file_name(damaged::new_name());
        for suffix in ["-wal", "-shm", ""] {
            match fs::rename(suffixed(&self.path, suffix), suffixed(&aside, suffix)) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        Ok(aside)
    }

    fn failure(&self, cause: &impl ToString, fix: &'static str) -> StoreError {
        StoreError::Database { path: self.path.clone(), cause: cause.to_string(), fix }
    }
}

/// The connection and the file's version. A file of another version is left untouched.
fn open(path: &Path, is_gates: bool) -> rusqlite::Result<(Connection, i64)> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_LIMIT)?;
    let version = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if !(0..=VERSION).contains(&version) {
        return Ok((connection, version));
    }
    connection.execute_batch(SETTINGS)?;
    if version == 0 {
        connection.execute_batch(&format!(
            "BEGIN IMMEDIATE; {SCHEMA} {SCHEMA_SINCE_2} PRAGMA user_version = {VERSION}; COMMIT;"
        ))?;
    } else if version == 1 {
        connection.execute_batch(SCHEMA_SINCE_2)?;
    }
    if is_gates && !has_targets(&connection)? {
        connection.execute_batch(&format!("BEGIN IMMEDIATE; {SCHEMA_OF_GATE} COMMIT;"))?;
    }
    Ok((connection, VERSION))
}

/// Whether a gate has added its columns. To name one that is missing would count as damage.
pub(crate) fn has_targets(db: &Connection) -> rusqlite::Result<bool> {
    db.column_exists(None, "audit", "targets")
}

/// Reads the file itself. An open connection reads its cache and the write-ahead log, so it would
/// miss that the file was overwritten or emptied, and go on to write into what is left.
fn check_header(path: &Path) -> rusqlite::Result<()> {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    let escaped: String = bytes.map(|byte| format!("%{byte:02x}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let read = Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)
        .and_then(|file| file.pragma_query_value(None, "user_version", |_| Ok(())));
    match read {
        // Any other error may come of reading in the middle of a checkpoint.
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => Err(error),
        _ if fs::metadata(path).is_ok_and(|file| file.len() == 0) => {
            let code = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_NOTADB);
            Err(rusqlite::Error::SqliteFailure(code, Some("the file is empty".to_owned())))
        }
        Ok(()) | Err(_) => Ok(()),
    }
}

/// A table or column that is gone counts: nothing but a new file would mend it.
fn is_damage(error: &rusqlite::Error) -> bool {
    let message = error.to_string();
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
        || ["no such table", "no such column", "has no column"].iter().any(|s| message.contains(s))
}

fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(database: &mut Database) -> Result<i64> {
        database.with(|db| db.query_row("SELECT count(*) FROM audit", [], |row| row.get(0)))
    }

    #[test]
    fn a_damaged_file_is_refused_once_and_set_aside_whole() {
        let (_dir, home) = crate::temporary_home();
        let mut database = Database::new(&home);
        fs::write(&database.path, "not a database".repeat(99)).unwrap();
        let Err(StoreError::DatabaseSetAside { aside, .. }) = rows(&mut database) else { panic!() };
        assert_eq!(fs::read_to_string(aside).unwrap(), "not a database".repeat(99));
        assert_eq!(rows(&mut database), Ok(0));
    }

    #[test]
    fn a_database_that_is_mended_works_without_a_restart() {
        let (_dir, home) = crate::temporary_home();
        let mut database = Database::new(&home);
        fs::create_dir(&database.path).unwrap();
        assert!(rows(&mut database).unwrap_err().to_string().contains("database"));
        fs::remove_dir(&database.path).unwrap();
        assert_eq!(rows(&mut database), Ok(0));
    }

    #[test]
    fn a_newer_database_is_refused_and_left_alone() {
        let (_dir, home) = crate::temporary_home();
        let mut database = Database::new(&home);
        Connection::open(&database.path).unwrap().pragma_update(None, "user_version", 3).unwrap();
        let before = fs::read(&database.path).unwrap();
        assert!(matches!(rows(&mut database), Err(StoreError::Newer { found: 3, .. })));
        assert_eq!(fs::read(&database.path).unwrap(), before);
    }
}
