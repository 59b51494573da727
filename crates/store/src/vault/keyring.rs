//! A home's entries in the OS keyring. One that is missing is told from one that is locked away.

use super::items::Items;
use super::one_item::{self, OneItem};
use super::pieces::{self, Slots};
use crate::{Home, Result, StoreError, os};

/// An entry that every home that uses the keyring has. Some keyrings hide their entries while
/// locked.
const WITNESS: &str = "home";

pub(super) struct Keyring {
    items: Items,
    home: String,
}

impl Keyring {
    pub(super) fn new(home: &Home) -> Self {
        Self { items: Items::new(home), home: pieces::whole(&home.path().to_string_lossy()) }
    }

    /// True for a locked keyring too.
    pub(super) fn exists(&self) -> bool {
        !matches!(self.claim(), Err(StoreError::KeyringAbsent(_)))
    }

    pub(super) fn is_overdue(&self) -> bool {
        self.items.is_overdue()
    }

    pub(super) fn is_asking(&self) -> bool {
        self.items.is_asking()
    }

    /// Notes that the home uses the keyring.
    pub(super) fn claim(&self) -> Result<()> {
        self.write(WITNESS, &self.home)
    }

    pub(super) fn is_claimed(&self) -> Result<bool> {
        Ok(Unclaimed(self).read(WITNESS)?.is_some())
    }

    /// Like [`Self::is_claimed`], but a keyring that is absent or broken knows nothing.
    pub(super) fn knows_the_home(&self) -> bool {
        use StoreError::{KeyringAsking, KeyringLocked};
        // The keychain withholds only an item that it has.
        let is_in_one_item =
            || matches!(self.is_claimed(), Ok(true) | Err(KeyringAsking | KeyringLocked(_)));
        self.items.has(WITNESS) || (os::KEEPS_ONE_ITEM && is_in_one_item())
    }

    /// Every entry of the home's, but for the one that claims it.
    pub(super) fn names(&self) -> Result<Vec<String>> {
        let names = self.one_item().map_or_else(|| self.items.names(), |one| one.names())?;
        Ok(names.into_iter().filter(|name| name != WITNESS).collect())
    }

    /// Brings what earlier versions stored into the item that holds all entries, where there is one.
    pub(super) fn gather(&self) -> Result<()> {
        self.one_item().map_or(Ok(()), |one| one.gather(|| self.items.names()))
    }

    /// Removes every entry of the home's.
    pub(super) fn clear(&self) -> Result<()> {
        if os::KEEPS_ONE_ITEM {
            return self.items.remove(one_item::ITEM);
        }
        self.names()?.iter().try_for_each(|name| self.remove(name))?;
        self.remove(WITNESS)
    }

    fn one_item(&self) -> Option<OneItem<'_, Items>> {
        os::KEEPS_ONE_ITEM.then_some(OneItem(&self.items))
    }

    fn with_slots<T>(&self, work: impl FnOnce(&dyn Slots) -> T) -> T {
        match self.one_item() {
            Some(one) => work(&one),
            None => work(&self.items),
        }
    }
}

impl Slots for Keyring {
    fn read(&self, name: &str) -> Result<Option<String>> {
        if let Some(value) = Unclaimed(self).read(name)? {
            return Ok(Some(value));
        }
        if self.is_claimed()? {
            return Ok(None);
        }
        // Locked or emptied. Only one that is unlocked takes a write.
        self.claim()?;
        Unclaimed(self).read(name)
    }

    fn write(&self, name: &str, value: &str) -> Result<()> {
        self.with_slots(|slots| slots.write(name, value))
    }

    fn remove(&self, name: &str) -> Result<()> {
        self.with_slots(|slots| slots.remove(name))
    }
}

/// The keyring while entries are brought into it. Reading from it does not claim it.
pub(super) struct Unclaimed<'a>(pub &'a Keyring);

impl Slots for Unclaimed<'_> {
    fn read(&self, name: &str) -> Result<Option<String>> {
        self.0.with_slots(|slots| slots.read(name))
    }

    fn write(&self, name: &str, value: &str) -> Result<()> {
        self.0.write(name, value)
    }

    fn remove(&self, name: &str) -> Result<()> {
        self.0.remove(name)
    }
}
