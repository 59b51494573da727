//! Walks two tool definitions side by side, and files each difference under its heading.

use std::collections::HashSet;

use askfirst_wire::{Json, MAX_DEPTH};
use serde_json::Value;

use super::words::Budget;
use super::{Diff, ParameterDiff, ProseDiff, ValueDiff};
use crate::canonical;
use crate::schema::{self, Keyword};

/// The keywords that a parameter's row shows beside its type, each with the words for it.
const SHAPE: [(&str, &str); 14] = [
    ("$ref", "see"),
    ("enum", "one of"),
    ("const", "always"),
    ("default", "default"),
    ("format", "format"),
    ("pattern", "matching"),
    ("minimum", "at least"),
    ("maximum", "at most"),
    ("exclusiveMinimum", "above"),
    ("exclusiveMaximum", "below"),
    ("minLength", "least length"),
    ("maxLength", "greatest length"),
    ("minItems", "fewest items"),
    ("maxItems", "most items"),
];

/// Bytes of a parent's path that its children repeat. Without a limit, output is quadratic.
const LONGEST_PREFIX: usize = 200;

/// The same place in both definitions.
#[derive(Clone, Copy)]
struct Pair<'a>(Option<&'a Value>, Option<&'a Value>);

impl<'a> Pair<'a> {
    fn get(self, key: impl serde_json::value::Index) -> Self {
        Self(self.0.and_then(|value| value.get(&key)), self.1.and_then(|value| value.get(&key)))
    }

    fn sides(self) -> impl Iterator<Item = &'a Value> {
        self.1.into_iter().chain(self.0)
    }

    fn all(self, test: impl Fn(&Value) -> bool) -> bool {
        self.sides().all(test)
    }

    fn is_one_sided(self) -> bool {
        self.0.is_none() || self.1.is_none()
    }

    fn members(self) -> impl Iterator<Item = (&'a str, Self)> {
        let keys = |side: Option<&'a Value>| {
            side.and_then(Value::as_object).into_iter().flat_map(serde_json::Map::keys)
        };
        let removed = keys(self.0).filter(move |key| self.get(key).1.is_none());
        keys(self.1).chain(removed).map(move |key| (key.as_str(), self.get(key)))
    }

    /// Whether a difference here always shows as a difference between members.
    fn has_members(self) -> bool {
        self.all(Value::is_object) && self.members().next().is_some()
    }

    fn whole(self, name: String) -> Option<ValueDiff> {
        (self.0 != self.1).then(|| ValueDiff {
            name,
            before: self.0.map(json),
            after: self.1.map(json),
        })
    }
}

/// A place in the input or the output schema. The root has an empty path.
struct Place {
    is_input: bool,
    path: String,
}

impl Place {
    fn child(&self, joint: &str, name: &str) -> Self {
        let cut = self.path.ceil_char_boundary(self.path.len().saturating_sub(LONGEST_PREFIX));
        let path = match (self.path.as_str(), cut) {
            ("", _) if name.is_empty() => "\"\"".to_owned(),
            ("", _) => name.to_owned(),
            (path, 0) => format!("{path}{joint}{name}"),
            (path, _) => format!("…{}{joint}{name}", &path[cut..]),
        };
        Self { is_input: self.is_input, path }
    }

    fn label(&self) -> String {
        match (self.is_input, self.path.as_str()) {
            (true, "") => "inputSchema".to_owned(),
            (false, "") => "outputSchema".to_owned(),
            (true, path) => format!("parameter {path}"),
            (false, path) => format!("output {path}"),
        }
    }

    fn label_of(&self, keyword: &str) -> String {
        match keyword {
            "description" => self.label(),
            _ => format!("{}: {keyword}", crate::text::line(&self.label(), 2 * LONGEST_PREFIX)),
        }
    }
}

#[derive(Default)]
struct Walk {
    diff: Diff,
    budget: Budget,
}

pub(super) fn compare(before: Option<&Value>, after: Option<&Value>) -> Diff {
    let (mut walk, tools) = (Walk::default(), Pair(before, after));
    if !tools.all(Value::is_object) {
        walk.other("definition".to_owned(), tools);
        return walk.diff;
    }
    for (key, pair) in tools.members() {
        match key {
            _ if canonical::ASIDES.contains(&key) => {
                let counted = |side: Option<&Value>| {
                    let part = canonical::counted(key, Json::parse(&side?.to_string()).ok()?)?;
                    Some(Json::parse(&part).ok()?.to_value(MAX_DEPTH))
                };
                walk.other(
                    key.to_owned(),
                    Pair(counted(pair.0).as_ref(), counted(pair.1).as_ref()),
                );
            }
            "name" if tools.is_one_sided() => {}
            "annotations" if pair.has_members() => walk.annotations(pair),
            "annotations" => walk.diff.annotations.extend(pair.whole(key.to_owned())),
            "inputSchema" | "outputSchema" => {
                let root = Place { is_input: key == "inputSchema", path: String::new() };
                // Every new tool takes an object: that is not worth a row.
                let is_plain = pair.all(|root| shape(root, false) == "object");
                if !(tools.is_one_sided() && is_plain) {
                    walk.row(&root, pair, [false; 2]);
                }
                walk.keywords(&root, pair);
            }
            _ if schema::is_prose(key) => walk.prose(key.to_owned(), pair),
            _ => walk.other(key.to_owned(), pair),
        }
    }
    walk.diff
}

impl Walk {
    fn other(&mut self, name: String, pair: Pair) {
        self.diff.other.extend(pair.whole(name));
    }

    fn prose(&mut self, label: String, pair: Pair) {
        let [before, after] = [pair.0, pair.1].map(|side| side.and_then(Value::as_str));
        let (before, after) = (before.unwrap_or_default(), after.unwrap_or_default());
        if before != after && pair.all(Value::is_string) {
            self.diff.prose.push(ProseDiff { label, spans: self.budget.compare(before, after) });
        } else {
            self.other(label, pair);
        }
    }

    fn annotations(&mut self, annotations: Pair) {
        for (key, pair) in annotations.members() {
            if schema::is_prose(key) {
                self.prose(format!("annotation {key}"), pair);
            } else {
                self.diff.annotations.extend(pair.whole(key.to_owned()));
            }
        }
    }

    fn schema(&mut self, place: &Place, pair: Pair, required: [bool; 2]) {
        self.row(place, pair, required);
        self.keywords(place, pair);
    }

    fn row(&mut self, place: &Place, pair: Pair, required: [bool; 2]) {
        let before = pair.0.map(|schema| shape(schema, required[0]));
        let after = pair.1.map(|schema| shape(schema, required[1]));
        if before == after {
            return;
        }
        if place.is_input && !place.path.is_empty() {
            self.diff.parameters.push(ParameterDiff { name: place.path.clone(), before, after });
        } else {
            self.diff.other.push(ValueDiff { name: place.label(), before, after });
        }
    }

    /// Compares all of a schema that its row leaves out.
    fn keywords(&mut self, place: &Place, schemas: Pair) {
        let required = [required_names(schemas.0), required_names(schemas.1)];
        let is_required = |name: &str| [required[0].contains(name), required[1].contains(name)];
        for (key, pair) in schemas.members() {
            let length = pair.sides().filter_map(Value::as_array).map(Vec::len).max().unwrap_or(0);
            match (key, Keyword::of(key)) {
                _ if key == "type" || SHAPE.iter().any(|(shown, _)| *shown == key) => {}
                _ if schema::is_prose(key) => self.prose(place.label_of(key), pair),
                ("required", _) if rows_explain_required(schemas, is_required) => {}
                ("properties", _) if pair.has_members() => {
                    for (name, pair) in pair.members() {
                        self.schema(&place.child(".", name), pair, is_required(name));
                    }
                }
                ("properties", _) if schemas.is_one_sided() && pair.all(Value::is_object) => {}
                (_, Keyword::NamedSchemas) if pair.has_members() => {
                    for (name, pair) in pair.members() {
                        self.schema(
                            &place.child(" ", &format!("({key} {name})")),
                            pair,
                            [false; 2],
                        );
                    }
                }
                ("items", _) if pair.all(Value::is_object) => {
                    self.schema(&place.child("", "[]"), pair, [false; 2]);
                }
                (_, Keyword::Schemas) if pair.all(Value::is_object) => {
                    self.schema(&place.child(" ", &format!("({key})")), pair, [false; 2]);
                }
                (_, Keyword::Schemas) if pair.all(Value::is_array) && length > 0 => {
                    for index in 0..length {
                        let option = place.child(" ", &format!("({key} {})", index + 1));
                        self.schema(&option, pair.get(index), [false; 2]);
                    }
                }
                _ => self.other(place.label_of(key), pair),
            }
        }
    }
}

fn required_names(schema: Option<&Value>) -> HashSet<&str> {
    let names = schema.and_then(|schema| schema["required"].as_array());
    names.into_iter().flatten().filter_map(Value::as_str).collect()
}

/// Whether the `required` lists differ just by the parameters whose rows say so.
fn rows_explain_required(schemas: Pair, is_required: impl Fn(&str) -> [bool; 2]) -> bool {
    let (lists, properties) = (schemas.get("required"), schemas.get("properties"));
    if !lists.all(Value::is_array) || !properties.all(Value::is_object) {
        return false;
    }
    let is_shown = |name: &Value| {
        name.as_str().is_some_and(|name| match is_required(name) {
            [true, false] => properties.get(name).0.is_some(),
            [false, true] => properties.get(name).1.is_some(),
            _ => false,
        })
    };
    let [before, after] = [lists.0, lists.1]
        .map(|list| list.and_then(Value::as_array).map(Vec::as_slice).unwrap_or_default());
    let is_hidden = |name: &&Value| !is_shown(name);
    (schemas.is_one_sided() || before.iter().chain(after).any(is_shown))
        && before.iter().filter(is_hidden).eq(after.iter().filter(is_hidden))
}

/// "string, required, default "a"". Different keywords never give the same words.
fn shape(schema: &Value, required: bool) -> String {
    let mut words = vec![match schema.get("type") {
        _ if !schema.is_object() => format!("schema {}", json(schema)),
        None if schema.get("anyOf").or(schema.get("oneOf")).is_some() => "a choice".to_owned(),
        None => "any type".to_owned(),
        Some(Value::String(name)) if schema::TYPES.contains(&name.as_str()) => name.clone(),
        Some(other) => format!("type {}", json(other)),
    }];
    words.extend(required.then(|| "required".to_owned()));
    for (keyword, phrase) in SHAPE {
        words.extend(schema.get(keyword).map(|value| format!("{phrase} {}", json(value))));
    }
    words.join(", ")
}

/// Compact JSON with sorted keys, since their order is no difference.
fn json(value: &Value) -> String {
    let mut value = value.clone();
    value.sort_all_objects();
    value.to_string()
}
