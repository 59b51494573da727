//! Loads the words in `vocabulary/`, once.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::role::Role;
use crate::effects::entries;

pub(super) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(Vocabulary::load);

/// No word or phrase of the vocabulary is longer.
const LONGEST: usize = 32;

pub(super) struct Vocabulary {
    /// By the words of a parameter's name.
    names: HashMap<&'static str, Role>,
    /// By the words of a parameter's description.
    hints: HashMap<&'static str, Role>,
    classes: HashMap<&'static str, HashSet<&'static str>>,
}

impl Vocabulary {
    fn load() -> Self {
        let mut classes = HashMap::<_, HashSet<_>>::new();
        for text in [include_str!("vocabulary/words.txt"), include_str!("vocabulary/sql.txt")] {
            for (class, words) in entries(text) {
                classes.entry(class).or_default().extend(words);
            }
        }
        Self {
            names: roles(include_str!("vocabulary/names.txt")).collect(),
            hints: roles(include_str!("vocabulary/hints.txt")).collect(),
            classes,
        }
    }

    /// Whether a class has this word, in any case.
    pub(super) fn is(&self, class: &str, word: &str) -> bool {
        debug_assert!(self.classes.contains_key(class), "{class}");
        let has = |word: &str| self.classes.get(class)?.get(word).copied();
        in_lower_case(&[word], has).is_some()
    }

    /// The same for a word that may be in the plural.
    pub(super) fn is_noun(&self, class: &str, word: &str) -> bool {
        singulars(word).any(|word| self.is(class, word))
    }

    pub(super) fn role_of_name(&self, phrase: &[&str]) -> Option<Role> {
        role_in(&self.names, phrase)
    }

    pub(super) fn role_of_hint(&self, phrase: &[&str]) -> Option<Role> {
        role_in(&self.hints, phrase)
    }
}

fn roles(text: &'static str) -> impl Iterator<Item = (&'static str, Role)> {
    entries(text).into_iter().flat_map(|(heading, words)| {
        let role = Role::named(heading);
        debug_assert!(role.is_some(), "{heading}");
        words.into_iter().filter_map(move |word| Some((word, role?)))
    })
}

fn role_in(roles: &HashMap<&str, Role>, phrase: &[&str]) -> Option<Role> {
    in_lower_case(phrase, |joined| singulars(joined).find_map(|it| roles.get(it).copied()))
}

fn singulars(word: &str) -> impl Iterator<Item = &str> {
    [Some(word), word.strip_suffix('s'), word.strip_suffix("es")].into_iter().flatten()
}

/// Looks words up, joined and in lower case, without allocating.
fn in_lower_case<T>(words: &[&str], look_up: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let (mut buffer, mut length) = ([0; LONGEST], 0);
    for word in words {
        buffer.get_mut(length..length + word.len())?.copy_from_slice(word.as_bytes());
        length += word.len();
    }
    buffer.make_ascii_lowercase();
    look_up(str::from_utf8(&buffer[..length]).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_one_role() {
        let mut seen = HashSet::new();
        for (word, _) in roles(include_str!("vocabulary/names.txt")) {
            assert!(seen.insert(word) && word.len() <= LONGEST, "{word}");
        }
    }
}
