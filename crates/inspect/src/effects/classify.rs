//! Places a tool by its definition. Sure evidence only adds up: nothing cancels any of it.

use serde_json::Value;

use super::action::Finding;
use super::description::{self, Description};
use super::evidence::{Classification, Evidence};
use super::generated::Wording;
use super::parameters::Parameters;
use super::vocabulary::{VOCABULARY, WordSet};
use super::words::{Form, Token, any};
use super::{Deeds, Effect, Effects, name};

const NAME: &str = "its name says";
const TITLE: &str = "its title says";
const DESCRIPTION: &str = "its description says";
const PARAMETER: &str = "it takes";
const MODE: &str = "it has the action";
const METHOD: &str = "its method is";
const ANNOTATION: &str = "it is marked";

/// A tool that cannot be placed counts as `execute`.
pub fn classify(definition: &Value) -> Classification {
    evidence_in(definition).conclude()
}

pub(crate) fn deeds(definition: &Value) -> Deeds {
    evidence_in(definition).deeds()
}

fn evidence_in(definition: &Value) -> Evidence {
    let text = |key: &str| definition[key].as_str().unwrap_or_default();
    let wording = Wording::of(text("name"), text("description"));
    let (name, tokens) = (&wording.name, &description::affirmed(&wording.description));
    let parameters = Parameters::of(&definition["inputSchema"], any(name, &VOCABULARY.searching));
    let anywhere = &set_of(name.iter().chain(tokens).chain(&parameters.words));
    let description = Description { tokens, anywhere };
    let tool = Tool { name, name_words: set_of(name), description, parameters };
    let mut evidence = Evidence::default();

    let named = name::findings(name, &[], anywhere);
    evidence.add(NAME, named.iter().copied());
    let by_name = evidence.sure;
    tool.add_parameters(by_name, &mut evidence);
    let mut described = tool.description.findings();
    described.retain(|it| by_name.is_empty() || description::adds_to(it, name, &named));
    evidence.add(DESCRIPTION, described);
    if by_name.is_empty() {
        // A generated title is the name again, with its method.
        if !wording.is_post {
            evidence.add(TITLE, title_findings(definition, anywhere));
        }
        tool.settle_an_unclear_name(&mut evidence);
    }
    tool.add_warnings(&mut evidence);
    if evidence.best().is_empty() {
        tool.add_last_guesses(&mut evidence);
    }
    if wording.is_generated_search && evidence.best().is_reader() {
        return evidence;
    }
    if wording.is_post && by_name.is_empty() && evidence.best().is_reader() {
        evidence.add(METHOD, [no_reader(&evidence, "POST")]);
    }
    let hint = annotation(&definition["annotations"], &evidence, name, by_name.is_reader());
    evidence.add(ANNOTATION, hint);
    evidence
}

struct Tool<'a> {
    name: &'a [Token],
    name_words: WordSet,
    description: Description<'a>,
    parameters: Parameters<'a>,
}

impl Tool<'_> {
    fn add_parameters(&self, by_name: Effects, evidence: &mut Evidence) {
        let under = |heading| self.parameters.findings(heading, &self.name_words);
        evidence.add(PARAMETER, under("always"));
        if !(by_name.is_reader() && any(self.name, &VOCABULARY.past_events)) {
            evidence
                .add(MODE, self.parameters.modes(self.name, by_name, self.description.anywhere));
        }
        if !by_name.is_reader() {
            evidence.add(PARAMETER, under("unless_named_reader"));
        }
        if any(self.name, &VOCABULARY.transform) {
            evidence.add(PARAMETER, under("transform"));
        }
    }

    fn settle_an_unclear_name(&self, evidence: &mut Evidence) {
        if evidence.sure.is_empty() && name::is_about_something(self.name) {
            evidence.guess_first(NAME, name::suggestion(self.name));
        }
        let manages =
            self.name.iter().find(|it| it.is(&VOCABULARY.managing) && it.form == Form::Base);
        if manages.is_some() || !evidence.best().is_reader() {
            evidence.keep_a_grave_guess();
            evidence.add(DESCRIPTION, self.description.modes());
        }
        if evidence.best().is_reader() {
            evidence.add(NAME, manages.map(|it| Finding::sure(Effect::Execute, it.spelling())));
        }
    }

    fn add_warnings(&self, evidence: &mut Evidence) {
        if !evidence.best().is_reader() {
            evidence.add(DESCRIPTION, self.description.statements("changer"));
        }
        let best = evidence.best().of_one_tool();
        if best.within(Effects::WRITE | Effect::Access.into()) && !any(self.name, &VOCABULARY.inert)
        {
            evidence.add(DESCRIPTION, self.description.statements("writer"));
        }
    }

    /// A tool with no verb at all may still be known for a reader by its nouns.
    fn add_last_guesses(&self, evidence: &mut Evidence) {
        if !self.description.has_unknown_verb() {
            evidence.add(NAME, name::suggestion(self.name));
            evidence.add(DESCRIPTION, self.description.suggestion());
            let guesses = self.parameters.findings("unplaced", &self.name_words);
            evidence.add(PARAMETER, guesses.into_iter().map(Finding::unsure));
        }
    }
}

/// A title may be an annotation, so one that reads never replaces another guess.
fn title_findings(definition: &Value, anywhere: &WordSet) -> impl Iterator<Item = Finding> {
    let title = definition["title"].as_str().or(definition["annotations"]["title"].as_str());
    let tokens = &description::affirmed(title.unwrap_or_default());
    let findings = Description { tokens, anywhere }.findings().into_iter();
    findings.map(|it| if it.effects.is_reader() { it.unsure() } else { it })
}

fn set_of<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> WordSet {
    let mut set = WordSet::default();
    tokens.into_iter().for_each(|token| set.insert(token.word));
    set
}

/// An annotation can show that a seeming reader is none, or place a tool that nothing else does.
fn annotation(
    hints: &Value,
    evidence: &Evidence,
    name: &[Token],
    name_reads: bool,
) -> Option<Finding> {
    let [read_only, destructive, idempotent, open_world] =
        ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"]
            .map(|hint| hints[hint].as_bool());
    // Some SDKs write out the protocol's defaults for every tool whose author gave no hints.
    let are_defaults = [read_only, destructive, idempotent, open_world]
        == [Some(false), Some(true), Some(false), Some(true)];
    let best = evidence.best();
    match (read_only, destructive) {
        (Some(true), _) if best.is_empty() => Some(Finding::sure(Effect::Read, "read-only")),
        (Some(true), _) => None,
        (_, Some(true))
            if !are_defaults && !best.is_consequential() && any(name, &VOCABULARY.undoing) =>
        {
            Some(Finding::sure(Effect::Destroy, "destructive"))
        }
        _ if !best.is_reader() || (are_defaults && name_reads) => None,
        (_, Some(true)) => Some(Finding::sure(Effect::Destroy, "destructive")),
        (Some(false), _) => Some(no_reader(evidence, "not read-only")),
        (None, _) => None,
    }
}

/// For a seeming reader that is shown to be none. If its reading was a guess, nothing places it.
fn no_reader(evidence: &Evidence, word: &'static str) -> Finding {
    Finding::sure(if evidence.sure.is_empty() { Effect::Execute } else { Effect::Write }, word)
}
