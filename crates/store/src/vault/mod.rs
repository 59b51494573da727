//! The part of storage that editing the home cannot reach: the OS keyring, or where there is
//! none an owner-only file.

mod choice;
mod escape;
mod file;
mod items;
mod keyring;
mod marks;
mod one_item;
mod opening;
mod pieces;
mod secrets;

use std::fs::File;
use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, RwLock};
use serde::de::DeserializeOwned;

use self::choice::Choice;
use self::file::VaultFile;
use self::keyring::Keyring;
use crate::{Home, Result, StoreError, files};

#[derive(Clone)]
pub struct Vault(Arc<Shared>);

struct Shared {
    home: Home,
    /// False in a command that reads the stores by itself, perhaps while a gate runs.
    is_the_gates: bool,
    kind: Mutex<Option<Kind>>,
    /// Shared by every read and write, and held alone while the entries move into the keyring.
    in_place: RwLock<()>,
    /// Set once the keyring's entries are known to be in this version's form, and at this path.
    prepared: OnceLock<()>,
    keyring: Keyring,
    file: VaultFile,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Keyring,
    File,
}

impl Vault {
    /// For the home's gate.
    pub fn new(home: &Home) -> Self {
        Self::of(home, true)
    }

    /// For any other process. It changes no format under a gate that is running.
    pub fn beside_gate(home: &Home) -> Self {
        Self::of(home, false)
    }

    fn of(home: &Home, is_the_gates: bool) -> Self {
        Self(Arc::new(Shared {
            home: home.clone(),
            is_the_gates,
            kind: Mutex::default(),
            in_place: RwLock::default(),
            prepared: OnceLock::new(),
            keyring: Keyring::new(home),
            file: VaultFile::new(home),
        }))
    }

    /// Makes a new, throw-away home a file home. Any other home stays as it is.
    pub fn preferring_file(home: &Home) -> Result<Self> {
        let vault = Self::new(home);
        if Choice::load(home)?.is_none() && !marks::found(home) {
            Choice::File.save(home)?;
            *vault.0.kind.lock() = Some(Kind::File);
        }
        Ok(vault)
    }

    /// "keyring" or "file".
    pub fn kind(&self) -> Result<&'static str> {
        Ok(match self.chosen()? {
            Kind::Keyring => "keyring",
            Kind::File => "file",
        })
    }

    /// Whether a keyring home holds a `vault.json`, which is never read.
    pub fn ignores_a_file(&self) -> bool {
        self.chosen().is_ok_and(|kind| kind == Kind::Keyring) && self.0.file.exists()
    }

    /// Whether [`Self::is_asking`] is worth its wait.
    pub fn is_overdue(&self) -> bool {
        self.0.keyring.is_overdue()
    }

    /// Whether the keyring still shows a dialog that an operation has given up waiting for.
    pub fn is_asking(&self) -> bool {
        self.0.keyring.is_asking()
    }

    /// Whether the home is in a file only because there was no keyring.
    pub fn awaits_keyring(&self) -> bool {
        self.chosen() == Ok(Kind::File) && opening::awaits_keyring(&self.0.home)
    }

    /// Makes a file home a keyring home. After a failure the file is whole, and still in use.
    pub fn move_to_keyring(&self) -> Result<()> {
        let _moving = self.0.in_place.write();
        if self.chosen()? == Kind::File {
            opening::copy_now(self)?;
            // The claim may land even if it fails, so the next use must look again.
            *self.0.kind.lock() = None;
            opening::claim_now(self)?;
        }
        self.opened().map(drop)
    }

    pub fn get(&self, key: &str) -> Result<Option<String>> {
        let _in_place = self.0.in_place.read();
        let read = || pieces::get(&self.0.keyring, &pieces::entry_name(key));
        match self.opened()? {
            Kind::File => self.0.file.get(key),
            // Pieces that do not add up may be another process's write, half done.
            Kind::Keyring => match read() {
                Err(StoreError::KeyringDamaged(_)) => self.lock("vault").and_then(|_lock| read()),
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
        let _in_place = self.0.in_place.read();
        let kind = self.opened()?;
        let _lock = self.lock("vault")?;
        match kind {
            Kind::File => self.0.file.put(key, value),
            Kind::Keyring => pieces::put(&self.0.keyring, &pieces::entry_name(key), value),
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
        if let Some(kind) = *self.0.kind.lock() {
            return Ok(kind);
        }
        let kind = opening::choose(self)?;
        Ok(*self.0.kind.lock().get_or_insert(kind))
    }

    fn opened(&self) -> Result<Kind> {
        let kind = self.chosen()?;
        if kind == Kind::Keyring && self.0.prepared.get().is_none() {
            opening::prepare_keyring(self)?;
            self.0.prepared.get_or_init(|| ());
        }
        Ok(kind)
    }
}
