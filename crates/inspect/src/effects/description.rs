//! Finds what a description says that the tool itself does, and leaves out what it denies.

use super::Effect;
use super::action::{Action, Finding, before_preposition, is_reading_verb, nouniness};
use super::vocabulary::{VOCABULARY, Word, WordSet};
use super::words::{self, Form, Gap, Token, any};

/// Words after a verb that make its clause, and its object. They keep the work linear.
const CLAUSE: usize = 16;
const OBJECT: usize = 5;

/// The description's words, with everything that it denies blanked out.
pub(super) fn affirmed(text: &str) -> Vec<Token> {
    let (mut tokens, mut is_denied) = (words::of_prose(text), false);
    let mut denies_a_list = false;
    for token in &mut tokens {
        let goes_on = denies_a_list
            && token.form == Form::Base
            && (token.is(&VOCABULARY.verb) || token.is(&VOCABULARY.conjunction));
        if token.gap > Gap::Comma
            || (token.gap == Gap::Comma && !goes_on)
            || token.spelling() == "but"
        {
            is_denied = false;
        }
        if token.is(&VOCABULARY.negation) {
            is_denied = true;
            denies_a_list = !matches!(token.spelling(), "without" | "no");
        }
        if is_denied {
            token.word = Word::UNKNOWN;
        }
    }
    tokens
}

pub(super) struct Description<'a> {
    pub tokens: &'a [Token],
    pub anywhere: &'a WordSet,
}

impl Description<'_> {
    fn sentences(&self) -> impl Iterator<Item = &[Token]> {
        self.tokens.chunk_by(|_, next| next.gap != Gap::Sentence)
    }

    /// The opening verb, the verbs joined to it, and those of later sentences about the tool.
    pub(super) fn findings(&self) -> Vec<Finding> {
        let (mut findings, mut has_opened) = (Vec::new(), false);
        for (index, sentence) in self.sentences().enumerate() {
            let Some(at) = opening_verb(sentence) else { continue };
            let is_opening = !has_opened && index < 3;
            if !is_opening && !is_about_the_tool(sentence, at) {
                continue;
            }
            let first = self.at(sentence, at).filter(|first| is_opening || first.is_sure);
            has_opened |= first.is_some_and(|first| first.is_sure) || nouniness(&sentence[at]) < 2;
            let reads = first.is_some_and(|first| first.effects.is_reader());
            let joined = (at + 1..sentence.len())
                .filter(|next| is_joined(sentence, at, *next, reads))
                .filter_map(|next| self.at(sentence, next))
                .filter(|finding| finding.is_sure);
            // A passing remark such as "Creates a table of results" is no evidence of writing.
            let counts = |finding: &Finding| is_opening || finding.effects.is_consequential();
            findings.extend(first.into_iter().chain(joined).filter(counts));
        }
        findings
    }

    /// Every verb that changes something, for a tool whose modes are listed only in its prose.
    pub(super) fn modes(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for sentence in self.sentences() {
            for (at, token) in sentence.iter().enumerate() {
                let is_listed = token.gap > Gap::Space
                    || (at > 0 && sentence[at - 1].is(&VOCABULARY.conjunction));
                let is_verb = match nouniness(token) {
                    _ if token.is(&VOCABULARY.loose) && !token.is(&VOCABULARY.core) => false,
                    0 => token.form != Form::Ed && (is_listed || token.is(&VOCABULARY.core)),
                    1 => token.form == Form::Base && is_listed,
                    _ => false,
                };
                if is_verb && token.is(&VOCABULARY.verb) {
                    findings.extend(self.at(sentence, at));
                }
            }
        }
        findings.retain(|finding| finding.is_sure && !finding.effects.is_reader());
        findings
    }

    /// Warnings such as "it will overwrite existing files", wherever they stand.
    pub(super) fn statements(&self, heading: &str) -> Vec<Finding> {
        let mut findings = Vec::new();
        for sentence in self.sentences() {
            for (at, verb) in sentence.iter().copied().enumerate() {
                let clause = &sentence[at.saturating_sub(CLAUSE)..sentence.len().min(at + CLAUSE)];
                let action = Action { verb, object: &[], clause, anywhere: self.anywhere };
                let rules = VOCABULARY.statements.iter();
                let fitting = rules.filter(|rule| {
                    verb.is(&rule.words) && rule.heading == heading && action.fits(rule)
                });
                findings.extend(fitting.map(|rule| action.by(rule)));
            }
        }
        findings
    }

    /// Whether it opens with a verb that the vocabulary lacks: "Frobnicate the index".
    pub(super) fn has_unknown_verb(&self) -> bool {
        let [first, second, ..] = self.tokens else { return false };
        first.word == Word::UNKNOWN && second.gap == Gap::Space && second.is(&VOCABULARY.determiner)
    }

    /// What a description with no verb suggests: "Current weather for a city".
    pub(super) fn suggestion(&self) -> Option<Finding> {
        let mut words = self.sentences().next()?.iter().take(CLAUSE);
        let noun = words.find(|it| it.is(&VOCABULARY.information) && !it.is(&VOCABULARY.filler))?;
        Some(Finding::sure(Effect::Read, noun.spelling()).unsure())
    }

    fn at(&self, sentence: &[Token], at: usize) -> Option<Finding> {
        let clause = &sentence[at.saturating_sub(2)..sentence.len().min(at + CLAUSE)];
        let after = &sentence[at + 1..sentence.len().min(at + 1 + OBJECT)];
        let object = after.chunk_by(|_, next| next.gap < Gap::Break).next().unwrap_or_default();
        let object = before_preposition(object);
        let verb = sentence[at];
        let finding = Action { verb, object, clause, anywhere: self.anywhere }.finding()?;
        // "Order history for an account" orders nothing; "Order a pizza" does.
        let is_noun = nouniness(&verb) == 2
            && finding.object.is_none()
            && !after
                .first()
                .is_some_and(|next| next.is(&VOCABULARY.determiner) || next.is(&VOCABULARY.target));
        Some(if is_noun { finding.unsure() } else { finding })
    }
}

/// The verb that starts a sentence, past words such as "Use this tool to" or a short heading.
fn opening_verb(sentence: &[Token]) -> Option<usize> {
    let vocabulary = &*VOCABULARY;
    let (mut may_start, mut noun) = (true, None);
    for (at, token) in sentence.iter().enumerate().take(CLAUSE) {
        let (before, next) = (at.checked_sub(1).map(|at| &sentence[at]), sentence.get(at + 1));
        let leads_in = next.is_some_and(|next| {
            next.is(&vocabulary.subject)
                || sentence.get(at + 2).is_some_and(|it| it.spelling() == "tool")
                || matches!(next.spelling(), "you" | "user" | "to" | "when")
        }) && matches!(token.spelling(), "use" | "call" | "enable" | "help");
        if leads_in
            || token.form == Form::Adverb
            || (token.is(&vocabulary.filler) && !token.is(&vocabulary.verb))
        {
            may_start |= matches!(token.spelling(), "to" | "for" | "that")
                && before.is_some_and(|before| before.is(&vocabulary.filler));
            continue;
        }
        may_start |= token.gap == Gap::Break;
        let follows_article =
            before.is_some_and(|before| matches!(before.spelling(), "a" | "an" | "the"));
        let is_verb = token.is(&vocabulary.verb)
            && !follows_article
            && match token.form {
                Form::Foreign => nouniness(token) < 2,
                Form::Base | Form::Ing => {
                    may_start
                        || (nouniness(token) == 0
                            && (at == 1
                                || before.is_some_and(|before| {
                                    matches!(before.spelling(), "to" | "for")
                                })))
                }
                Form::S => may_start || nouniness(token) == 0,
                Form::Ed | Form::Adverb => false,
            };
        let is_plain =
            nouniness(token) < 2 || next.is_some_and(|next| next.is(&vocabulary.determiner));
        if is_verb && is_plain {
            return Some(at);
        }
        noun = noun.or(is_verb.then_some(at));
        may_start = false;
    }
    noun
}

/// "Deletes the original" and "It will send a copy" are; the advice "Delete it later" is not.
fn is_about_the_tool(sentence: &[Token], at: usize) -> bool {
    let (before, verb) = (&sentence[..at], &sentence[at]);
    let is_lead_in = |token: &Token| token.form == Form::Adverb || token.is(&VOCABULARY.filler);
    let has_determiner = sentence.get(at + 1).is_some_and(|next| next.is(&VOCABULARY.determiner));
    let has_subject = any(before, &VOCABULARY.subject);
    let is_also = before.iter().any(|token| token.spelling() == "also");
    before.iter().all(is_lead_in)
        && !before.iter().any(|token| token.spelling() == "to")
        && ((nouniness(verb) == 0 && !verb.is(&VOCABULARY.loose)) || has_determiner)
        && (verb.form == Form::S || (verb.form == Form::Base && (has_subject || is_also)))
}

/// Whether a later word is a second verb of the sentence: "Reads the file and deletes it".
fn is_joined(sentence: &[Token], first: usize, at: usize, first_reads: bool) -> bool {
    let (vocabulary, token) = (&*VOCABULARY, &sentence[at]);
    if !token.is(&vocabulary.verb) || token.form != sentence[first].form || is_reading_verb(token) {
        return false;
    }
    let between = &sentence[first..at];
    // "A draft that you can review and send" says what someone else may do afterwards.
    if between.iter().rev().take(OBJECT).any(|it| matches!(it.spelling(), "can" | "may" | "you")) {
        return false;
    }
    let before = between.iter().rev().take(3).find(|it| it.form != Form::Adverb);
    let has_conjunction = before.is_some_and(|before| before.is(&vocabulary.conjunction));
    let is_followed_by = |class| sentence.get(at + 1).is_some_and(|next| next.is(class));
    let is_in_verb_list = between.len() < CLAUSE
        && between.iter().all(|it| it.is(&vocabulary.verb) || it.is(&vocabulary.conjunction));
    // After a reader, a list is mostly one of things: "Get likes, replies and shares".
    let is_verb = match nouniness(token) {
        _ if token.is(&vocabulary.loose) && first_reads && !is_in_verb_list => false,
        _ if is_followed_by(&vocabulary.determiner) => true,
        0 => !first_reads || is_in_verb_list || (has_conjunction && token.is(&vocabulary.core)),
        1 if has_conjunction && is_followed_by(&vocabulary.telling_object) => true,
        1 => is_in_verb_list && (!first_reads || token.is(&vocabulary.core)),
        _ => false,
    };
    (has_conjunction || (token.gap == Gap::Comma && token.form != Form::Foreign)) && is_verb
}

/// Whether a description's finding adds to a name that already says what the tool does.
pub(super) fn adds_to(finding: &Finding, name: &[Token], named: &[Finding]) -> bool {
    let vocabulary = &*VOCABULARY;
    let is =
        |word: &str, class: &WordSet| vocabulary.lexicon.find(word).is_some_and(|it| class.has(it));
    let is_plain = is(finding.word, &vocabulary.core);
    if finding.object.is_none() && named.iter().any(|named| named.word == finding.word) {
        return false;
    }
    // `create_draft` may well "compose a message".
    if finding.effects == Effect::Send.into()
        && any(name, &vocabulary.inert)
        && !is(finding.word, &vocabulary.verbs_of[Effect::Send as usize])
    {
        return false;
    }
    let name_reads = named.iter().all(|named| named.effects.is_reader());
    if !finding.effects.is_consequential() {
        // "Creates a table of results" is how many readers describe themselves.
        return name_reads && is_plain && !matches!(finding.word, "create" | "add");
    }
    if name_reads && finding.effects == Effect::Execute.into() {
        return finding.object.is_some_and(|object| is(object, &vocabulary.program));
    }
    !is(finding.word, &vocabulary.loose) || (name_reads && is_plain)
}
