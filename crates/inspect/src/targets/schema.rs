//! Gives each parameter that a schema declares, at any depth, its role.

use std::collections::HashMap;

use serde_json::Value;

use super::role::Role;
use super::vocabulary::VOCABULARY;
use crate::effects::identifier_words;

/// The words of a description that say what the parameter is. Later ones say what it is for.
const OPENING: usize = 8;

pub(super) fn roles(schema: &Value) -> HashMap<String, Role> {
    let (mut roles, mut pending) = (HashMap::new(), vec![schema]);
    while let Some(part) = pending.pop() {
        pending.extend(part.as_array().into_iter().flatten());
        for (keyword, value) in part.as_object().into_iter().flatten() {
            match (keyword.as_str(), value) {
                ("properties", Value::Object(properties)) => {
                    for (name, property) in properties {
                        let role = role(name, resolved(property, schema));
                        let known = roles.entry(name.clone()).or_insert(role);
                        // Where a name is declared twice, the reading that finds more counts.
                        if matches!(*known, Role::Other | Role::Setting) || role == Role::Command {
                            *known = role;
                        }
                        pending.push(property);
                    }
                }
                ("default" | "examples" | "enum" | "const", _) => {}
                _ => pending.push(value),
            }
        }
    }
    roles
}

fn resolved<'a>(property: &'a Value, schema: &'a Value) -> &'a Value {
    let reference = property.get("$ref").unwrap_or(&property["allOf"][0]["$ref"]);
    let pointer = reference.as_str().and_then(|it| it.strip_prefix('#'));
    pointer.and_then(|it| schema.pointer(it)).unwrap_or(property)
}

/// The schema itself, its alternatives, and what a list of it holds.
fn forms(property: &Value) -> impl Iterator<Item = &Value> {
    let options = ["anyOf", "oneOf"].into_iter().filter_map(|key| property[key].as_array());
    [property].into_iter().chain(options.flatten()).flat_map(|form| [form, &form["items"]])
}

fn role(name: &str, property: &Value) -> Role {
    let named = Role::of_key(name);
    let fixed = forms(property)
        .flat_map(|form| form["enum"].as_array().into_iter().flatten().chain([&form["const"]]));
    let mut fixed = fixed.filter_map(Value::as_str).peekable();
    if fixed.peek().is_some() {
        let is_grave =
            |value| identifier_words(value).next().is_some_and(|it| VOCABULARY.is("grave", it));
        return match (named, fixed.any(is_grave)) {
            (Role::Command | Role::Code, _) | (Role::Setting | Role::Other, true) => Role::Action,
            (Role::Content | Role::Text | Role::Value | Role::Source | Role::Output, _) => {
                Role::Setting
            }
            _ => named,
        };
    }
    let format = forms(property).find_map(|form| match form["format"].as_str()? {
        "email" | "idn-email" => Some(Role::Person),
        "uri" | "url" | "iri" | "hostname" => Some(Role::Site),
        "path" | "file-path" => Some(Role::Path),
        "directory-path" => Some(Role::Folder),
        "password" => Some(Role::Password),
        "date" | "date-time" | "time" | "duration" => Some(Role::Setting),
        _ => None,
    });
    let description = property["description"].as_str().unwrap_or_default();
    let is_object = forms(property).any(|form| form.get("properties").is_some());
    match (named, format.or_else(|| hinted(description)).filter(|_| !is_object)) {
        (Role::Other | Role::Name | Role::Address | Role::Source, Some(hint)) => hint,
        (Role::Destination, Some(hint)) if hint != Role::Person => hint,
        (Role::Query | Role::Code | Role::Text | Role::Value, Some(Role::Sql)) => Role::Sql,
        (Role::Path, Some(Role::LocalProject)) => Role::LocalProject,
        (Role::Payer, Some(hint @ (Role::Person | Role::Account))) => hint,
        (Role::Query, _) if identifier_words(description).any(|it| it.starts_with("URL")) => {
            Role::Other
        }
        _ => named,
    }
}

fn hinted(description: &str) -> Option<Role> {
    let sentence = description.split(['.', '(', '\n']).next()?;
    let words: Vec<&str> = identifier_words(sentence).take(OPENING).collect();
    for at in 0..words.len() {
        let mut phrases = (1..=4).rev().filter_map(|length| words.get(at..at + length));
        if let Some(role) = phrases.find_map(|phrase| VOCABULARY.role_of_hint(phrase)) {
            return Some(role);
        }
        if VOCABULARY.is("aside", words[at]) {
            break;
        }
    }
    None
}
