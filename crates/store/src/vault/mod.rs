//! The part of storage that editing the home cannot reach: the OS keyring, or where there is
//! none an owner-only file. The choice is made once for each home.

mod file;
mod keyring;
mod pieces;
mod secrets;

use std::env;
use std::fs::File;
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::file::VaultFile;
use self::keyring::Keyring;
use crate::{Home, Result, StoreError, files};

#[derive(Clone)]
pub struct Vault(Arc<Shared>);

struct Shared {
    home: Home,
    kind: OnceLock<Kind>,
    keyring: Keyring,
    file: VaultFile,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(tag = "store", rename_all = "lowercase")]
enum Kind {
    Keyring,
    File,
}

impl Vault {
    pub fn new(home: &Home) -> Self {
        Self(Arc::new(Shared {
            home: home.clone(),
            kind: OnceLock::new(),
            keyring: Keyring::new(home),
            file: VaultFile::new(home),
        }))
    }

    /// As [`Vault::new`] under `ASKFIRST_STORE=file`, for a throw-away home.
    pub fn preferring_file(home: &Home) -> Result<Self> {
        let vault = Self::new(home);
        vault.remembered_or(|| Ok(Kind::File))?;
        Ok(vault)
    }

    /// "keyring" or "file".
    pub fn kind(&self) -> Result<&'static str> {
        Ok(match self.chosen()? {
            Kind::Keyring => "keyring",
            Kind::File => "file",
        })
    }

    pub fn get(&self, key: &str) -> Result<Option<String>> {
        match self.chosen()? {
            Kind::File => self.0.file.get(key),
            // Pieces that do not add up may be another process's write, half done.
            Kind::Keyring => match pieces::get(&self.0.keyring, key) {
                Err(StoreError::KeyringDamaged(_)) => {
                    self.lock("vault").and_then(|_lock| pieces::get(&self.0.keyring, key))
                }
                read => read,
            },
        }
    }

    /// An entry that holds versioned JSON, or the default where there is none.
    pub(crate) fn document<T: Default + DeserializeOwned>(&self, key: &str) -> Result<T> {
        let Some(text) = self.get(key)? else { return Ok(T::default()) };
        files::from_versioned(&format!("The keyring's entry \"{key}\""), &text)?
            .ok_or_else(|| StoreError::KeyringDamaged(key.to_owned()))
    }

    pub fn set(&self, key: &str, value: &str) -> Result<()> {
        self.put(key, Some(value))
    }

    /// Succeeds if there was no such entry.
    pub fn delete(&self, key: &str) -> Result<()> {
        self.put(key, None)
    }

    fn put(&self, key: &str, value: Option<&str>) -> Result<()> {
        let kind = self.chosen()?;
        let _lock = self.lock("vault")?;
        match kind {
            Kind::File => self.0.file.put(key, value),
            Kind::Keyring => pieces::put(&self.0.keyring, key, value),
        }
    }

    /// Makes a change of several steps one step for every other thread and process.
    pub(crate) fn lock(&self, name: &str) -> Result<File> {
        let path = self.0.home.path().join(format!("{name}.lock"));
        files::lock(&path).map_err(|error| {
            StoreError::Keyring(format!("{} cannot be locked: {error}", path.display()))
        })
    }

    fn chosen(&self) -> Result<Kind> {
        self.remembered_or(|| {
            let wish = env::var("ASKFIRST_STORE").unwrap_or_default();
            match wish.trim().to_ascii_lowercase().as_str() {
                "file" => Ok(Kind::File),
                "keyring" => Ok(Kind::Keyring),
                "" if self.0.keyring.exists() => Ok(Kind::Keyring),
                "" => Ok(Kind::File),
                _ => Err(StoreError::Keyring("set ASKFIRST_STORE to keyring or file".into())),
            }
        })
    }

    fn remembered_or(&self, choose: impl FnOnce() -> Result<Kind>) -> Result<Kind> {
        if let Some(kind) = self.0.kind.get() {
            return Ok(*kind);
        }
        let path = self.0.home.path().join("store.json");
        let _lock = files::is_missing(&path).then(|| self.lock("vault")).transpose()?;
        let kind = match files::read_versioned(&path)? {
            Some(kind) => kind,
            None => {
                let kind = choose()?;
                files::write_private(&path, files::to_versioned(&kind))?;
                kind
            }
        };
        Ok(*self.0.kind.get_or_init(|| kind))
    }
}
