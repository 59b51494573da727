//! Writes a value as one line of YAML that versions 1.1 and 1.2 read alike.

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
