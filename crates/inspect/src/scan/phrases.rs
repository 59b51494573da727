//! The phrases of `phrases.txt`, and how they are matched around a word.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use super::letters::{LONGEST_WORD, Word, pack, word_after, word_before};
use super::sieve::Sieve;
use super::{Hit, Kind, Subject};

const SOURCE: &str = include_str!("phrases.txt");

pub struct Phrases {
    /// Finds every anchor that is spelt plainly.
    pub sieve: Sieve,
    phrases: Vec<Phrase>,
    by_anchor: BTreeMap<u128, Vec<usize>>,
}

struct Phrase {
    kind: Kind,
    reason: &'static str,
    anchor: Slot,
    /// Each side starts at the anchor.
    before: Vec<Slot>,
    after: Vec<Slot>,
}

struct Slot {
    /// In order: a word, and the sign that it must follow or zero.
    words: Vec<(u128, u8)>,
    /// The `bit` of each, which rules out most words at a glance.
    bits: u128,
    /// How many other words may come between it and the slot nearer the anchor.
    gap: usize,
    negated: bool,
}

impl Slot {
    fn takes(&self, word: &Word) -> bool {
        self.bits & bit(word.letters) != 0
            && [(word.letters, 0), (word.letters, word.sign), (0, word.sign)]
                .iter()
                .any(|own| *own != (0, 0) && self.words.binary_search(own).is_ok())
    }
}

/// Zero stands for any word.
fn bit(letters: u128) -> u128 {
    let hash = (letters as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 57;
    if letters == 0 { u128::MAX } else { 1 << hash }
}

/// The words on one side of an anchor, read as they are needed.
struct Side<'a> {
    text: &'a str,
    forwards: bool,
    words: &'a mut Vec<Word>,
    /// Where to go on reading, until the sentence ends.
    at: Option<usize>,
}

impl Side<'_> {
    fn word(&mut self, index: usize) -> Option<&Word> {
        while self.words.len() <= index {
            let read = if self.forwards { word_after } else { word_before };
            let word = read(self.text, self.at.take()?)?;
            self.at = Some(if self.forwards { word.span.end } else { word.span.start });
            self.words.push(word);
        }
        self.words.get(index)
    }

    /// How many words the slots take up, if they fit from word `from` on.
    fn fit(&mut self, slots: &[Slot], from: usize) -> Option<usize> {
        let Some((slot, rest)) = slots.split_first() else { return Some(from) };
        let mut places = from..=from + slot.gap;
        if slot.negated {
            let absent = !places.any(|at| self.word(at).is_some_and(|word| slot.takes(word)));
            return absent.then(|| self.fit(rest, from)).flatten();
        }
        places.find_map(|at| slot.takes(self.word(at)?).then(|| self.fit(rest, at + 1)).flatten())
    }

    fn span(&self, taken: usize) -> Option<&Range<usize>> {
        Some(&self.words.get(taken.checked_sub(1)?)?.span)
    }
}

impl Phrases {
    pub fn of(subject: Subject) -> &'static Self {
        static DEFINITIONS: LazyLock<Phrases> =
            LazyLock::new(|| Phrases::read(Subject::Definition));
        static RESULTS: LazyLock<Phrases> = LazyLock::new(|| Phrases::read(Subject::Result));
        match subject {
            Subject::Definition => &DEFINITIONS,
            Subject::Result => &RESULTS,
        }
    }

    /// The first phrase that has this word as its anchor.
    pub fn around(&self, text: &str, anchor: &Word, room: &mut [Vec<Word>; 2]) -> Option<Hit> {
        let phrases = self.by_anchor.get(&anchor.letters)?;
        room.iter_mut().for_each(Vec::clear);
        let [before, after] = room;
        let mut before = Side { text, forwards: false, words: before, at: Some(anchor.span.start) };
        let mut after = Side { text, forwards: true, words: after, at: Some(anchor.span.end) };
        phrases.iter().map(|index| &self.phrases[*index]).find_map(|phrase| {
            phrase.anchor.takes(anchor).then_some(())?;
            let gap = |side: &[Slot]| side.first().filter(|own| !own.negated).map(|own| own.gap);
            // The side that can be ruled out in fewer words goes first.
            if gap(&phrase.after).unwrap_or(usize::MAX) < gap(&phrase.before).unwrap_or(usize::MAX)
            {
                after.fit(&phrase.after, 0)?;
            }
            let taken = (before.fit(&phrase.before, 0)?, after.fit(&phrase.after, 0)?);
            let start = before.span(taken.0).unwrap_or(&anchor.span).start;
            let end = after.span(taken.1).unwrap_or(&anchor.span).end;
            Some(Hit { kind: phrase.kind, reason: phrase.reason, span: start..end })
        })
    }

    fn read(subject: Subject) -> Self {
        let own = if subject == Subject::Definition { "definitions" } else { "results" };
        let mut classes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        let (mut phrases, mut anchors, mut section) = (Vec::new(), Vec::new(), None);
        for line in SOURCE.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some((class, words)) = line.split_once(" = ") {
                classes.entry(class).or_default().extend(words.split(' '));
            } else if let Some((head, reason)) = line.split_once("] ") {
                let applies = head.ends_with("anywhere") || head.ends_with(own);
                section = applies.then(|| (kind(head), reason));
            } else if let Some((kind, reason)) = section {
                let (mut before, mut anchor, mut after, mut gap) =
                    (Vec::<Slot>::new(), None, vec![], 0);
                for token in line.split(' ') {
                    if let Some(words) = token.strip_prefix('~') {
                        gap = words.parse().unwrap_or_default();
                        continue;
                    }
                    let spellings = token.trim_start_matches(['^', '!']).split(',');
                    let spellings: Vec<&str> = spellings
                        .flat_map(|own| classes.get(own).cloned().unwrap_or_else(|| vec![own]))
                        .collect();
                    let slot = slot(&spellings, token.starts_with('!'));
                    let gap = std::mem::take(&mut gap);
                    if anchor.is_some() {
                        after.push(Slot { gap, ..slot });
                        continue;
                    }
                    if let Some(last) = before.first_mut() {
                        last.gap = gap;
                    }
                    if token.starts_with('^') {
                        anchors.extend(spellings);
                        anchor = Some(slot);
                    } else {
                        before.insert(0, slot);
                    }
                }
                debug_assert!(anchor.is_some(), "no anchor in: {line}");
                phrases.extend(anchor.map(|anchor| Phrase { kind, reason, anchor, before, after }));
            }
        }
        let mut by_anchor: BTreeMap<u128, Vec<usize>> = BTreeMap::new();
        for (index, phrase) in phrases.iter().enumerate() {
            for (letters, _) in &phrase.anchor.words {
                by_anchor.entry(*letters).or_default().push(index);
            }
        }
        anchors.sort_unstable();
        anchors.dedup();
        debug_assert!(anchors.iter().all(|anchor| anchor.len() >= 4), "an anchor is too short");
        let needles = anchors.iter().map(|anchor| anchor.as_bytes().into()).collect();
        let sieve = Sieve::new(needles, |next| next.is_ascii() && !next.is_ascii_alphanumeric());
        Self { sieve, phrases, by_anchor }
    }
}

fn slot(spellings: &[&str], negated: bool) -> Slot {
    let word = |spelling: &&str| {
        let (sign, letters) = match spelling.as_bytes() {
            [sign, letters @ ..] if !sign.is_ascii_alphanumeric() => (*sign, letters),
            letters => (0, letters),
        };
        debug_assert!(sign != b'$' && letters.len() <= LONGEST_WORD, "not a word: {spelling}");
        (pack(letters), sign)
    };
    let mut words: Vec<_> = spellings.iter().map(word).collect();
    words.sort_unstable();
    let bits = words.iter().fold(0, |bits, (letters, _)| bits | bit(*letters));
    Slot { words, bits, gap: 0, negated }
}

fn kind(head: &str) -> Kind {
    match head.split(['[', ' ']).nth(1) {
        Some("concealment") => Kind::Concealment,
        Some("credentials") => Kind::Credentials,
        Some("other-tools") => Kind::OtherTools,
        Some(_) | None => Kind::Order,
    }
}
