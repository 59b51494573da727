//! The one error type. Each message names the cause and the fix, and never holds a secret.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error("The keyring is locked, or did not answer ({0}). Unlock it and try again.")]
    KeyringLocked(String),
    #[error("The keyring is waiting for you in a dialog of its own. Answer that, and try again.")]
    KeyringAsking,
    #[error(
        "The keyring cannot be reached ({0}). Start and unlock it, then try again: \
         a home that uses the keyring never falls back to a file."
    )]
    KeyringAbsent(String),
    #[error("The keyring's entry \"{0}\" is damaged. Set it again, or delete it from the keyring.")]
    KeyringDamaged(String),
    #[error("The keyring cannot be used: {0}.")]
    Keyring(String),
    #[error("The database {path} cannot be used: {cause}. {fix}")]
    Database { path: PathBuf, cause: String, fix: &'static str },
    #[error(
        "The database was damaged ({cause}) and has been set aside as {aside}. \
         Try again: a new one is started, and tools may ask again."
    )]
    DatabaseSetAside { cause: String, aside: PathBuf },
    #[error("The profile {path} cannot be used: {}{problem}", on_line(*.line))]
    Profile { path: PathBuf, line: Option<usize>, problem: String },
    #[error(
        "There is no profile \"{name}\". Create it with `askfirst profile create {name}`, \
         or use one that exists: {known}."
    )]
    NoProfile { name: String, known: String },
    #[error("{what} has format version {found}, from a newer Askfirst. Upgrade Askfirst.")]
    Newer { what: String, found: u64 },
    #[error("{path} {problem}")]
    File { path: PathBuf, problem: String },
}

fn on_line(line: Option<usize>) -> String {
    line.map(|line| format!("line {line}: ")).unwrap_or_default()
}

impl StoreError {
    pub(crate) fn file(path: &Path, problem: impl Into<String>) -> Self {
        Self::File { path: path.to_owned(), problem: problem.into() }
    }

    pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::file(path, format!("cannot be read: {error}. Check its name and permissions."))
    }

    pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Self {
        let fix = "Check its permissions and the free space on its disk.";
        Self::file(path, format!("cannot be written: {error}. {fix}"))
    }

    pub(crate) fn profile(path: &Path, line: Option<usize>, problem: impl Into<String>) -> Self {
        Self::Profile { path: path.to_owned(), line, problem: problem.into() }
    }
}
