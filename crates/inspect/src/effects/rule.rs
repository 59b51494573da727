//! One line of a rule file: some words, conditions on the words around them, and effects.

use super::lexicon::{Lexicon, WordSet};
use super::{Effect, Effects};

/// Where a condition looks. Each rule file says what that means for its own rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Object,
    /// The last word of the object.
    Head,
    Clause,
    Anywhere,
}

#[derive(Debug)]
pub(super) struct Condition {
    pub scope: Scope,
    pub is_wanted: bool,
    pub words: WordSet,
}

#[derive(Debug)]
pub(super) struct Rule {
    pub heading: &'static str,
    pub words: WordSet,
    pub conditions: Vec<Condition>,
    pub effects: Effects,
    pub is_sure: bool,
    /// It adds to whatever consequential effects are found otherwise.
    pub is_extra: bool,
}

impl Rule {
    pub(super) fn parse(
        heading: &'static str,
        terms: &[&'static str],
        lexicon: &mut Lexicon,
    ) -> Self {
        let mut halves = terms.split(|term| *term == "=>");
        let (pattern, result) = (halves.next().unwrap_or(&[]), halves.next().unwrap_or(&[]));
        let (mut words, mut conditions) = (WordSet::default(), Vec::<Condition>::new());
        for term in pattern {
            let (scope, is_wanted) = match *term {
                "+" => (Scope::Object, true),
                "!" => (Scope::Object, false),
                "$" => (Scope::Head, true),
                "~" => (Scope::Clause, true),
                "-" => (Scope::Clause, false),
                "&" => (Scope::Anywhere, true),
                _ => {
                    let set = conditions.last_mut().map_or(&mut words, |last| &mut last.words);
                    lexicon.expand(term).into_iter().for_each(|word| set.insert(word));
                    continue;
                }
            };
            conditions.push(Condition { scope, is_wanted, words: WordSet::default() });
        }
        let effects = result.iter().filter_map(|name| Effect::named(name)).collect();
        let (is_sure, is_extra) = (!result.contains(&"maybe"), result.contains(&"also"));
        Self { heading, words, conditions, effects, is_sure, is_extra }
    }

    /// `is_found` says whether any of a condition's words stands where the condition looks.
    pub(super) fn fits(&self, is_found: impl Fn(&Condition) -> bool) -> bool {
        self.conditions.iter().all(|condition| is_found(condition) == condition.is_wanted)
    }

    pub(super) fn only_adds(&self) -> bool {
        self.is_extra || self.conditions.iter().any(|condition| condition.scope == Scope::Anywhere)
    }
}
