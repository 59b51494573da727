//! Keeps all of a home's entries in one item, for the keychain, which asks the person about each
//! item that a program has not opened before. Unless it is signed, each release is such a program.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::pieces::Slots;
use crate::{Result, StoreError, files};

pub(super) const ITEM: &str = "entries";

/// The vault's own lock is not held for every write.
static CHANGING: Mutex<()> = Mutex::new(());

pub(super) struct OneItem<'a, S>(pub &'a S);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Content {
    stage: Stage,
    entries: BTreeMap<String, String>,
}

/// How far the other items have been taken in. One that stays behind is never read again.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    #[default]
    Apart,
    Copied,
    Alone,
}

impl<S: Slots> OneItem<'_, S> {
    pub(super) fn names(&self) -> Result<Vec<String>> {
        Ok(self.content()?.entries.into_keys().collect())
    }

    /// Takes in the items that earlier versions kept apart. It can be run again after a crash.
    pub(super) fn gather(&self, items: impl FnOnce() -> Result<Vec<String>>) -> Result<()> {
        let stage = self.content()?.stage;
        if stage == Stage::Alone {
            return Ok(());
        }
        let mut apart = items()?;
        apart.retain(|name| name != ITEM);
        if stage == Stage::Apart {
            let mut found = Vec::new();
            for name in &apart {
                found.extend(self.0.read(name)?.map(|value| (name.clone(), value)));
            }
            self.change(|content| {
                content.entries.extend(found);
                content.stage = Stage::Copied;
            })?;
        }
        for name in &apart {
            // The keychain may let only the program that made an item delete it.
            let _ = self.0.remove(name);
        }
        self.change(|content| content.stage = Stage::Alone)
    }

    fn content(&self) -> Result<Content> {
        let Some(text) = self.0.read(ITEM)? else { return Ok(Content::default()) };
        files::from_versioned("The keychain's item", &text)?
            .ok_or_else(|| StoreError::KeyringDamaged(ITEM.to_owned()))
    }

    fn change(&self, change: impl FnOnce(&mut Content)) -> Result<()> {
        let _changing = CHANGING.lock();
        let before = self.content()?;
        let mut content = before.clone();
        change(&mut content);
        if content == before { Ok(()) } else { self.0.write(ITEM, &files::to_versioned(&content)) }
    }
}

impl<S: Slots> Slots for OneItem<'_, S> {
    fn read(&self, name: &str) -> Result<Option<String>> {
        Ok(self.content()?.entries.remove(name))
    }

    fn write(&self, name: &str, value: &str) -> Result<()> {
        self.change(|content| drop(content.entries.insert(name.to_owned(), value.to_owned())))
    }

    fn remove(&self, name: &str) -> Result<()> {
        self.change(|content| drop(content.entries.remove(name)))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};

    use super::*;

    /// Its process dies after so many changes.
    struct Keychain {
        items: RefCell<BTreeMap<String, String>>,
        changes_left: Cell<usize>,
    }

    impl Keychain {
        fn of(items: &[(&str, &str)], changes: usize) -> Self {
            let items = items.iter().map(|(name, value)| ((*name).into(), (*value).into()));
            Self { items: RefCell::new(items.collect()), changes_left: Cell::new(changes) }
        }

        fn names(&self) -> Vec<String> {
            self.items.borrow().keys().cloned().collect()
        }

        fn change(&self) -> Result<std::cell::RefMut<'_, BTreeMap<String, String>>> {
            let left = self.changes_left.get().checked_sub(1);
            self.changes_left.set(left.ok_or(StoreError::Keyring("died".into()))?);
            Ok(self.items.borrow_mut())
        }
    }

    impl Slots for Keychain {
        fn read(&self, name: &str) -> Result<Option<String>> {
            Ok(self.items.borrow().get(name).cloned())
        }

        fn write(&self, name: &str, value: &str) -> Result<()> {
            self.change()?.insert(name.to_owned(), value.to_owned());
            Ok(())
        }

        fn remove(&self, name: &str) -> Result<()> {
            self.change()?.remove(name);
            Ok(())
        }
    }

    const OLD: [(&str, &str); 3] = [("home", "/Users/jo"), ("record", "1f"), ("secret", "a\n\"b")];

    #[test]
    fn a_crash_while_version_1s_items_are_gathered_loses_none() {
        for changes in 0..6 {
            let keychain = Keychain::of(&OLD, changes);
            let one = OneItem(&keychain);
            let _ = one.gather(|| Ok(keychain.names()));
            keychain.changes_left.set(99);
            one.gather(|| Ok(keychain.names())).unwrap();
            assert_eq!(keychain.names(), [ITEM]);
            for (name, value) in OLD {
                assert_eq!(one.read(name).unwrap().as_deref(), Some(value));
            }
        }
    }

    #[test]
    fn an_item_that_stayed_behind_never_undoes_a_later_change() {
        let keychain = Keychain::of(&OLD, 1);
        let one = OneItem(&keychain);
        assert!(one.gather(|| Ok(keychain.names())).is_err());
        keychain.changes_left.set(99);
        one.write("record", "revoked").unwrap();
        one.remove("secret").unwrap();
        one.gather(|| Ok(keychain.names())).unwrap();
        assert_eq!(one.read("record").unwrap().as_deref(), Some("revoked"));
        assert_eq!(one.names().unwrap(), ["home", "record"]);
    }

    #[test]
    fn a_damaged_or_newer_item_is_refused_and_left_as_it_is() {
        for text in ["{", r#"{"version":2}"#] {
            let keychain = Keychain::of(&[(ITEM, text)], 99);
            let one = OneItem(&keychain);
            assert!(one.read("home").is_err() && one.write("home", "x").is_err());
            assert_eq!(keychain.read(ITEM).unwrap().as_deref(), Some(text));
        }
    }
}
