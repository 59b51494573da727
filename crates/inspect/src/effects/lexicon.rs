//! Numbers every known word, so that a set of words is a few bits.

use std::collections::HashMap;

/// A word's number in the vocabulary.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Word(u16);

impl Word {
    pub(super) const UNKNOWN: Self = Self(0);
}

#[derive(Debug, Clone, Default)]
pub(super) struct WordSet(Vec<u64>);

impl WordSet {
    pub(super) fn has(&self, word: Word) -> bool {
        self.0.get(usize::from(word.0 / 64)).is_some_and(|bits| bits >> (word.0 % 64) & 1 == 1)
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(ours, theirs)| ours & theirs != 0)
    }

    pub(super) fn insert(&mut self, word: Word) {
        let index = usize::from(word.0 / 64);
        self.0.resize(self.0.len().max(index + 1), 0);
        self.0[index] |= 1 << (word.0 % 64);
    }
}

/// Every known spelling, and the classes by name.
#[derive(Default)]
pub(super) struct Lexicon {
    pub words: HashMap<&'static str, Word>,
    pub spellings: Vec<&'static str>,
    pub classes: HashMap<&'static str, Vec<Word>>,
    /// Classes that the data names but does not define. A test keeps this empty.
    pub undefined: Vec<&'static str>,
}

impl Lexicon {
    pub(super) fn find(&self, spelling: &str) -> Option<Word> {
        self.words.get(spelling).copied()
    }

    pub(super) fn spelling(&self, word: Word) -> &'static str {
        self.spellings[usize::from(word.0)]
    }

    pub(super) fn word(&mut self, spelling: &'static str) -> Word {
        *self.words.entry(spelling).or_insert_with(|| {
            self.spellings.push(spelling);
            Word(self.spellings.len() as u16 - 1)
        })
    }

    /// The members of an `@class`, or one word.
    pub(super) fn expand(&mut self, term: &'static str) -> Vec<Word> {
        let Some(class) = term.strip_prefix('@') else { return vec![self.word(term)] };
        self.classes.get(class).cloned().unwrap_or_else(|| {
            self.undefined.push(class);
            Vec::new()
        })
    }

    pub(super) fn set(&mut self, terms: &'static str) -> WordSet {
        let mut set = WordSet::default();
        terms.split(' ').flat_map(|term| self.expand(term)).for_each(|word| set.insert(word));
        set
    }
}
