//! Finds the placeholders in what a host sends, and puts their values back.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use askfirst_wire::{Edits, Json, MAX_MESSAGE, Step};

use super::anchors::{self, Anchor};
use super::placeholders::{Addresses, Entry, Table};
use super::source::{self, Subject};
use super::{Origin, Placeholders, Request};
use crate::text;

/// A question names this many values that would move, and counts the rest.
const MOST_NAMED: usize = 5;

/// Why a message must not reach a server.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Stray {
    #[error(
        "It carries a placeholder for a masked value that Askfirst does not know: it was cut short \
         or altered, or Askfirst has restarted since. Read the source again, and copy each \
         placeholder exactly."
    )]
    Placeholder,
    #[error(
        "It carries one of the marks that Askfirst puts around untrusted data. They are not part \
         of the text: leave both out, and send only what stood between them."
    )]
    Mark,
    #[error("With its masked values put back, it would be larger than the limit of 64 MiB.")]
    TooLarge,
}

/// Where a message is going.
pub struct Destination<'a> {
    pub origin: &'a Origin,
    /// For a call: the tool's name, and whether all that it does with content is to store it.
    pub tool: Option<(&'a str, bool)>,
}

/// The placeholders in one message. It keeps their values, so none is lost while a call waits.
#[derive(Default)]
pub struct Carried {
    values: HashMap<String, Arc<str>>,
    /// Each value that would go somewhere new, with where it is from and where it would go.
    moves: BTreeSet<String>,
}

impl Carried {
    pub fn find(
        message: &[u8],
        placeholders: &Placeholders,
        to: &Destination<'_>,
    ) -> Result<Self, Stray> {
        let mut carried = Self::default();
        let may_be_in = |json: &str| anchors::may_be_in(json) || has_escaped_ascii(json);
        let message = std::str::from_utf8(message).ok().filter(|raw| may_be_in(raw));
        let Some(message) = message.and_then(|raw| Json::parse(raw).ok()) else {
            return Ok(carried);
        };
        let arguments = message.at(&["params", "arguments"]).unwrap_or(Json::EMPTY_OBJECT);
        let request = to.tool.map(|(tool, _)| Request::new(tool, arguments));
        let (table, mut size) = (placeholders.table(), Ok(message.raw().len()));
        message.strings(|path, string, is_key| {
            let (Ok(before), true) = (size, path.len() > 1 && may_be_in(string.raw())) else {
                return;
            };
            let text = string.as_str().unwrap_or_default();
            size = entries(&text, &table).and_then(|entries| {
                let grown: usize = entries.iter().map(|(_, entry)| entry.value.len()).sum();
                let after = Some(before + grown).filter(|size| *size <= MAX_MESSAGE);
                let after = after.ok_or(Stray::TooLarge)?;
                let (subject, is_content) = match (&request, path) {
                    (Some(request), [_, arguments, path @ ..]) if arguments.is("arguments") => {
                        (request.destination(path), !is_key && is_stored(to, path, string))
                    }
                    _ => (None, false),
                };
                carried.note(&text, &entries, to, subject.as_ref(), is_content);
                Ok(after)
            });
        });
        size.map(|_| carried)
    }

    fn note(
        &mut self,
        text: &str,
        entries: &[(Range<usize>, &Entry)],
        to: &Destination<'_>,
        subject: Option<&Subject>,
        is_content: bool,
    ) {
        let values = entries.iter().map(|(range, entry)| (range.clone(), &*entry.value));
        let restored = text::spliced(text, values);
        let (mut addresses, mut read, mut written) = (Addresses::new(&restored), 0, 0);
        for (range, entry) in entries {
            let start = written + range.start - read;
            (read, written) = (range.end, start + entry.value.len());
            let is_new = addresses.around(&(start..written)).is_some_and(|own| !entry.was_in(&own));
            let mut sources = entry.sources.iter().filter(|source| source.origin == *to.origin);
            let is_back = sources.any(|source| match (subject, &source.subject) {
                _ if to.tool.is_none() => true,
                (Some(written), Some(read)) => is_content && written.is(read),
                _ => false,
            });
            if is_new || !is_back {
                let from = entry
                    .sources
                    .back()
                    .map(|own| source::describe(&own.origin, own.subject.as_ref()));
                self.moves.insert(format!(
                    "{}, read from {}, {} {}",
                    entry.label,
                    from.unwrap_or_default(),
                    if is_new { "into a new address in" } else { "to" },
                    source::describe(to.origin, subject),
                ));
            }
            self.values.insert(text[range.clone()].to_owned(), entry.value.clone());
        }
    }

    /// `None` if every value returns to its source. Otherwise which would go where, as a sentence
    /// that may quote the arguments.
    pub fn moves(&self) -> Option<String> {
        let mut named: Vec<String> = self.moves.iter().take(MOST_NAMED).cloned().collect();
        let more = self.moves.len() - named.len();
        named.extend((more > 0).then(|| format!("{more} more")));
        (!named.is_empty()).then(|| format!("This call would pass {}.", named.join("; and ")))
    }

    /// The message with the values in place of their placeholders. `None` if it has none.
    pub fn restore(&self, message: &[u8]) -> Option<String> {
        if self.values.is_empty() {
            return None;
        }
        let raw = std::str::from_utf8(message).ok()?;
        let mut edits = Edits::new(raw);
        Json::parse(raw).ok()?.strings(|path, string, _| {
            let text = string.as_str().filter(|_| path.len() > 1).unwrap_or_default();
            let value = |(range, _): (Range<usize>, _)| {
                Some((range.clone(), self.values.get(&text[range])?))
            };
            let changes: Vec<_> = anchors::find(&text).into_iter().filter_map(value).collect();
            if !changes.is_empty() {
                edits.replace(string, string.spliced(changes));
            }
        });
        Some(edits.finish())
    }
}

fn is_stored(to: &Destination<'_>, path: &[Step<'_>], value: Json<'_>) -> bool {
    to.tool.is_some_and(|(_, stores)| stores) && source::is_content(path, value)
}

fn entries<'t>(text: &str, table: &'t Table) -> Result<Vec<(Range<usize>, &'t Entry)>, Stray> {
    let entry = |(range, anchor): (Range<usize>, Anchor)| match anchor {
        Anchor::Whole => {
            table.get(&text[range.clone()]).map(|entry| (range, entry)).ok_or(Stray::Placeholder)
        }
        Anchor::Piece => Err(Stray::Placeholder),
        Anchor::Mark => Err(Stray::Mark),
    };
    anchors::find(text).into_iter().map(entry).collect()
}

/// Whether an anchor could hide behind escapes: of ASCII, or of a hyphen's look-alikes.
fn has_escaped_ascii(json: &str) -> bool {
    memchr::memmem::find_iter(json.as_bytes(), b"\\u").any(|at| {
        matches!(
            json.as_bytes()[at + 2..],
            [b'0', b'0', b'2'..=b'7', ..] | [b'2', b'0', b'1', b'0'..=b'3', ..]
        )
    }) || json.contains(r"\\-")
}
