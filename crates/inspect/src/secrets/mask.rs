//! Finds secrets in any text, and takes them out of what is stored or shown.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use askfirst_wire::{Edits, Json, Kind, Step, quote};
use memchr::memmem;

use super::known::Known;
use super::labelled::{self, Context, judge};
use super::links::{self, holding};
use super::names::{Naming, is_handle_name, name_before};
use super::spelling::escaped;
use super::{MASKED, Secret, formats, shape};
use crate::scan::letters;
use crate::words;

/// A value with more to mask than this is withheld whole: each edit costs more than what it hides.
pub const MOST_EDITS: usize = 200_000;

/// Knows some secrets, and how others look.
#[derive(Clone, Default)]
pub struct Mask {
    strong: Option<Arc<Known>>,
    weak: Vec<Secret>,
}

/// What to look for beside the strong secrets that are known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sought {
    pub weak: bool,
    pub formats: bool,
}

impl Sought {
    pub const STRONG: Self = Self { weak: false, formats: false };
    pub const ALL: Self = Self { weak: true, formats: true };
}

/// A part of a text that is not to be shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Span<'a> {
    pub range: Range<usize>,
    /// "GitHub token", "password".
    pub what: &'static str,
    /// For a known secret, the name under which it is stored or was given.
    pub name: Option<&'a str>,
}

impl Span<'_> {
    /// In order, with those that overlap made one.
    pub fn joined(mut spans: Vec<Self>) -> Vec<Self> {
        spans.sort_by_key(|span| span.range.start);
        spans.dedup_by(|later, span| {
            let overlaps = later.range.start < span.range.end;
            if overlaps {
                span.range.end = span.range.end.max(later.range.end);
                span.name = span.name.or(later.name);
            }
            overlaps
        });
        spans
    }
}

impl std::fmt::Debug for Mask {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Mask")
    }
}

impl Mask {
    /// Knows these values.
    pub fn new<S: AsRef<str>>(values: impl IntoIterator<Item = S>) -> Self {
        Self::of(values.into_iter().flat_map(|value| Secret::with_parts("", value.as_ref())))
    }

    pub fn of(secrets: impl IntoIterator<Item = Secret>) -> Self {
        let (weak, strong): (Vec<_>, Vec<_>) = secrets.into_iter().partition(Secret::is_weak);
        Self { strong: Known::new(&strong).map(Arc::new), weak }
    }

    /// The same strong secrets, with one server's own weak ones.
    pub fn with_weak(&self, weak: Vec<Secret>) -> Self {
        Self { strong: self.strong.clone(), weak }
    }

    pub fn knows_strong(&self) -> bool {
        self.strong.is_some()
    }

    /// The secrets in a text, in order and apart. `key` is the name that the whole stands under.
    pub fn find(&self, key: &str, text: &str, sought: Sought) -> Vec<Span<'_>> {
        Span::joined([self.keys(text, sought), self.known(key, text, sought)].concat())
    }

    /// The same without those that belong to a link or a handle, which has to work.
    pub fn find_for_host(&self, key: &str, text: &str, sought: Sought) -> Vec<Span<'_>> {
        let (mut keys, mut known) = (self.keys(text, sought), self.known(key, text, sought));
        if keys.is_empty() && known.is_empty() {
            return keys;
        }
        let links = links::find(text);
        let link_of = |span: &Span<'_>| holding(&links, |link| &link.range, &span.range);
        let lies_in = |parts: &[Range<usize>], span: &Span<'_>| {
            holding(parts, |part| part, &span.range).is_some()
        };
        keys.retain(|span| {
            let is_token = span.what == formats::WEB_TOKEN;
            let name =
                if span.range.start == 0 { key } else { name_before(&text[..span.range.start]) };
            !is_handle_name(name)
                && !link_of(span)
                    .is_some_and(|link| link.is_signed || is_token && lies_in(&link.open, span))
        });
        known.retain(|span| {
            !link_of(span).is_some_and(|link| link.is_signed && lies_in(&link.signer, span))
        });
        Span::joined([keys, known].concat())
    }

    fn keys(&self, text: &str, sought: Sought) -> Vec<Span<'_>> {
        let keys = sought.formats.then(|| formats::find(text)).into_iter().flatten();
        keys.map(|key| Span { range: key.range, what: key.what, name: None }).collect()
    }

    fn known(&self, key: &str, text: &str, sought: Sought) -> Vec<Span<'_>> {
        let strong = self.strong.iter().flat_map(|known| known.find(text));
        let mut spans: Vec<_> =
            strong.map(|(range, name)| Span { range, what: "secret", name: Some(name) }).collect();
        for Secret { name, value, .. } in self.weak.iter().filter(|_| sought.weak) {
            let places = memmem::find_iter(text.as_bytes(), value).map(|at| at..at + value.len());
            let passwords = places.filter(|range| stands_as_password(key, text, range));
            spans.extend(passwords.map(|range| Span { range, what: "password", name: Some(name) }));
        }
        spans
    }

    /// False only if no string in this JSON text holds a secret. It decodes nothing.
    pub fn may_be_in(&self, json: &str, sought: Sought) -> bool {
        let weak = || self.weak.iter().filter(|_| sought.weak).map(|secret| &secret.value);
        let is_unusual = |c: char| {
            self.strong.as_ref().is_some_and(|known| known.unusual.contains(c))
                || weak().any(|value| value.contains(c))
        };
        let may_spell =
            |c: char| c.is_ascii_alphanumeric() || "-_. +/=".contains(c) || is_unusual(c);
        let bytes = json.as_bytes();
        self.strong.as_ref().is_some_and(|known| known.may_be_in(json))
            || weak().any(|value| json.contains(&escaped(value)))
            || (sought.formats && formats::may_be_in(json))
            || memmem::find_iter(bytes, b"\\u")
                .filter(|at| !letters::is_escaped(json, *at))
                .any(|at| letters::escape(json, at).is_some_and(|(c, _)| may_spell(c)))
            || (is_unusual('/') && memmem::find(bytes, b"\\/").is_some())
    }

    /// For a log or an error: masks secrets, and values that the text itself labels as secret.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let labelled = labelled::find(text, Context::Text).into_iter();
        let mut spans: Vec<_> =
            labelled.map(|own| Span { range: own.range, what: "", name: None }).collect();
        spans.extend(self.known("", text, Sought::ALL));
        covered(text, Span::joined(spans))
    }

    /// The same for one line of a server's log, which may be a line of a key with no label in sight.
    pub fn log_line<'a>(&self, line: &'a str) -> Cow<'a, str> {
        let bare = line.trim();
        let is_key = bare.len() >= 40
            && bare.bytes().all(shape::is_base64_digit)
            && bare.contains(char::is_uppercase)
            && shape::is_mixed(bare);
        if is_key { MASKED.into() } else { self.text(line) }
    }

    /// For the audit log: `text` with its part `value` masked like [`Self::text`], where a value
    /// under a secret-like key counts as one. It stays valid JSON. `None` if there is nothing to mask.
    pub fn json<'a>(&self, text: &'a str, value: Json<'a>) -> Option<String> {
        let mut edits = Edits::new(text);
        // For each step of the last path: the step, and what it or one before it says of a value.
        let mut walked: Vec<(Step<'a>, Naming)> = Vec::new();
        value.leaves(|path, leaf| {
            if edits.len() > MOST_EDITS {
                return;
            }
            let same = |(old, new): &(&(Step<'a>, Naming), &Step<'a>)| match (old.0, new) {
                (Step::Key(old), Step::Key(new)) => std::ptr::eq(old.raw(), new.raw()),
                (old, new) => old == **new,
            };
            walked.truncate(walked.iter().zip(path).take_while(same).count());
            for step in &path[walked.len()..] {
                let mut naming = walked.last().map_or(Naming::Plain, |(_, naming)| *naming);
                if let Some((key, name)) = step.key().and_then(|key| Some((key, key.as_str()?))) {
                    naming = match naming {
                        Naming::Secret | Naming::Method => Naming::Secret,
                        _ if super::is_secret_name(&name) => Naming::of(&name),
                        Naming::Short | Naming::Key | Naming::Field | Naming::Hinted => {
                            Naming::Plain
                        }
                        Naming::Identifier | Naming::Plain => Naming::Plain,
                    };
                    if let Cow::Owned(masked) = self.text(&name) {
                        edits.replace(key, quote(&masked));
                    }
                }
                walked.push((*step, naming));
            }
            if !matches!(leaf.kind(), Kind::String | Kind::Number) {
                return;
            }
            let own = leaf.as_str().unwrap_or(Cow::Borrowed(leaf.raw()));
            if walked.last().is_some_and(|(_, naming)| judge(*naming, &own).is_some()) {
                edits.replace(leaf, quote(MASKED));
            } else if let Cow::Owned(masked) = self.text(&own) {
                edits.replace(leaf, quote(&masked));
            }
        });
        finish(text, value, edits)
    }

    /// For a question: masks only what is surely a secret, since the person must see the rest to
    /// judge it. `None` if there is nothing to mask.
    pub fn arguments(&self, arguments: Json<'_>, sought: Sought) -> Option<String> {
        if !self.may_be_in(arguments.raw(), sought) {
            return None;
        }
        let mut edits = Edits::new(arguments.raw());
        arguments.strings(|path, string, _| {
            let text = string.as_str().unwrap_or_default();
            let spans = self.find(&words::nearest_key(path), &text, sought);
            if !spans.is_empty() && edits.len() <= MOST_EDITS {
                edits.replace(
                    string,
                    string.spliced(spans.into_iter().map(|it| (it.range, MASKED))),
                );
            }
        });
        finish(arguments.raw(), arguments, edits)
    }
}

fn finish<'a>(text: &'a str, value: Json<'a>, mut edits: Edits<'a>) -> Option<String> {
    if edits.len() > MOST_EDITS {
        edits = Edits::new(text);
        edits.replace(value, quote(MASKED));
    }
    (!edits.is_empty()).then(|| edits.finish())
}

/// `password=postgres`, `user:postgres@host`, `-p postgres`, or all that stands under such a key.
fn stands_as_password(key: &str, text: &str, range: &Range<usize>) -> bool {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let mut next = after.chars();
    let goes_on = match next.next() {
        Some('.' | '-' | ':') => next.next().is_some_and(char::is_alphanumeric),
        Some(c) => c.is_alphanumeric() || c == '_',
        None => false,
    };
    let name = if before.is_empty() && after.is_empty() { key } else { name_before(before) };
    let is_named = match Naming::of(name) {
        Naming::Secret => true,
        Naming::Short => name != "key",
        Naming::Key | Naming::Hinted => super::is_secret_name(name),
        Naming::Method | Naming::Field | Naming::Identifier | Naming::Plain => name == "-p",
    };
    let is_login = before.ends_with(':') && after.starts_with('@') && !after.starts_with("@sha256");
    is_login || (is_named && !goes_on)
}

/// The text with [`MASKED`] for each span. They are in order and apart.
fn covered<'a>(text: &'a str, spans: Vec<Span<'_>>) -> Cow<'a, str> {
    if spans.is_empty() {
        text.into()
    } else {
        crate::text::spliced(text, spans.into_iter().map(|it| (it.range, MASKED))).into()
    }
}
