//! Stores any text, of any length, in keyring entries of at most 2,560 safe bytes.
//!
//! A long value goes into one of two banks of numbered pieces. The key's own entry is written
//! last and names the bank, so a crash at any point leaves the old value or the new.

use askfirst_core::digest::Digest;
use askfirst_core::text;

use super::escape;
use crate::{Result, StoreError};

const MOST_BYTES: usize = 2560;
/// No version has stored a value that starts with this as it is, so none is mistaken for a header.
const MARK: &str = "askfirst-pieces ";
/// Version 1 stored its pieces, and every short value, unescaped.
const VERSION: u64 = 2;

pub(super) trait Slots {
    fn read(&self, name: &str) -> Result<Option<String>>;
    fn write(&self, name: &str, value: &str) -> Result<()>;
    fn remove(&self, name: &str) -> Result<()>;
}

/// What a key's own entry holds.
enum Content<'a> {
    Plain(&'a str),
    Escaped(&'a str),
    Pieces(Index),
    Newer(u64),
    Damaged,
}

struct Index {
    escaped: bool,
    bank: u8,
    count: usize,
    digest: Digest,
}

impl<'a> Content<'a> {
    fn of(entry: &'a str) -> Self {
        match entry.strip_prefix(MARK) {
            Some(header) => Self::of_header(header).unwrap_or(Self::Damaged),
            None => Self::Plain(entry),
        }
    }

    fn of_header(header: &'a str) -> Option<Self> {
        let (version, rest) = header.split_once(' ')?;
        let version: u64 = version.parse().ok()?;
        if version > VERSION {
            return Some(Self::Newer(version));
        }
        if let Some(escaped) = rest.strip_prefix('=') {
            return Some(Self::Escaped(escaped));
        }
        let mut words = rest.split(' ');
        Some(Self::Pieces(Index {
            escaped: version == VERSION,
            bank: words.next()?.parse().ok()?,
            count: words.next()?.parse().ok()?,
            digest: words.next()?.parse().ok()?,
        }))
    }
}

/// Readable in a keyring's own window, and distinct where names are short or ignore case.
pub(super) fn entry_name(key: &str) -> String {
    format!("{} {}", text::line(key, 100), Digest::of(key).short())
}

fn piece_name(name: &str, bank: u8, number: usize) -> String {
    format!("{name} {bank}.{number}")
}

/// A key's own entry ends in a digest, which has no dot.
fn is_piece(name: &str) -> bool {
    name.rsplit(' ').next().is_some_and(|last| last.contains('.'))
}

fn newer(name: &str, found: u64) -> StoreError {
    StoreError::Newer { what: format!("The keyring's entry \"{name}\""), found }
}

/// The value as one entry, however long.
pub(super) fn whole(value: &str) -> String {
    if escape::is_safe(value) && !value.starts_with(MARK) {
        value.to_owned()
    } else {
        format!("{MARK}{VERSION} ={}", escape::encode(value))
    }
}

pub(super) fn get(slots: &impl Slots, name: &str) -> Result<Option<String>> {
    let Some(entry) = slots.read(name)? else { return Ok(None) };
    let damaged = || StoreError::KeyringDamaged(name.to_owned());
    let value = match Content::of(&entry) {
        Content::Plain(value) => Some(value.to_owned()),
        Content::Escaped(escaped) => escape::decode(escaped),
        Content::Pieces(index) => {
            let mut joined = String::new();
            for number in 0..index.count {
                joined +=
                    &slots.read(&piece_name(name, index.bank, number))?.ok_or_else(damaged)?;
            }
            let value = if index.escaped { escape::decode(&joined) } else { Some(joined) };
            value.filter(|value| Digest::of(value) == index.digest)
        }
        Content::Newer(found) => return Err(newer(name, found)),
        Content::Damaged => None,
    };
    value.map(Some).ok_or_else(damaged)
}

pub(super) fn put(slots: &impl Slots, name: &str, value: Option<&str>) -> Result<()> {
    let old = match slots.read(name)?.as_deref().map(Content::of) {
        Some(Content::Newer(found)) => return Err(newer(name, found)),
        Some(Content::Pieces(index)) => Some(index),
        Some(Content::Plain(_) | Content::Escaped(_) | Content::Damaged) | None => None,
    };
    let bank = u8::from(old.as_ref().is_some_and(|old| old.bank == 0));
    let mut count = 0;
    match value.map(|value| (value, whole(value))) {
        None => slots.remove(name)?,
        Some((_, entry)) if entry.len() <= MOST_BYTES => slots.write(name, &entry)?,
        Some((value, _)) => {
            for piece in escape::encode(value).as_bytes().chunks(MOST_BYTES) {
                slots.write(&piece_name(name, bank, count), &String::from_utf8_lossy(piece))?;
                count += 1;
            }
            slots.write(name, &format!("{MARK}{VERSION} {bank} {count} {}", Digest::of(value)))?;
        }
    }
    if old.is_some() || count > 0 || value.is_none() {
        // The change is made. What cannot be swept now goes with the next long value or delete.
        let _ = sweep(slots, name, bank, count).and_then(|()| sweep(slots, name, 1 - bank, 0));
    }
    Ok(())
}

/// Writes again whatever version 1 stored unsafely under these names. It can be run again after a
/// crash at any point.
///
/// All are read before the first is written. After a write, a GNOME keyring with no password may
/// read its own file again, and so cut each value that is still unsafe at its first line.
pub(super) fn make_safe(slots: &impl Slots, names: &[String]) -> Result<()> {
    let (pieces, keys): (Vec<_>, Vec<_>) = names.iter().partition(|name| is_piece(name));
    let mut unsafe_values = Vec::new();
    for name in keys {
        let Some(entry) = slots.read(name)? else { continue };
        let is_old = match Content::of(&entry) {
            Content::Plain(value) => !escape::is_safe(value),
            Content::Pieces(index) => !index.escaped,
            Content::Escaped(_) | Content::Newer(_) | Content::Damaged => false,
        };
        if is_old {
            match get(slots, name) {
                Err(StoreError::KeyringDamaged(_)) => {}
                value => unsafe_values.push((name, value?)),
            }
        }
    }
    for (name, value) in unsafe_values {
        put(slots, name, value.as_deref())?;
    }
    // What is left belongs to a damaged value or to none, and harms the keyring all the same.
    for name in pieces {
        if let Some(piece) = slots.read(name)?.filter(|piece| !escape::is_safe(piece)) {
            slots.write(name, &whole(&piece))?;
        }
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
            assert!(value.len() <= 2560 && escape::is_safe(value));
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
        let values = ["", "short", " a\\n\n%0A", MARK, &*long, &*longer].map(Some);
        let values = [&values[..], &[None]].concat();
        for (old, new) in values.iter().flat_map(|old| values.iter().map(|new| (*old, *new))) {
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
        put(&slots, &entry_name("Token"), Some("a")).unwrap();
        assert_eq!(get(&slots, &entry_name("TOKEN")).unwrap(), None);
    }

    #[test]
    fn a_crash_while_old_entries_are_made_safe_loses_none() {
        let index = |value| format!("{MARK}1 0 2 {}", Digest::of(value));
        let (whole, damaged) = (index("a%0A\n b\\"), index("something else"));
        let old = [
            ("lines", "a\nb"),
            ("percent", "a%0Ab"),
            ("long", &whole),
            ("long 0.0", "a%0A\n"),
            ("long 0.1", " b\\"),
            ("damaged", &damaged),
            ("damaged 0.0", "a\n"),
            ("damaged 0.1", "b"),
            ("stray 1.0", "a\r"),
        ];
        for changes in 0..10 {
            let entries = old.map(|(name, entry)| (name.to_owned(), entry.to_owned()));
            let slots = Mortal { entries: RefCell::new(entries.into()), ..Mortal::default() };
            for changes in [changes, 99] {
                slots.changes_left.set(changes);
                let names: Vec<_> = slots.entries.borrow().keys().cloned().collect();
                let _ = make_safe(&slots, &names);
                for (name, value) in [old[0], old[1], ("long", "a%0A\n b\\")] {
                    assert_eq!(get(&slots, name).unwrap().as_deref(), Some(value));
                }
            }
            assert!(slots.entries.borrow().values().all(|entry| escape::is_safe(entry)));
        }
    }

    /// Cuts each value at its first line break, as soon as anything is written.
    struct Rereading(Mortal);

    impl Slots for Rereading {
        fn read(&self, name: &str) -> Result<Option<String>> {
            self.0.read(name)
        }

        fn write(&self, name: &str, value: &str) -> Result<()> {
            for entry in self.0.entries.borrow_mut().values_mut() {
                entry.truncate(entry.find('\n').unwrap_or(entry.len()));
            }
            self.0.write(name, value)
        }

        fn remove(&self, name: &str) -> Result<()> {
            self.0.remove(name)
        }
    }

    #[test]
    fn making_one_old_entry_safe_spoils_no_other() {
        let names = ["first", "second"].map(String::from);
        let entries = RefCell::new(names.clone().map(|name| (name, "a\nb".to_owned())).into());
        let slots = Rereading(Mortal { entries, changes_left: Cell::new(99) });
        make_safe(&slots, &names).unwrap();
        for name in names {
            assert_eq!(get(&slots, &name).unwrap().as_deref(), Some("a\nb"));
        }
    }

    #[test]
    fn a_newer_entry_is_refused_and_left_as_it_is() {
        let slots = Mortal { changes_left: Cell::new(1), ..Mortal::default() };
        slots.write("key", &format!("{MARK}3 anything")).unwrap();
        assert_eq!(get(&slots, "key"), Err(newer("key", 3)));
        assert_eq!(put(&slots, "key", None), Err(newer("key", 3)));
    }
}
