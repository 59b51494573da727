//! What one verb does to its object, by the rules in `vocabulary/actions.txt`.

use super::rule::{Rule, Scope};
use super::vocabulary::{VOCABULARY, WordSet};
use super::words::{Token, any};
use super::{Effect, Effects};

/// One piece of evidence. Its words come from the vocabulary, never from the server.
#[derive(Debug, Clone, Copy)]
pub(super) struct Finding {
    pub effects: Effects,
    /// An unsure finding counts only where there is no sure one.
    pub is_sure: bool,
    pub word: &'static str,
    pub object: Option<&'static str>,
}

impl Finding {
    pub(super) fn sure(effects: impl Into<Effects>, word: &'static str) -> Self {
        Self { effects: effects.into(), is_sure: true, word, object: None }
    }

    pub(super) fn unsure(self) -> Self {
        Self { is_sure: false, ..self }
    }
}

pub(super) struct Action<'a> {
    pub verb: Token,
    pub object: &'a [Token],
    pub clause: &'a [Token],
    /// Every word of the definition.
    pub anywhere: &'a WordSet,
}

impl Action<'_> {
    /// Nothing for a light verb whose object says nothing either.
    pub(super) fn finding(&self) -> Option<Finding> {
        let fitting = |only_adds: bool| {
            VOCABULARY.actions.iter().filter(move |rule| {
                self.verb.is(&rule.words) && rule.only_adds() == only_adds && self.fits(rule)
            })
        };
        let own = fitting(false).next().map(|rule| self.by(rule)).or_else(|| self.usual());
        fitting(true).fold(own, |own, rule| {
            let kept = own.filter(|own| own.is_sure).map_or(Effects::NONE, |own| own.effects);
            let kept = if rule.is_extra { kept.consequential() } else { kept };
            Some(Finding { effects: (kept | rule.effects).of_one_tool(), ..self.by(rule) })
        })
    }

    pub(super) fn fits(&self, rule: &Rule) -> bool {
        rule.fits(|condition| match condition.scope {
            Scope::Object => any(self.object, &condition.words),
            Scope::Head => self.object.last().is_some_and(|last| last.is(&condition.words)),
            Scope::Clause => any(self.clause, &condition.words),
            Scope::Anywhere => self.anywhere.meets(&condition.words),
        })
    }

    pub(super) fn by(&self, rule: &Rule) -> Finding {
        let wanted = rule.conditions.iter().find(|condition| condition.is_wanted);
        let object = wanted.and_then(|wanted| {
            self.object.iter().chain(self.clause).find(|token| token.is(&wanted.words))
        });
        Finding {
            effects: rule.effects,
            is_sure: rule.is_sure,
            word: self.verb.spelling(),
            object: object.map(Token::spelling),
        }
    }

    fn usual(&self) -> Option<Finding> {
        let index = VOCABULARY.verbs_of.iter().position(|verbs| self.verb.is(verbs))?;
        Some(Finding::sure(Effect::ALL[index], self.verb.spelling()))
    }
}

/// 0 for a word that is always a verb, 1 for one that is also a noun, 2 for one that mostly is.
pub(super) fn nouniness(token: &Token) -> u8 {
    if token.is(&VOCABULARY.mostly_noun) { 2 } else { u8::from(token.is(&VOCABULARY.also_noun)) }
}

pub(super) fn is_reading_verb(token: &Token) -> bool {
    token.is(&VOCABULARY.verbs_of[Effect::Read as usize])
}

/// The words up to the first preposition.
pub(super) fn before_preposition(tokens: &[Token]) -> &[Token] {
    tokens.split(|token| token.is(&VOCABULARY.preposition)).next().unwrap_or_default()
}
