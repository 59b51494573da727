//! Swaps the plain-text keys in an entry for placeholders, and back.

use serde_json::Value;

use crate::entry::URL_VARIABLE;
use crate::format::Draft;
use crate::{Config, Keys, Route, Server};

/// Followed by the variable's name. It needs no quotes in any format, so the key's own stay.
const PLACEHOLDER: &str = "kept-by-askfirst.";

/// A variable whose value is moving out of a host's file, or back into it.
#[derive(Clone)]
pub struct Key {
    pub route: Route,
    pub variable: String,
    pub value: String,
    pub(crate) path: Vec<String>,
}

/// Whether a value in a host's entry stands for a key in the keyring.
pub fn is_placeholder(value: &str) -> bool {
    value.starts_with(PLACEHOLDER)
}

impl Server {
    /// The variables that hold a key in plain text. What the host expands has to stay with it.
    pub fn plain_keys(&self, keys: &dyn Keys) -> impl Iterator<Item = &(String, String)> {
        self.env.iter().filter(move |(name, value)| {
            let is_windows_reference =
                value.len() > 2 && value.starts_with('%') && value.ends_with('%');
            let is_expanded = value.contains('$') || is_windows_reference;
            !is_expanded
                && !is_placeholder(value)
                && name != URL_VARIABLE
                && name != crate::entry::client::EARLIER
                && keys.is_secret(name, value)
        })
    }

    /// The variables whose keys are in the keyring.
    pub fn kept_keys(&self) -> impl Iterator<Item = &str> {
        self.env.iter().filter_map(|(_, value)| value.strip_prefix(PLACEHOLDER))
    }
}

impl Key {
    fn placeholder(&self) -> String {
        format!("{PLACEHOLDER}{}", self.variable)
    }
}

pub(crate) fn concealing(config: &Config, keys: &[Key]) -> Vec<Draft> {
    swapping(config, keys, |key| (key.value.clone(), key.placeholder()))
}

pub(crate) fn revealing(config: &Config, keys: &[Key]) -> Vec<Draft> {
    swapping(config, keys, |key| (key.placeholder(), key.value.clone()))
}

/// Works on an entry whether or not it is wrapped, so that it serves for the backups too.
fn swapping(config: &Config, keys: &[Key], swap: fn(&Key) -> (String, String)) -> Vec<Draft> {
    let headers = config.place.host.dialect().headers;
    let of_entry = |keys: &[Key]| {
        let entry = config.entry(&keys[0].path);
        let mut draft = Draft::new(&keys[0].path, entry.value);
        let env = [entry.command_key().0, &["env"]].concat();
        for key in keys {
            let (from, to) = swap(key);
            if entry.get("env")[&key.variable] == from {
                draft.set(&env, &key.variable, to);
            } else if let Some(Value::Object(table)) = draft.value.get(headers).cloned()
                && let Some((header, _)) = table.iter().find(|(_, value)| **value == from)
            {
                draft.set(&[headers], header, to);
            }
        }
        draft
    };
    keys.chunk_by(|a, b| a.path == b.path).map(of_entry).filter(Draft::is_changed).collect()
}
