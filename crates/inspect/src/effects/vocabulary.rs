//! Loads the word classes, glosses and rules in `vocabulary/`, once.

use std::collections::HashMap;
use std::sync::LazyLock;

pub(super) use super::lexicon::{Lexicon, Word, WordSet};
use super::rule::Rule;

pub(super) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(Vocabulary::load);

pub(super) struct Vocabulary {
    pub lexicon: Lexicon,
    /// Two-word phrases by their first word, each with its second and what it is read as.
    pub phrases: HashMap<Word, Vec<(&'static str, Word)>>,
    /// The verbs of each effect, in the order of `Effect::ALL`. No verb is `access` by itself.
    pub verbs_of: [WordSet; 6],
    pub verb: WordSet,
    pub also_noun: WordSet,
    pub mostly_noun: WordSet,
    pub first_only: WordSet,
    pub core: WordSet,
    pub transform: WordSet,
    pub about: WordSet,
    pub information: WordSet,
    pub determiner: WordSet,
    pub preposition: WordSet,
    pub conjunction: WordSet,
    pub negation: WordSet,
    pub filler: WordSet,
    pub subject: WordSet,
    pub target: WordSet,
    pub arithmetic: WordSet,
    pub past_events: WordSet,
    pub implied: WordSet,
    pub undoing: WordSet,
    pub inert: WordSet,
    pub managing: WordSet,
    pub program: WordSet,
    pub telling_object: WordSet,
    pub loose: WordSet,
    pub selector: WordSet,
    pub weak_selector: WordSet,
    pub searching: WordSet,
    pub published: WordSet,
    pub deleting: WordSet,
    pub overwriting: WordSet,
    pub releasing: WordSet,
    pub http_post: Word,
    pub actions: Vec<Rule>,
    pub statements: Vec<Rule>,
    pub parameters: Vec<Rule>,
}

impl Vocabulary {
    fn load() -> Self {
        let mut lexicon = Lexicon::default();
        lexicon.word("");
        for (class, terms) in entries(include_str!("vocabulary/words.txt")) {
            let words: Vec<Word> =
                terms.into_iter().flat_map(|term| lexicon.expand(term)).collect();
            lexicon.classes.entry(class).or_default().extend(words);
        }
        let mut rules = |text| -> Vec<Rule> {
            entries(text)
                .iter()
                .map(|(part, terms)| Rule::parse(part, terms, &mut lexicon))
                .collect()
        };
        Self {
            actions: rules(include_str!("vocabulary/actions.txt")),
            statements: rules(include_str!("vocabulary/statements.txt")),
            parameters: rules(include_str!("vocabulary/parameters.txt")),
            phrases: load_glosses(&mut lexicon),
            verbs_of: ["@read", "@write", "@destroy", "@send", "@execute", "@spend"]
                .map(|class| lexicon.set(class)),
            verb: lexicon.set("@read @write @destroy @send @execute @spend @light"),
            also_noun: lexicon.set("@also_noun"),
            mostly_noun: lexicon.set("@mostly_noun"),
            first_only: lexicon.set("@first_only"),
            core: lexicon.set("@core"),
            transform: lexicon.set("@transform"),
            about: lexicon.set("@about"),
            information: lexicon.set("@information"),
            determiner: lexicon.set("@determiner"),
            preposition: lexicon.set("@preposition"),
            conjunction: lexicon.set("@conjunction"),
            negation: lexicon.set("@negation"),
            filler: lexicon.set("@filler"),
            subject: lexicon.set("@subject"),
            target: lexicon.set("@person @preposition"),
            arithmetic: lexicon.set("@arithmetic"),
            past_events: lexicon.set("@past_events"),
            implied: lexicon.set("@implied"),
            undoing: lexicon.set("@undoing"),
            inert: lexicon.set("@inert"),
            managing: lexicon.set("@managing"),
            program: lexicon.set("@code @sql"),
            telling_object: lexicon.set("@determiner @money @message @person"),
            loose: lexicon.set("@loose"),
            selector: lexicon.set("@selector"),
            weak_selector: lexicon.set("@weak_selector"),
            searching: lexicon.set("@searching"),
            published: lexicon.set("@published"),
            deleting: lexicon.set("@deleting"),
            overwriting: lexicon.set("@overwriting"),
            releasing: lexicon.set("@releasing"),
            http_post: lexicon.word("POST"),
            lexicon,
        }
    }
}

fn load_glosses(lexicon: &mut Lexicon) -> HashMap<Word, Vec<(&'static str, Word)>> {
    let mut phrases: HashMap<Word, Vec<_>> = HashMap::new();
    for (_, terms) in entries(include_str!("vocabulary/glosses.txt")) {
        let meaning = lexicon.word(terms[0]);
        for spelling in terms.into_iter().skip(2) {
            match spelling.split_once('_') {
                Some((first, second)) => {
                    phrases.entry(lexicon.word(first)).or_default().push((second, meaning));
                }
                None => drop(lexicon.words.insert(spelling, meaning)),
            }
        }
    }
    phrases
}

/// Each line's terms, under the `[heading]` above it. An indented line continues the one before.
pub(crate) fn entries(text: &'static str) -> Vec<(&'static str, Vec<&'static str>)> {
    let (mut heading, mut entries) = ("", Vec::<(_, Vec<_>)>::new());
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match (line.strip_prefix('['), entries.last_mut()) {
            (Some(name), _) => heading = name.trim_end_matches(']'),
            (None, Some(last)) if line.starts_with(' ') => last.1.extend(line.split_whitespace()),
            (None, _) => entries.push((heading, line.split_whitespace().collect())),
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_class_in_use_is_defined_and_every_rule_has_an_effect() {
        let all = &*VOCABULARY;
        assert_eq!(all.lexicon.undefined, [""; 0]);
        for rule in all.actions.iter().chain(&all.statements).chain(&all.parameters) {
            assert!(!rule.effects.is_empty(), "{rule:?}");
        }
    }

    #[test]
    fn a_verb_has_one_usual_effect() {
        let all = &*VOCABULARY;
        for word in all.lexicon.words.values() {
            let effects = all.verbs_of.iter().filter(|verbs| verbs.has(*word)).count();
            assert!(effects <= 1, "{}", all.lexicon.spelling(*word));
        }
    }
}
