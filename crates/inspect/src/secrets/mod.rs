//! Takes secrets out of text before it is stored or shown.

mod labelled;
mod relayed;
mod spelling;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use askfirst_wire::{Edits, Json, Kind, Step, quote};
pub use labelled::is_secret_name;
use spelling::{escaped, spellings};

use crate::scan::sieve::Sieve;

pub const MASKED: &str = "[masked]";

/// A value with more to mask than this is masked whole: each edit costs more than what it hides.
pub const MOST_EDITS: usize = 200_000;

/// Knows some secrets, and how others look.
#[derive(Clone, Default)]
pub struct Mask {
    known: Option<AhoCorasick>,
    /// Tells quickly that a text holds none of them.
    sieve: Option<Sieve>,
    /// The characters in them, other than letters and digits, which JSON could spell otherwise.
    unusual: String,
}

impl std::fmt::Debug for Mask {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Mask")
    }
}

impl Mask {
    pub fn new<S: AsRef<str>>(secrets: impl IntoIterator<Item = S>) -> Self {
        let mut spellings: Vec<String> =
            secrets.into_iter().flat_map(|secret| spellings(secret.as_ref())).collect();
        spellings.sort_unstable();
        spellings.dedup();
        if spellings.is_empty() {
            return Self::default();
        }
        let characters = spellings.iter().flat_map(|own| own.chars());
        let unusual: BTreeSet<char> = characters.filter(|c| !c.is_ascii_alphanumeric()).collect();
        // The sieve also reads raw JSON, where a spelling is escaped once more.
        let needles: BTreeSet<String> =
            spellings.iter().flat_map(|own| [own.clone(), escaped(own)]).collect();
        let needles = needles.into_iter().map(|own| own.into_bytes().into()).collect();
        // The default, a DFA, takes quadratic time to build for a long secret that repeats itself.
        let mut builder = AhoCorasick::builder();
        builder.kind(Some(AhoCorasickKind::ContiguousNFA));
        Self {
            sieve: Some(Sieve::new(needles, |_| true)),
            known: builder.build(spellings).ok(),
            unusual: unusual.into_iter().collect(),
        }
    }

    /// Whether it knows no secret.
    pub fn is_empty(&self) -> bool {
        self.known.is_none()
    }

    fn find_known(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.known
            .iter()
            .flat_map(move |known| known.find_overlapping_iter(text))
            .map(|at| at.range())
    }

    /// Masks known secrets, and values that the text itself labels as secret.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut found: Vec<Range<usize>> = labelled::find(text);
        found.extend(self.find_known(text));
        if found.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(cover(text, found)) }
    }

    /// `text` with secrets masked inside its part `value`, where a value under a secret-like key
    /// counts as one. It stays valid JSON. `None` if there is nothing to mask.
    pub fn json<'a>(&self, text: &'a str, value: Json<'a>) -> Option<String> {
        let mut edits = Edits::new(text);
        // For each step of the last path: the step, and whether it or one before it is secret-like.
        let mut walked: Vec<(Step<'a>, bool)> = Vec::new();
        value.leaves(|path, leaf| {
            if edits.len() > MOST_EDITS {
                return;
            }
            let same = |(old, new): &(&(Step<'a>, bool), &Step<'a>)| match (old.0, new) {
                (Step::Key(old), Step::Key(new)) => std::ptr::eq(old.raw(), new.raw()),
                (old, new) => old == **new,
            };
            walked.truncate(walked.iter().zip(path).take_while(same).count());
            for step in &path[walked.len()..] {
                let mut secret = walked.last().is_some_and(|(_, secret)| *secret);
                if let Step::Key(key) = step
                    && let Some(name) = key.as_str()
                {
                    secret |= is_secret_name(&name);
                    if let Cow::Owned(masked) = self.text(&name) {
                        edits.replace(*key, quote(&masked));
                    }
                }
                walked.push((*step, secret));
            }
            if !matches!(leaf.kind(), Kind::String | Kind::Number) {
                return;
            }
            if walked.last().is_some_and(|(_, secret)| *secret) {
                edits.replace(leaf, quote(MASKED));
            } else if let Cow::Owned(masked) =
                self.text(&leaf.as_str().unwrap_or(Cow::Borrowed(leaf.raw())))
            {
                edits.replace(leaf, quote(&masked));
            }
        });
        if edits.len() > MOST_EDITS {
            edits = Edits::new(text);
            edits.replace(value, quote(MASKED));
        }
        (!edits.is_empty()).then(|| edits.finish())
    }
}

fn cover(text: &str, mut found: Vec<Range<usize>>) -> String {
    found.sort_by_key(|range| range.start);
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for (index, range) in found.into_iter().enumerate() {
        if index == 0 || range.start > done {
            masked.push_str(&text[done..range.start]);
            masked.push_str(MASKED);
        }
        done = done.max(range.end);
    }
    masked + &text[done..]
}

#[cfg(test)]
mod tests {
    use base64::Engine as _;
    use base64::engine::general_purpose::STANDARD_NO_PAD;

    use super::*;

    fn json(mask: &Mask, text: &str) -> Option<String> {
        mask.json(text, Json::parse(text).unwrap())
    }

    #[test]
    fn a_known_secret_is_masked_in_every_spelling() {
        let secret = "s3/cr\"et value";
        let mask = Mask::new([secret]);
        assert_eq!(mask.text(&format!("a {secret} b")), "a [masked] b");
        assert_eq!(mask.text("?q=s3%2Fcr%22et%20value"), "?q=[masked]");
        assert_eq!(
            json(&mask, r#"["\u00733\/cr\"et value", 1.0]"#).unwrap(),
            r#"["[masked]", 1.0]"#
        );
        for prefix in ["", "u:", "me:", "user"] {
            assert!(
                mask.text(&STANDARD_NO_PAD.encode(format!("{prefix}{secret}!"))).contains(MASKED)
            );
        }
    }

    #[test]
    fn a_secret_with_even_its_letters_encoded_is_masked() {
        let mask = Mask::new(["jk-9"]);
        for spelling in [
            "%6a%6b%2d%39",
            "%6A%6B%2D%39",
            r"\u006a\u006b\u002d\u0039",
            r"\u006A\u006B\u002D\u0039",
        ] {
            let message = format!("[{}]", quote(&format!("a {spelling} b")));
            let masked = mask.relayed(Json::parse(&message).unwrap(), false);
            assert_eq!(masked.as_deref(), Some(r#"["a [masked] b"]"#), "{spelling}");
        }
    }

    #[test]
    fn overlapping_secrets_leave_nothing_showing() {
        assert_eq!(Mask::new(["abcdef", "defghi"]).text("abcdefghi."), "[masked].");
    }

    #[test]
    fn all_under_a_secret_like_key_is_masked() {
        let text = r#"{"apiKey":"k","credentials":{"pin":1234,"ok":true},"max_tokens":5,"to":"a"}"#;
        assert_eq!(
            json(&Mask::default(), text).unwrap(),
            r#"{"apiKey":"[masked]","credentials":{"pin":"[masked]","ok":true},"max_tokens":5,"to":"a"}"#
        );
    }

    #[test]
    fn text_with_no_secret_is_left_alone() {
        assert_eq!(
            json(&Mask::new(["hunter22"]), r#"{"a":"Unexpected token: name \ud83d"}"#),
            None
        );
    }
}
