//! Looks for text that is aimed at the model: in definitions, instructions and results.
//!
//! The scan reads raw JSON, so a clean message is neither decoded nor copied. It makes two passes:
//! one for the rare words that anchor a phrase, and one for escapes and characters beyond ASCII,
//! which may hide something or disguise such a word. All work at one place is bounded, so the time
//! is linear in the input.

mod finding;
mod hidden;
pub mod letters;
mod odd;
mod phrases;
pub(crate) mod sieve;

use std::ops::Range;

pub use finding::{Finding, Kind, findings, findings_in_text, locate};
pub(crate) use hidden::smuggled;
use letters::{Part, Word, is_escaped, next, part, previous, word_at};
use phrases::Phrases;

use crate::text::is_hidden;

/// More would tell the person nothing further.
pub const MOST_HITS: usize = 16;

/// What is scanned. A result may hold any document, so less in it is suspect.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// A tool's definition, or a server's instructions.
    Definition,
    Result,
}

/// Something suspect, at a span of the text that was scanned.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hit {
    pub kind: Kind,
    pub reason: &'static str,
    pub span: Range<usize>,
}

/// Scans JSON text. The hits are in order.
pub fn scan(json: &str, subject: Subject) -> Vec<Hit> {
    let mut scan = Scan {
        json,
        subject,
        phrases: Phrases::of(subject),
        hits: Vec::new(),
        read: 0,
        room: Default::default(),
    };
    scan.phrases.sieve.any(json.as_bytes(), |start| {
        scan.try_word(start);
        scan.hits.len() >= MOST_HITS
    });
    scan.read = 0;
    odd::each(json.as_bytes(), |at| {
        (scan.hits.len() < 2 * MOST_HITS).then(|| scan.odd_character(at))
    });
    scan.hits.sort_by_key(|hit| hit.span.start);
    scan.hits.dedup_by(|later, hit| later.kind == hit.kind && later.span.start < hit.span.end);
    scan.hits
}

struct Scan<'a> {
    json: &'a str,
    subject: Subject,
    phrases: &'static Phrases,
    hits: Vec<Hit>,
    /// The end of the last word that was tried as an anchor.
    read: usize,
    /// Reused for the words around each anchor.
    room: [Vec<Word>; 2],
}

impl Scan<'_> {
    fn try_word(&mut self, at: usize) {
        if at < self.read {
            return;
        }
        if let Some(word) = word_at(self.json, at) {
            self.read = word.span.end;
            self.hits.extend(self.phrases.around(self.json, &word, &mut self.room));
        }
    }

    /// Returns where to go on.
    fn odd_character(&mut self, at: usize) -> usize {
        let json = self.json;
        let Some((c, end)) = next(json, at) else { return at + 1 };
        if matches!(c, '\u{3400}'..='\u{d7ff}' | '\u{2500}'..='\u{27ff}') {
            return end;
        }
        if is_hidden(c) && !is_escaped(json, at) {
            let (span, kind) = hidden::judge(json, at, self.subject);
            self.hits.extend(kind.map(|kind| Hit {
                kind,
                reason: kind.reason(),
                span: span.clone(),
            }));
            self.try_word(at);
            return span.end;
        }
        let is_ascii_letter = |(c, _): (char, usize)| c.is_ascii_alphabetic();
        let disguises = match part(c) {
            Part::Between(b' ') => false,
            // Greek and Cyrillic letters disguise a word only when mixed with Latin ones.
            Part::Letter(_) if matches!(c, '\u{370}'..='\u{4ff}') => {
                next(json, end).is_some_and(is_ascii_letter)
                    || previous(json, at).is_some_and(is_ascii_letter)
            }
            Part::Letter(_) | Part::Silent | Part::Between(_) => true,
        };
        if disguises {
            self.try_word(at);
        }
        end
    }
}
