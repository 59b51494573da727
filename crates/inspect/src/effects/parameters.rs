//! Finds what a tool's parameters give away: telling names, and the modes of an `action` enum.

use std::collections::HashSet;

use serde_json::Value;

use super::action::Finding;
use super::rule::Scope;
use super::vocabulary::{VOCABULARY, Word, WordSet};
use super::words::{self, Token, any};
use super::{Effect, Effects, description, name};

/// Levels of schema that are searched: enough for a request wrapper, or a list of steps.
const DEPTH: usize = 4;

#[derive(Default)]
pub(super) struct Parameters<'a> {
    /// Those with a name that the vocabulary knows.
    known: Vec<(Word, &'a Value)>,
    names: WordSet,
    /// The words that names are made of.
    pub words: Vec<Token>,
    definitions: Option<&'a Value>,
    is_search: bool,
}

impl<'a> Parameters<'a> {
    pub(super) fn of(schema: &'a Value, is_search: bool) -> Self {
        let definitions = schema.get("$defs").or(schema.get("definitions"));
        let mut parameters = Self { definitions, is_search, ..Self::default() };
        parameters.collect(schema, DEPTH);
        for definition in definitions.and_then(Value::as_object).into_iter().flatten() {
            parameters.collect(definition.1, 1);
        }
        parameters
    }

    fn collect(&mut self, schema: &'a Value, depth: usize) {
        let Some(depth) = depth.checked_sub(1) else { return };
        for (key, value) in schema.as_object().into_iter().flatten() {
            match (key.as_str(), value) {
                // Steps that a web search takes on the pages it finds, to load their text.
                ("properties", Value::Object(step))
                    if self.is_search && depth + 1 < DEPTH && step.contains_key("selector") => {}
                ("properties", Value::Object(properties)) => {
                    for (name, property) in properties {
                        self.add(name, property);
                        self.collect(property, depth);
                    }
                }
                ("items", _) => self.collect(value, depth),
                ("anyOf" | "oneOf" | "allOf", Value::Array(options)) => {
                    options.iter().for_each(|option| self.collect(option, depth));
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, name: &str, schema: &'a Value) {
        self.words.extend(words::of_name(name));
        let mut plain = name.to_ascii_lowercase();
        plain.retain(char::is_alphanumeric);
        if plain.ends_with("amount") && !plain.starts_with("min") && !plain.starts_with("max") {
            plain = "amount".to_owned();
        }
        if let Some(word) = VOCABULARY.lexicon.find(&plain).filter(|_| schema["type"] != "boolean")
        {
            self.known.push((word, schema));
            self.names.insert(word);
        }
    }

    /// The findings of the rules under one heading of `vocabulary/parameters.txt`.
    pub(super) fn findings(&self, heading: &str, tool_name: &WordSet) -> Vec<Finding> {
        let rules = VOCABULARY.parameters.iter().filter(|rule| rule.heading == heading);
        let findings = rules.filter_map(|rule| {
            let (word, _) = self.known.iter().find(|(word, schema)| {
                rule.words.has(*word)
                    // A `command` with fixed values is a choice of modes, not a command line.
                    && !(is_selector(*word) && schema.get("enum").is_some())
                    && rule.fits(|condition| match (condition.scope, condition.is_wanted) {
                        (Scope::Object, true) => self.names.meets(&condition.words),
                        (Scope::Clause, false) | (Scope::Anywhere, _) => tool_name.meets(&condition.words),
                        _ => any(&prose(schema), &condition.words),
                    })
            })?;
            Some(Finding::sure(rule.effects, VOCABULARY.lexicon.spelling(*word)))
        });
        findings.collect()
    }

    /// A finding for each value of a parameter that selects what the tool does.
    pub(super) fn modes(
        &self,
        tool_name: &[Token],
        named: Effects,
        anywhere: &WordSet,
    ) -> Vec<Finding> {
        let (reads, is_placed) = (named.is_reader(), !named.is_empty());
        let (mut findings, mut seen) = (Vec::new(), HashSet::new());
        for (word, schema) in &self.known {
            if !(is_selector(*word) || (!reads && VOCABULARY.weak_selector.has(*word))) {
                continue;
            }
            let schema = self.resolved(schema);
            if !seen.insert(std::ptr::from_ref(schema)) {
                continue;
            }
            let values = values(schema);
            let modes: Vec<Vec<Token>> = values.iter().copied().map(words::of_name).collect();
            if values.iter().any(|value| matches!(*value, "POST" | "PUT" | "PATCH")) {
                findings.push(Finding::sure(Effect::Execute, "request"));
            } else if !values.is_empty() && is_arithmetic(&modes) {
                findings.push(Finding::sure(Effect::Read, "calculate"));
            } else if !values.is_empty() {
                let is_order = is_selector(*word) && !is_placed;
                findings.extend(
                    of_modes(&modes, tool_name, anywhere, is_order)
                        .filter(|it| it.is_sure || !reads),
                );
            } else if is_selector(*word) && !reads {
                let tokens = &prose(schema);
                findings.extend(description::Description { tokens, anywhere }.modes());
            }
        }
        findings.iter_mut().for_each(|finding| finding.is_sure = true);
        findings
    }

    fn resolved(&self, schema: &'a Value) -> &'a Value {
        let reference = schema.get("$ref").unwrap_or(&schema["allOf"][0]["$ref"]);
        let name = reference.as_str().and_then(|path| path.rsplit('/').next());
        name.and_then(|name| self.definitions?.get(name)).unwrap_or(schema)
    }
}

/// Where the modes are all that is known, one that cannot be placed must not pass as a reader.
fn of_modes(
    modes: &[Vec<Token>],
    tool_name: &[Token],
    anywhere: &WordSet,
    is_order: bool,
) -> impl Iterator<Item = Finding> {
    let (mut findings, mut is_any_unplaced) = (Vec::new(), false);
    for mode in modes {
        let found = name::findings(mode, tool_name, anywhere);
        is_any_unplaced |= found.is_empty() && name::suggestion(mode).is_none();
        findings.extend(found);
    }
    let seems_to_read = !findings.is_empty() && findings.iter().all(|it| it.effects.is_reader());
    if is_order && is_any_unplaced && seems_to_read {
        findings.push(Finding::sure(Effect::Execute, "unknown"));
    }
    findings.into_iter()
}

fn is_selector(word: Word) -> bool {
    VOCABULARY.selector.has(word)
}

fn is_arithmetic(modes: &[Vec<Token>]) -> bool {
    modes.iter().any(|mode| any(mode, &VOCABULARY.arithmetic))
        && modes.iter().flatten().all(|token| {
            !token.is(&VOCABULARY.verb)
                || token.is(&VOCABULARY.arithmetic)
                || token.spelling() == "add"
        })
}

fn prose(schema: &Value) -> Vec<Token> {
    description::affirmed(schema["description"].as_str().unwrap_or_default())
}

/// The fixed values of a parameter, in each of the ways that schemas spell them.
fn values(schema: &Value) -> Vec<&str> {
    let options = ["anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    [schema, &schema["items"]]
        .into_iter()
        .chain(options)
        .flat_map(|option| {
            option["enum"].as_array().into_iter().flatten().chain([&option["const"]])
        })
        .filter_map(Value::as_str)
        .collect()
}
