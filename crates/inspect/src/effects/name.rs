//! Finds the verb of a name and what it acts on, whichever comes first.

use super::Effect;
use super::action::{Action, Finding, before_preposition, is_reading_verb, nouniness};
use super::vocabulary::{VOCABULARY, WordSet};
use super::words::{Form, Token, any};

/// Words around a verb that are searched for its object. It keeps the work linear.
const REACH: usize = 12;

/// A finding for each action in the name: `search_and_replace` has two. `implied_object` is the
/// tool's own name, where this is the name of one of its modes.
pub(super) fn findings(
    name: &[Token],
    implied_object: &[Token],
    anywhere: &WordSet,
) -> Vec<Finding> {
    let (mut findings, mut start) = (Vec::new(), 0);
    for part in name.split(|token| token.is(&VOCABULARY.conjunction)) {
        let verb = verb_of(part).filter(|at| start == 0 || nouniness(&part[*at]) < 2);
        if let Some(at) = verb {
            let before = &name[(start + at).saturating_sub(REACH)..start + at];
            let after = &name[start + at + 1..name.len().min(start + at + REACH)];
            let implied = &implied_object[..implied_object.len().min(REACH)];
            // With nothing after the verb, the order is noun first: `comments_create`.
            let object = match (before_preposition(after), before) {
                ([], []) if after.is_empty() => implied,
                ([], _) => before,
                (object, _) => object,
            };
            let clause = [before, &[part[at]], after].concat();
            let action = Action { verb: part[at], object, clause: &clause, anywhere };
            findings.extend(action.finding().map(|finding| weighed(finding, part, at)));
        }
        start += part.len() + 1;
    }
    if !findings.iter().any(|finding| finding.is_sure) {
        let last = name.last().filter(|last| last.is(&VOCABULARY.implied));
        findings.extend(last.map(|last| Finding::sure(Effect::Execute, last.spelling())));
    }
    findings
}

fn verb_of(part: &[Token]) -> Option<usize> {
    let vocabulary = &*VOCABULARY;
    let mut best: Option<usize> = None;
    for (at, token) in part.iter().enumerate() {
        if best.is_some_and(|best| nouniness(&part[best]) < 2) && token.is(&vocabulary.preposition)
        {
            break;
        }
        let is_verb =
            token.is(&vocabulary.verb) && matches!(token.form, Form::Base | Form::Foreign);
        let has_object = at + 1 < part.len();
        if !is_verb || (at > usize::from(has_object) && token.is(&vocabulary.first_only)) {
            continue;
        }
        if best.is_none_or(|best| outranks(part, at, best)) {
            best = Some(at);
        }
    }
    best
}

/// Whether a later word is more likely the verb than an earlier one.
fn outranks(part: &[Token], later: usize, earlier: usize) -> bool {
    let (is_last, is_next) = (later + 1 == part.len(), later == earlier + 1);
    let (later, earlier) = (&part[later], &part[earlier]);
    let is_core = |token: &Token| token.is(&VOCABULARY.core);
    match (nouniness(earlier), is_reading_verb(earlier)) {
        (0, true) => is_plain_change(later) && is_last && is_next && !is_core(earlier),
        (0, false) => false,
        // `list_deploy_targets` lists, but `list_add_item` adds.
        (1, true) => is_plain_change(later) && (is_last || is_next),
        (1, false) => nouniness(later) == 0 && (is_core(later) || !is_reading_verb(later)),
        _ if earlier.spelling() == "draft" && is_next => {
            nouniness(later) == 0 || is_reading_verb(later)
        }
        _ => nouniness(later) < 2,
    }
}

fn is_plain_change(token: &Token) -> bool {
    token.is(&VOCABULARY.core) && nouniness(token) == 0 && !is_reading_verb(token)
}

/// Makes a finding unsure where the word taken for the verb may be a noun: `transfer_status`.
fn weighed(finding: Finding, part: &[Token], at: usize) -> Finding {
    let (vocabulary, verb, after) = (&*VOCABULARY, &part[at], &part[at + 1..]);
    let is_alone = part.len() == 1;
    if finding.effects == Effect::Execute.into() && (is_alone || nouniness(verb) == 0) {
        return Finding { is_sure: true, ..finding };
    }
    let is_about = before_preposition(after).last().is_some_and(|last| {
        last.is(&vocabulary.about) || (is_reading_verb(last) && last.is(&vocabulary.core))
    });
    let is_doubtful = match (nouniness(verb), verb.spelling()) {
        // Alone, it is as often arithmetic.
        (_, "add") => is_alone && finding.object.is_none(),
        (0, _) => false,
        (_, "post") if after.first().is_some_and(|next| next.spelling() == "status") => false,
        (1, _) if is_reading_verb(verb) => any(&part[..at], &vocabulary.verb),
        // `edit_history` may list edits, but `edit_user_info` edits.
        (1, "edit" | "change" | "patch") if at == 0 && after.len() > 1 => false,
        (1, _) => is_about && !verb.is(&vocabulary.core),
        _ if is_about => true,
        _ if finding.object.is_some() => false,
        _ if is_reading_verb(verb) => true,
        _ if is_alone => verb.is(&vocabulary.information),
        _ => {
            // `order_pizza` gives an order; `book_reviews` and `order_tracking` do not.
            let is_thing = |last: &Token| {
                last.form == Form::Base
                    && !last.is(&vocabulary.information)
                    && !last.is(&vocabulary.verb)
            };
            let is_aimed = after.first().is_some_and(|next| next.is(&vocabulary.target));
            !(is_aimed || (at == 0 && after.last().is_some_and(is_thing)))
        }
    };
    if is_doubtful { finding.unsure() } else { finding }
}

/// What a name with no verb suggests: `weather_forecast` and `projects` hand something back.
pub(super) fn suggestion(name: &[Token]) -> Option<Finding> {
    let noun = name.iter().rev().find(|token| token.is(&VOCABULARY.information));
    let plural = name
        .last()
        .filter(|last| last.form == Form::S && (nouniness(last) > 0 || !last.is(&VOCABULARY.verb)));
    noun.or(plural).map(|noun| Finding::sure(Effect::Read, noun.spelling()).unsure())
}

/// Whether the name ends in a word such as `status` or `history`.
pub(super) fn is_about_something(name: &[Token]) -> bool {
    name.last().is_some_and(|last| last.is(&VOCABULARY.about))
}
