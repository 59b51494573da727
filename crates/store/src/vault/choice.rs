//! `store.json`: where a home keeps its entries.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::json;

use crate::{Home, Result, StoreError, files};

const VERSION: u64 = 2;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Choice {
    /// Its entries may be as version 1 wrote them.
    UncheckedKeyring,
    /// Its entries are safe, and are those of a home at this path.
    Keyring {
        path: String,
    },
    /// Asked for, or chosen by version 1, which did not note why.
    File,
    FileUntilKeyring,
}

#[derive(Deserialize)]
struct Stored {
    version: u64,
    #[serde(default)]
    store: String,
    path: Option<String>,
    #[serde(default)]
    until_keyring: bool,
}

impl Choice {
    pub(super) fn keyring_at(home: &Home) -> Self {
        Self::Keyring { path: home.path().to_string_lossy().into_owned() }
    }

    pub(super) fn load(home: &Home) -> Result<Option<Self>> {
        let file = file(home);
        if files::is_missing(&file) {
            return Ok(None);
        }
        let damaged = || StoreError::file(&file, "is damaged. Restore it, or move it away.");
        let Stored { version, store, path, until_keyring } =
            serde_json::from_str(&files::read_text(&file, 1)?).map_err(|_| damaged())?;
        Ok(Some(match (version, store.as_str(), path) {
            (found, ..) if found > VERSION => {
                return Err(StoreError::Newer { what: file.display().to_string(), found });
            }
            (VERSION, "keyring", Some(path)) => Self::Keyring { path },
            (1 | VERSION, "keyring", _) => Self::UncheckedKeyring,
            (VERSION, "file", _) if until_keyring => Self::FileUntilKeyring,
            (1 | VERSION, "file", _) => Self::File,
            _ => return Err(damaged()),
        }))
    }

    pub(super) fn save(&self, home: &Home) -> Result<()> {
        let stored = match self {
            Self::UncheckedKeyring => json!({ "version": VERSION, "store": "keyring" }),
            Self::Keyring { path } => {
                json!({ "version": VERSION, "store": "keyring", "path": path })
            }
            Self::File => json!({ "version": VERSION, "store": "file" }),
            Self::FileUntilKeyring => {
                json!({ "version": VERSION, "store": "file", "until_keyring": true })
            }
        };
        files::write_private(&file(home), stored.to_string())
    }
}

fn file(home: &Home) -> PathBuf {
    home.path().join("store.json")
}
