//! Stores a value of any length in keyring entries of at most 2,560 bytes.
//!
//! A long value goes into one of two banks of numbered pieces. The key's own entry is written
//! last and names the bank, so a crash at any point leaves the old value or the new.

use askfirst_core::digest::Digest;
use askfirst_core::text;

use crate::{Result, StoreError};

const MOST_BYTES: usize = 2560;
const MARK: &str = "askfirst-pieces ";

pub(super) trait Slots {
    fn read(&self, name: &str) -> Result<Option<String>>;
    fn write(&self, name: &str, value: &str) -> Result<()>;
    fn remove(&self, name: &str) -> Result<()>;
}

struct Index {
    bank: u8,
    count: usize,
    digest: Digest,
}

impl Index {
    fn parse(entry: &str) -> Option<Self> {
        let mut words = entry.strip_prefix(MARK)?.strip_prefix("1 ")?.split(' ');
        Some(Self {
            bank: words.next()?.parse().ok()?,
            count: words.next()?.parse().ok()?,
            digest: words.next()?.parse().ok()?,
        })
    }
}

/// Readable in a keyring's own window, and distinct where names are short or ignore case.
fn entry_name(key: &str) -> String {
    format!("{} {}", text::line(key, 100), Digest::of(key).short())
}

fn piece_name(name: &str, bank: u8, number: usize) -> String {
    format!("{name} {bank}.{number}")
}

pub(super) fn get(slots: &impl Slots, key: &str) -> Result<Option<String>> {
    let name = entry_name(key);
    let entry = match slots.read(&name)? {
        Some(entry) if entry.starts_with(MARK) => entry,
        plain => return Ok(plain),
    };
    let damaged = || StoreError::KeyringDamaged(name.clone());
    let index = Index::parse(&entry).ok_or_else(damaged)?;
    let mut value = String::new();
    for number in 0..index.count {
        value += &slots.read(&piece_name(&name, index.bank, number))?.ok_or_else(damaged)?;
    }
    if Digest::of(&value) == index.digest { Ok(Some(value)) } else { Err(damaged()) }
}

pub(super) fn put(slots: &impl Slots, key: &str, value: Option<&str>) -> Result<()> {
    let name = entry_name(key);
    let old = slots.read(&name)?.as_deref().and_then(Index::parse);
    let bank = u8::from(old.as_ref().is_some_and(|old| old.bank == 0));
    let mut count = 0;
    match value {
        None => slots.remove(&name)?,
        // Some keyrings refuse an empty value, so that is stored as no pieces.
        Some(value) if (1..=MOST_BYTES).contains(&value.len()) && !value.starts_with(MARK) => {
            slots.write(&name, value)?;
        }
        Some(value) => {
            let mut rest = value;
            while !rest.is_empty() {
                let (piece, after) = rest.split_at(rest.floor_char_boundary(MOST_BYTES));
                slots.write(&piece_name(&name, bank, count), piece)?;
                (rest, count) = (after, count + 1);
            }
            slots.write(&name, &format!("{MARK}1 {bank} {count} {}", Digest::of(value)))?;
        }
    }
    if old.is_some() || count > 0 || value.is_none() {
        // The change is made. What cannot be swept now goes with the next long value or delete.
        let _ = sweep(slots, &name, bank, count).and_then(|()| sweep(slots, &name, 1 - bank, 0));
    }
    Ok(())
}

/// Removes the last piece first, so that an interrupted sweep leaves no gap to stop the next.
fn sweep(slots: &impl Slots, name: &str, bank: u8, from: usize) -> Result<()> {
    let mut end = from;
    while slots.read(&piece_name(name, bank, end))?.is_some() {
        end += 1;
    }
    (from..end).rev().try_for_each(|number| slots.remove(&piece_name(name, bank, number)))
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};
    use std::collections::BTreeMap;

    use super::*;

    /// A keyring with Windows's limits, whose process dies after so many changes.
    #[derive(Default)]
    struct Mortal {
        entries: RefCell<BTreeMap<String, String>>,
        changes_left: Cell<usize>,
    }

    impl Mortal {
        fn change(&self) -> Result<()> {
            let left = self.changes_left.get().checked_sub(1);
            self.changes_left.set(left.ok_or(StoreError::Keyring("died".into()))?);
            Ok(())
        }
    }

    impl Slots for Mortal {
        fn read(&self, name: &str) -> Result<Option<String>> {
            Ok(self.entries.borrow().get(&name.to_lowercase()).cloned())
        }

        fn write(&self, name: &str, value: &str) -> Result<()> {
            assert!((1..=2560).contains(&value.len()));
            self.change()?;
            self.entries.borrow_mut().insert(name.to_lowercase(), value.to_owned());
            Ok(())
        }

        fn remove(&self, name: &str) -> Result<()> {
            self.change()?;
            self.entries.borrow_mut().remove(&name.to_lowercase());
            Ok(())
        }
    }

    #[test]
    fn a_crash_at_any_write_leaves_the_old_value_or_the_new() {
        let (long, longer) = ("€".repeat(1500), "x".repeat(9000));
        let values = [None, Some(""), Some("short"), Some(MARK), Some(&*long), Some(&*longer)];
        for (old, new) in values.iter().flat_map(|old| values.map(|new| (*old, new))) {
            for changes in 0..10 {
                let slots = Mortal { changes_left: Cell::new(99), ..Mortal::default() };
                put(&slots, "key", old).unwrap();
                slots.changes_left.set(changes);
                let expected = if put(&slots, "key", new).is_ok() { new } else { old };
                assert_eq!(get(&slots, "key").unwrap().as_deref(), expected);

                slots.changes_left.set(99);
                put(&slots, "key", None).unwrap();
                assert!(slots.entries.borrow().is_empty(), "a delete leaves no piece behind");
            }
        }
    }

    #[test]
    fn keys_that_differ_in_case_stay_apart() {
        let slots = Mortal { changes_left: Cell::new(99), ..Mortal::default() };
        put(&slots, "Token", Some("a")).unwrap();
        assert_eq!(get(&slots, "TOKEN").unwrap(), None);
    }
}
