//! How placeholders and marks are spelt, and how they are noticed even when cut short or altered.
//!
//! A placeholder has a fixed word at each end, so either half gives it away, also to a gate that has
//! restarted since.

use std::ops::Range;
use std::sync::LazyLock;

use crate::scan::sieve::Sieve;
use crate::secrets::spelling::in_base64;

const NAME: &str = "askfirst";
const START: &str = "askfirst-masked-";
const END: &str = "endofmask";
const MARK: &str = "Askfirst-mark-";
/// No placeholder is longer.
const LONGEST: usize = 80;

static SIEVE: LazyLock<Sieve> = LazyLock::new(|| {
    let words = [NAME, END].map(String::from).into_iter();
    let needles = words.chain(in_base64(START)).chain(in_base64(MARK));
    Sieve::new(needles.map(|needle| needle.into_bytes().into()).collect(), |_| true)
});

pub fn placeholder(what: &str, random: u64) -> String {
    format!("{START}{}-{random:016x}-{END}", what.to_ascii_lowercase().replace(' ', "-"))
}

pub fn has_placeholder(text: &str) -> bool {
    text.contains(START)
}

pub fn mark_name(seal: &str) -> String {
    format!("{MARK}{seal}")
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    /// It has the form of a placeholder, from end to end.
    Whole,
    Piece,
    Mark,
}

/// False only if the text has no anchor that is spelt without escapes.
pub fn may_be_in(text: &str) -> bool {
    SIEVE.any(text.as_bytes(), |start| at(text, start).is_some())
}

/// In order and apart.
pub fn find(text: &str) -> Vec<(Range<usize>, Anchor)> {
    let mut found = Vec::new();
    SIEVE.any(text.as_bytes(), |start| {
        found.extend(at(text, start));
        false
    });
    found.sort_by_key(|(range, _)| range.start);
    found.dedup_by(|(later, _), (range, anchor)| {
        let overlaps = later.start < range.end;
        if overlaps && *anchor != Anchor::Whole {
            range.end = range.end.max(later.end);
        }
        overlaps
    });
    found
}

fn at(text: &str, start: usize) -> Option<(Range<usize>, Anchor)> {
    let is_inside = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
    let word =
        &text[start..start + text[start..].bytes().take(LONGEST).take_while(is_inside).count()];
    if word.starts_with(START)
        && let Some(end) = word.find(END)
    {
        return Some((start..start + end + END.len(), Anchor::Whole));
    }
    let rest = text[start..text.floor_char_boundary(start + 32)].to_ascii_lowercase();
    let anchor = if let Some(rest) = rest.strip_prefix(NAME) {
        let rest = after_hyphen(rest)?;
        let seal = rest.strip_prefix("mark").and_then(after_hyphen).unwrap_or_default();
        if is_hexadecimal(seal.as_bytes().first_chunk()) {
            Anchor::Mark
        } else {
            rest.starts_with("mask").then_some(Anchor::Piece)?
        }
    } else if rest.starts_with(END) {
        let before = text[..start].strip_suffix(['-', '_', ' '])?;
        is_hexadecimal(before.as_bytes().last_chunk()).then_some(Anchor::Piece)?
    } else {
        Anchor::Piece
    };
    Some((start..start + word.len(), anchor))
}

/// Also as an address, Markdown or a word processor writes one.
fn after_hyphen(text: &str) -> Option<&str> {
    let hyphens = ["-", "_", "%2d", "\\-", "\u{2010}", "\u{2011}", "\u{2013}"];
    hyphens.into_iter().find_map(|hyphen| text.strip_prefix(hyphen))
}

fn is_hexadecimal(digits: Option<&[u8; 4]>) -> bool {
    digits.is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
}
