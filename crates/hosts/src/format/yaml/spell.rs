//! Writes a value as YAML that versions 1.1 and 1.2 read alike.

use serde_json::Value;

/// `like` is the text that it replaces or stands beside, whose quotes it takes.
pub(super) fn value(value: &Value, like: &str, in_flow: bool) -> String {
    match value {
        Value::String(text) => string(text, like, in_flow),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(|i| self::value(i, "\"", true)).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(keys) => {
            let pair = |(key, item): (&String, &Value)| {
                format!("{}: {}", string(key, "", true), self::value(item, "\"", true))
            };
            format!("{{{}}}", keys.iter().map(pair).collect::<Vec<_>>().join(", "))
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

/// What follows a key's colon, outside brackets. A list of tables gets lines of its own, which start
/// at `indent`, and so does a table that holds one.
pub(super) fn after_colon(value: &Value, indent: usize) -> String {
    if !is_tall(value) {
        return format!(" {}", self::value(value, "", false));
    }
    let item = |item| format!("\n{:indent$}- {}", "", pairs(item, indent + 2).trim_start());
    value.as_array().map_or_else(|| pairs(value, indent), |items| items.iter().map(item).collect())
}

fn pairs(table: &Value, indent: usize) -> String {
    let pair = |(key, item): (&String, &Value)| {
        format!("\n{:indent$}{}:{}", "", string(key, "", false), after_colon(item, indent + 2))
    };
    table.as_object().into_iter().flatten().map(pair).collect()
}

pub(super) fn is_tall(value: &Value) -> bool {
    let is_table = |item: &Value| item.as_object().is_some_and(|keys| !keys.is_empty());
    value.as_array().is_some_and(|items| !items.is_empty() && items.iter().all(is_table))
        || value.as_object().is_some_and(|keys| keys.values().any(is_tall))
}

pub(super) fn string(text: &str, like: &str, in_flow: bool) -> String {
    if like.starts_with('\'') && !text.contains(char::is_control) {
        format!("'{}'", text.replace('\'', "''"))
    } else if !like.starts_with('"') && is_plain(text, in_flow) {
        text.to_owned()
    } else {
        Value::from(text).to_string()
    }
}

fn is_plain(text: &str, in_flow: bool) -> bool {
    const WORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    let marks = if in_flow { "-_./@=+ " } else { "-_./@=+ :?&${}\\" };
    text.trim_start_matches('-').starts_with(|c: char| c.is_alphabetic() || "/$_".contains(c))
        && text.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !WORDS.contains(&text.to_ascii_lowercase().as_str())
}
