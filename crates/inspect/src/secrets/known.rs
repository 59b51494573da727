//! Finds strong secrets whose values are known, however they are spelt.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::Secret;
use super::spelling::{escaped, in_base64, spellings};
use crate::scan::sieve::Sieve;
use crate::text::is_hidden;

/// A secret that is wrapped over lines is noticed by the pieces of its start, of which one is whole.
const PIECE: usize = 8;
const PIECES: usize = 4;

pub(super) struct Known {
    search: AhoCorasick,
    /// The name of the secret behind each of its patterns.
    names: Vec<String>,
    /// Tells quickly that a text, or JSON text, holds none of them.
    sieve: Sieve,
    /// The characters in them, other than letters and digits, which JSON could spell otherwise.
    pub unusual: String,
}

impl Known {
    /// `None` if there is none.
    pub fn new(secrets: &[Secret]) -> Option<Self> {
        let mut patterns: BTreeMap<String, &str> = BTreeMap::new();
        let mut needles: BTreeSet<Box<[u8]>> = BTreeSet::new();
        for Secret { name, value, .. } in secrets {
            for spelling in spellings(value) {
                // The sieve also reads raw JSON, where a spelling is escaped once more.
                needles.extend([spelling.as_bytes().into(), escaped(&spelling).as_bytes().into()]);
                let known = patterns.entry(spelling).or_default();
                *known = if known.is_empty() { name } else { known };
            }
            for long in in_base64(value).iter().chain([value]).filter(|own| own.len() >= 2 * PIECE)
            {
                for own in [long, &escaped(long)] {
                    needles.extend(own.as_bytes().chunks_exact(PIECE).take(PIECES).map(Box::from));
                }
            }
        }
        let characters = patterns.keys().flat_map(|own| own.chars());
        let unusual: BTreeSet<char> = characters.filter(|c| !c.is_ascii_alphanumeric()).collect();
        // The default, a DFA, takes quadratic time to build for a long secret that repeats itself.
        let mut builder = AhoCorasick::builder();
        builder.kind(Some(AhoCorasickKind::ContiguousNFA));
        Some(Self {
            search: builder.build(patterns.keys()).ok().filter(|_| !secrets.is_empty())?,
            names: patterns.into_values().map(str::to_owned).collect(),
            sieve: Sieve::new(needles.into_iter().collect(), |_| true),
            unusual: unusual.into_iter().collect(),
        })
    }

    pub fn may_be_in(&self, text: &str) -> bool {
        self.sieve.any(text.as_bytes(), |_| true)
    }

    /// Each with its name. They may overlap.
    pub fn find(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        if !self.may_be_in(text) {
            return Vec::new();
        }
        let mut found = self.whole(text);
        let (joined, cuts) = without_breaks(text);
        if !cuts.is_empty() {
            let in_text = |at: usize| {
                let earlier = cuts.partition_point(|(place, _)| *place <= at);
                at + earlier.checked_sub(1).map_or(0, |last| cuts[last].1)
            };
            let wrapped = self.whole(&joined).into_iter().filter(|(at, _)| at.len() >= 2 * PIECE);
            found.extend(
                wrapped.map(|(at, name)| (in_text(at.start)..in_text(at.end - 1) + 1, name)),
            );
        }
        found
    }

    fn whole(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        let mut found: Vec<(Range<usize>, &str)> = Vec::new();
        for at in self.search.find_overlapping_iter(text) {
            match found.last_mut() {
                Some((last, _)) if at.start() < last.end => {
                    *last = last.start.min(at.start())..at.end();
                }
                Some(_) | None => found.push((at.range(), &self.names[at.pattern()])),
            }
        }
        found
    }
}

/// The text without line ends, their indents and hidden characters. Each cut comes with its place
/// in that text, and with how much has been cut up to there.
fn without_breaks(text: &str) -> (String, Vec<(usize, usize)>) {
    let (mut joined, mut cuts) = (String::with_capacity(text.len()), Vec::new());
    let mut in_break = false;
    for (at, c) in text.char_indices() {
        let was_in_break = in_break;
        in_break = c == '\n' || is_hidden(c) || (in_break && matches!(c, ' ' | '\t'));
        if !in_break {
            if was_in_break {
                cuts.push((joined.len(), at - joined.len()));
            }
            joined.push(c);
        }
    }
    (joined, cuts)
}
