//! The values behind a profile's placeholders, and where each was read. They are in memory only.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Source, anchors};

/// Beyond this the oldest placeholders are forgotten.
const MOST_BYTES: usize = 32 << 20;
/// What an entry, or a source in it, costs beside its text.
const OVERHEAD: usize = 256;
/// For one value, the latest so many sources and addresses are kept.
const MOST_PLACES: usize = 256;
const LONGEST_ADDRESS: usize = 16 << 10;

#[derive(Default)]
pub struct Placeholders(Mutex<Table>);

#[derive(Default)]
pub(super) struct Table {
    entries: HashMap<Arc<str>, Entry>,
    by_value: HashMap<Arc<str>, Arc<str>>,
    oldest_first: VecDeque<Arc<str>>,
    bytes: usize,
}

pub(super) struct Entry {
    pub value: Arc<str>,
    /// "the GitHub token DEPLOY_KEY".
    pub label: String,
    pub sources: VecDeque<Arc<Source>>,
    addresses: VecDeque<Arc<str>>,
    bytes: usize,
}

impl Placeholders {
    pub(super) fn table(&self) -> MutexGuard<'_, Table> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Table {
    pub fn get(&self, placeholder: &str) -> Option<&Entry> {
        self.entries.get(placeholder)
    }

    /// The value's placeholder. `None` if the system has no random numbers to give.
    pub fn issue(
        &mut self,
        value: &str,
        (what, name): (&str, &str),
        source: &Arc<Source>,
        address: Option<Arc<str>>,
    ) -> Option<Arc<str>> {
        let placeholder = match self.by_value.get(value) {
            Some(known) => known.clone(),
            None => self.add(value, what, name)?,
        };
        let entry = self.entries.get_mut(&placeholder)?;
        self.bytes -= entry.bytes;
        note(&mut entry.sources, source.clone(), &mut entry.bytes, |own| own.size());
        if let Some(address) = address.filter(|address| address.len() <= LONGEST_ADDRESS) {
            note(&mut entry.addresses, address, &mut entry.bytes, |own| own.len());
        }
        self.bytes += entry.bytes;
        Some(placeholder)
    }

    fn add(&mut self, value: &str, what: &str, name: &str) -> Option<Arc<str>> {
        while self.bytes + value.len() > MOST_BYTES
            && let Some(oldest) = self.oldest_first.pop_front()
            && let Some(entry) = self.entries.remove(&oldest)
        {
            self.by_value.remove(&entry.value);
            self.bytes -= entry.bytes;
        }
        let placeholder: Arc<str> = anchors::placeholder(what, getrandom::u64().ok()?).into();
        let entry = Entry {
            value: value.into(),
            label: format!("the {what} {}", crate::text::line(name, 64)).trim_end().to_owned(),
            sources: VecDeque::new(),
            addresses: VecDeque::new(),
            bytes: value.len() + 2 * OVERHEAD,
        };
        self.bytes += entry.bytes;
        self.by_value.insert(entry.value.clone(), placeholder.clone());
        self.entries.insert(placeholder.clone(), entry);
        self.oldest_first.push_back(placeholder.clone());
        Some(placeholder)
    }
}

fn note<T: PartialEq>(
    places: &mut VecDeque<T>,
    place: T,
    bytes: &mut usize,
    size: fn(&T) -> usize,
) {
    if places.iter().rev().any(|known| *known == place) {
        return;
    }
    *bytes += size(&place) + OVERHEAD;
    places.push_back(place);
    if places.len() > MOST_PLACES {
        *bytes -= places.pop_front().map_or(0, |oldest| size(&oldest) + OVERHEAD);
    }
}

impl Entry {
    /// An edit may quote only a part of an address, which by itself leads nowhere.
    pub fn was_in(&self, address: &str) -> bool {
        let is_part = |known: &str| !address.contains("//") && known.contains(address);
        self.addresses.iter().any(|known| **known == *address || is_part(known))
    }
}

/// Finds the address, if any, that each of some parts of a text stands in.
pub(super) struct Addresses<'a> {
    text: &'a str,
    /// The last word that was read. Many parts can share one, and it is read only once.
    last: (Range<usize>, Option<Arc<str>>),
}

impl<'a> Addresses<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, last: (0..0, None) }
    }

    /// Ask for the parts in order.
    pub fn around(&mut self, part: &Range<usize>) -> Option<Arc<str>> {
        if part.end <= self.last.0.end {
            return self.last.1.clone();
        }
        let is_edge = |c: char| c.is_ascii_whitespace() || "\"<>`".contains(c);
        // A value with white space in it ends the word of the parts before it.
        let floor = self.last.0.end.min(part.start);
        let before = self.text[floor..part.start].rsplit(is_edge).next().unwrap_or_default();
        let after = self.text[part.end..].split(is_edge).next().unwrap_or_default();
        let word = part.start - before.len()..part.end + after.len();
        let continues = part.start < self.last.0.end && self.last.1.is_some();
        let is_address = continues || leads_somewhere(before, after);
        let start = word.start + before.find("://").map_or(0, |at| scheme_start(&before[..at]));
        self.last = (word.clone(), is_address.then(|| self.text[start..word.end].into()));
        self.last.1.clone()
    }
}

fn scheme_start(text: &str) -> usize {
    text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '+').len()
}

/// Whether the text on either side makes a value part of a link, a host's name or a mail address.
fn leads_somewhere(before: &str, after: &str) -> bool {
    let has_host = |text: &str| {
        text.as_bytes().windows(4).any(|own| {
            own[0].is_ascii_alphanumeric()
                && own[1] == b'.'
                && own[2..].iter().all(u8::is_ascii_alphabetic)
        })
    };
    let has_path = |text: &str| text.rfind(['/', '?']).is_some_and(|at| has_host(&text[..at]));
    let goes_on = after.starts_with('.') && has_host(&["a", after].concat());
    [before, after].into_iter().any(|side| side.contains("//") || has_path(side))
        || before.contains("mailto:")
        || after.split_once('@').is_some_and(|(_, host)| !host.is_empty())
        || goes_on
}
