//! The owner-only file that stands in for a keyring.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Home, Result, StoreError, files};

pub(super) struct VaultFile(PathBuf);

#[derive(Default, Serialize, Deserialize)]
struct Content {
    entries: BTreeMap<String, String>,
}

impl VaultFile {
    pub(super) fn new(home: &Home) -> Self {
        Self(home.path().join("vault.json"))
    }

    pub(super) fn get(&self, key: &str) -> Result<Option<String>> {
        Ok(self.read()?.entries.remove(key))
    }

    pub(super) fn put(&self, key: &str, value: Option<&str>) -> Result<()> {
        let mut content = self.read()?;
        let old = match value {
            Some(value) => content.entries.insert(key.to_owned(), value.to_owned()),
            None => content.entries.remove(key),
        };
        if old.as_deref() == value {
            return Ok(());
        }
        files::write_private(&self.0, files::to_versioned(&content)).map_err(as_keyring_error)
    }

    pub(super) fn exists(&self) -> bool {
        !files::is_missing(&self.0)
    }

    pub(super) fn entries(&self) -> Result<BTreeMap<String, String>> {
        Ok(self.read()?.entries)
    }

    pub(super) fn delete(&self) -> Result<()> {
        std::fs::remove_file(&self.0).map_err(|error| StoreError::unwritable(&self.0, &error))
    }

    fn read(&self) -> Result<Content> {
        Ok(files::read_versioned(&self.0).map_err(as_keyring_error)?.unwrap_or_default())
    }
}

fn as_keyring_error(error: StoreError) -> StoreError {
    let cause = error.to_string();
    StoreError::Keyring(format!(
        "this home keeps it in a file, and {}",
        cause.trim_end_matches('.')
    ))
}
