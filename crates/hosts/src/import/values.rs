//! Reads one value of an entry. Each error follows the value's key, and quotes no value.

use serde_json::Value;

pub(super) type Result<T> = std::result::Result<T, String>;

pub(super) fn scalar(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Bool(_) | Value::Number(_) => Ok(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => {
            Err("holds something that is not text".into())
        }
    }
}

pub(super) fn flag(value: &Value) -> Result<bool> {
    match scalar(value)?.trim().to_lowercase().as_str() {
        "true" | "yes" | "y" | "on" | "1" => Ok(true),
        "false" | "no" | "n" | "off" | "0" => Ok(false),
        _ => Err("must be true or false".into()),
    }
}

/// A list, or one text with any of these characters between its items.
pub(super) fn list(value: &Value, separators: &[char]) -> Result<Vec<String>> {
    match value.as_array() {
        Some(items) => items.iter().map(scalar).collect(),
        None => {
            let text = scalar(value)?;
            let items = text.split(separators).map(str::trim).filter(|item| !item.is_empty());
            Ok(items.map(str::to_owned).collect())
        }
    }
}

/// The keys of a table that have a value.
pub(super) fn pairs(value: &Value) -> Result<impl Iterator<Item = (&String, &Value)>> {
    let table = value.as_object().ok_or("must be a set of names and values")?;
    Ok(table.iter().filter(|(_, value)| !value.is_null()))
}
