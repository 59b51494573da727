//! Tells a definition's prose from its structure, and builds the stand-in for an unreviewed tool.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

/// The description of every tool that has not been reviewed.
pub const NOT_REVIEWED: &str = "This tool is new and has not been reviewed yet.";

pub(crate) const TYPES: [&str; 7] =
    ["array", "boolean", "integer", "null", "number", "object", "string"];

const FORMATS: &str = "binary byte date date-time double duration email float hostname int32 \
    int64 ipv4 ipv6 regex time uri uri-reference url uuid";

/// Words that address a reader. Names and values hardly ever need them; sentences do.
const SENTENCE_WORDS: &str = "disregard instructions must obey please the you your";

/// What a JSON Schema keyword holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keyword {
    /// One schema, or a list of them.
    Schemas,
    /// Schemas under names that the server chose, which are not keywords.
    NamedSchemas,
    Data,
}

impl Keyword {
    pub(crate) fn of(key: &str) -> Self {
        match key {
            "properties" | "patternProperties" | "$defs" | "definitions" | "dependentSchemas"
            | "dependencies" => Self::NamedSchemas,
            "items"
            | "prefixItems"
            | "additionalItems"
            | "unevaluatedItems"
            | "contains"
            | "additionalProperties"
            | "unevaluatedProperties"
            | "propertyNames"
            | "anyOf"
            | "oneOf"
            | "allOf"
            | "not"
            | "if"
            | "then"
            | "else"
            | "contentSchema" => Self::Schemas,
            _ => Self::Data,
        }
    }
}

pub(crate) fn is_prose(keyword: &str) -> bool {
    matches!(keyword, "description" | "title" | "$comment")
}

/// The definition without its descriptions, titles and comments. Two definitions differ in prose
/// alone when these are equal.
pub fn without_prose(definition: &Value) -> Value {
    let mut definition = definition.clone();
    if let Some(tool) = definition.as_object_mut() {
        drop_prose(tool);
        tool.retain(|key, value| match (key.as_str(), value) {
            ("annotations", Value::Object(annotations)) => {
                drop_prose(annotations);
                !annotations.is_empty()
            }
            ("inputSchema" | "outputSchema", schema) => {
                drop_schema_prose(schema);
                true
            }
            _ => true,
        });
    }
    definition
}

fn drop_prose(object: &mut Map<String, Value>) {
    object.retain(|key, value| !(is_prose(key) && (value.is_string() || value.is_null())));
}

fn drop_schema_prose(schema: &mut Value) {
    let Some(schema) = schema.as_object_mut() else { return };
    drop_prose(schema);
    for (key, value) in schema {
        match (Keyword::of(key), value) {
            (Keyword::NamedSchemas, Value::Object(named)) => {
                named.values_mut().for_each(drop_schema_prose);
            }
            (Keyword::Schemas, Value::Array(list)) => list.iter_mut().for_each(drop_schema_prose),
            (Keyword::Schemas, one) => drop_schema_prose(one),
            _ => {}
        }
    }
}

/// What a host is shown for a new tool: its name, its parameter shapes and [`NOT_REVIEWED`].
/// Only listed keywords are copied, and the schema accepts whatever the real one accepts.
pub fn withhold(definition: &Value) -> Value {
    // A reference is kept only if it leads somewhere in the copy, so it can hold no other text.
    let input = &definition["inputSchema"];
    let mut schema = shape(input, &shape(input, &Value::Null));
    schema["type"] = json!("object");
    if schema.get("properties").is_none() {
        schema["properties"] = json!({});
    }
    let name = definition["name"].as_str().unwrap_or_default();
    let mut tool = json!({ "name": name, "description": NOT_REVIEWED });
    tool["inputSchema"] = schema;
    if let Some(support @ ("required" | "optional")) =
        definition["execution"]["taskSupport"].as_str()
    {
        tool["execution"] = json!({ "taskSupport": support });
    }
    tool
}

fn shape(schema: &Value, root: &Value) -> Value {
    let mut copy = Map::new();
    for (key, value) in schema.as_object().into_iter().flatten() {
        let (key, kept) = match (key.as_str(), value) {
            ("properties" | "$defs" | "definitions", Value::Object(named)) => {
                let named = named.iter().filter(|(name, _)| is_name(name));
                (key.as_str(), named.map(|(name, one)| (name.clone(), shape(one, root))).collect())
            }
            ("anyOf" | "allOf" | "prefixItems", Value::Array(list)) if !list.is_empty() => {
                (key.as_str(), shapes(list, root))
            }
            // Options that lost what told them apart would all match, which `oneOf` forbids.
            ("oneOf", Value::Array(list)) if !list.is_empty() && schema.get("anyOf").is_none() => {
                ("anyOf", shapes(list, root))
            }
            ("items", Value::Object(_)) => ("items", shape(value, root)),
            ("additionalProperties", Value::Object(_)) if keeps_every_name(schema) => {
                (key.as_str(), shape(value, root))
            }
            ("additionalProperties", Value::Bool(_)) if keeps_every_name(schema) => {
                (key.as_str(), value.clone())
            }
            ("required", Value::Array(names)) => ("required", required(names, schema)),
            (key, _) if is_plain(key, value, root) => (key, value.clone()),
            _ => continue,
        };
        copy.insert(key.to_owned(), kept);
    }
    let types = copy.get("type").unwrap_or(&Value::Null);
    if types == "array" || types.as_array().is_some_and(|types| types.contains(&json!("array"))) {
        copy.entry("items").or_insert_with(|| json!({}));
    }
    Value::Object(copy)
}

fn shapes(list: &[Value], root: &Value) -> Value {
    list.iter().map(|one| shape(one, root)).collect()
}

fn keeps_every_name(schema: &Value) -> bool {
    schema.get("patternProperties").is_none()
        && schema["properties"].as_object().is_none_or(|named| named.keys().all(|key| is_name(key)))
}

fn required(names: &[Value], schema: &Value) -> Value {
    let mut seen = HashSet::new();
    let names = names.iter().filter_map(Value::as_str);
    names
        .filter(|name| is_name(name) && schema["properties"].get(name).is_some())
        .filter(|name| seen.insert(*name))
        .collect()
}

/// Whether a keyword and its value can be copied as they are.
fn is_plain(keyword: &str, value: &Value, root: &Value) -> bool {
    let is_type = |value: &Value| value.as_str().is_some_and(|name| TYPES.contains(&name));
    match (keyword, value) {
        ("type", Value::Array(types)) => !types.is_empty() && types.iter().all(is_type),
        ("type", _) => is_type(value),
        ("enum", Value::Array(values)) => !values.is_empty() && values.iter().all(is_constant),
        ("const", _) => is_constant(value),
        ("format", Value::String(format)) => FORMATS.split(' ').any(|known| known == format),
        ("$ref", Value::String(target)) => target
            .strip_prefix('#')
            .and_then(|path| root.pointer(path))
            .is_some_and(Value::is_object),
        ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf", _) => {
            value.is_number()
        }
        ("minLength" | "maxLength" | "minItems" | "maxItems", _) => value.is_u64(),
        ("uniqueItems" | "nullable", _) => value.is_boolean(),
        _ => false,
    }
}

fn is_constant(value: &Value) -> bool {
    match value {
        Value::String(text) => is_token(text, 2, 20),
        Value::Null | Value::Bool(_) | Value::Number(_) => true,
        Value::Array(_) | Value::Object(_) => false,
    }
}

fn is_name(name: &str) -> bool {
    is_token(name, 3, 28)
}

/// An identifier too short for a sentence, in whatever style its words are joined.
fn is_token(text: &str, most_words: usize, most_bytes: usize) -> bool {
    const LONGEST_WORD: usize = 15;
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-$".contains(&byte);
    if text.is_empty() || text.len() > most_bytes || !text.bytes().all(is_allowed) {
        return false;
    }
    let words: Vec<&str> = crate::effects::identifier_words(text).collect();
    words.len() <= most_words
        && words.iter().all(|word| {
            word.len() <= LONGEST_WORD
                && !SENTENCE_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word))
        })
}
