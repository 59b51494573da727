//! Hides the keys of a host's config in whatever is shown of it. What is a key is decided as for a
//! profile's settings; this only finds the places to ask about.

use std::collections::BTreeSet;

use askfirst_core::names::ServerName;
use askfirst_core::profile::Server;
use askfirst_inspect::secrets::{MASKED, Mask};
use askfirst_store::profiles::secrets;
use serde_json::Value;

/// A shorter value is hidden only as a whole word, as it may also be part of an ordinary one.
const SHORTEST_ANYWHERE: usize = 8;

/// The names that a server's own address stands under, where more counts as a key.
const ADDRESSES: [&str; 4] = ["", "url", "serverUrl", "httpUrl"];

pub struct Redaction {
    /// Each key as a file may spell it, longest first.
    spellings: Vec<String>,
    mask: Mask,
}

impl Redaction {
    pub fn new(values: impl IntoIterator<Item = String>) -> Self {
        let values = values.into_iter().filter(|value| !askfirst_hosts::is_placeholder(value));
        let values: BTreeSet<String> = values.collect();
        let mut spellings = BTreeSet::new();
        for value in &values {
            // A file may spread a value over lines, and each line is shown on its own.
            let parts = value.split_whitespace().filter(|part| part.len() >= SHORTEST_ANYWHERE);
            for part in value.lines().map(str::trim).chain(parts).filter(|part| !part.is_empty()) {
                let quoted = Value::from(part).to_string();
                let escaped = &quoted[1..quoted.len() - 1];
                spellings.extend([part, escaped].map(str::to_owned));
                spellings.extend([escaped.replace('/', "\\/"), part.replace('\'', "''")]);
            }
        }
        let mut spellings = Vec::from_iter(spellings);
        spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
        let long = values.iter().filter(|value| value.len() >= SHORTEST_ANYWHERE);
        Self { spellings, mask: Mask::new(long) }
    }

    pub fn text(&self, text: &str) -> String {
        let hidden = self.spellings.iter().fold(text.to_owned(), |text, key| without(&text, key));
        self.mask.text(&hidden).into_owned()
    }
}

fn without(text: &str, key: &str) -> String {
    let (mut hidden, mut done) = (String::new(), 0);
    for (start, _) in text.match_indices(key) {
        let end = start + key.len();
        let is_word = !text[..start].ends_with(char::is_alphanumeric)
            && !text[end..].starts_with(char::is_alphanumeric);
        if is_word || key.len() >= SHORTEST_ANYWHERE {
            hidden.extend([&text[done..start], MASKED]);
            done = end;
        }
    }
    hidden + &text[done..]
}

/// Whether a value under this name, or after this flag, is or holds a credential.
pub fn holds_secret(name: &str, value: &str) -> bool {
    !keys_under(name, value).is_empty()
}

/// The name and the default of each `${NAME:-default}` that has one.
pub fn defaults(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let inner = text.split("${").skip(1).filter_map(|rest| rest.split_once('}'));
    inner.filter_map(|(inner, _)| inner.split_once(":-")).filter(|(_, default)| !default.is_empty())
}

/// Every key in a config, in an entry or not.
pub fn keys_in(name: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Null | Value::Bool(_) => Vec::new(),
        Value::Number(number) => keys_under(name, &number.to_string()),
        Value::String(text) => {
            let mut keys = keys_under(name, text);
            keys.extend(keys_under(name, &with_defaults(text)));
            keys.extend(defaults(text).flat_map(|(name, default)| keys_under(name, default)));
            if matches!(name, "args" | "command") {
                keys.extend(keys_among(&words(text)));
            }
            keys
        }
        Value::Array(items) => items.iter().flat_map(|item| keys_in(name, item)).collect(),
        Value::Object(table) => {
            let inner = table.iter().flat_map(|(name, value)| keys_in(name, value));
            inner.chain(keys_among(&command_line(value))).collect()
        }
    }
}

/// The keys in a line's comment, which is often an entry that was put aside.
pub fn keys_in_comment(line: &str) -> Vec<String> {
    let opens = |mark: &&str| line.match_indices(*mark).any(|(at, _)| !line[..at].ends_with(':'));
    if !["#", "//", "/*"].iter().any(opens) && !line.trim_start().starts_with('*') {
        return Vec::new();
    }
    let words = words(line);
    let named =
        words.windows(2).filter_map(|pair| Some((pair[0].strip_suffix([':', '='])?, &pair[1])));
    let named: Vec<String> = named.flat_map(|(name, value)| keys_under(name, value)).collect();
    [named, keys_among(&words)].concat()
}

/// Splits a line of any config into names, each with its `:` or `=`, and values.
fn words(line: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let is_gap = |c: char| c.is_whitespace() || "\"',[]".contains(c);
    for word in line.split(is_gap).filter(|word| !word.is_empty()) {
        match words.last_mut() {
            Some(name) if word == ":" || word == "=" => *name += word,
            Some(_) | None => words.push(word.to_owned()),
        }
    }
    words
}

/// An entry's program and arguments. The shim's own `-p` names a profile, so those are skipped.
fn command_line(entry: &Value) -> Vec<String> {
    let spelt = |word: &Value| word.as_str().map_or_else(|| word.to_string(), with_defaults);
    let command = entry["command"].as_str().or(entry["path"].as_str()).unwrap_or_default();
    let args: Vec<String> = entry["args"].as_array().into_iter().flatten().map(spelt).collect();
    let after = |word: &str| args.iter().position(|own| own == word).map(|at| at + 1);
    match after("connect").filter(|_| command.to_lowercase().contains("askfirst")) {
        Some(start) => args[after("--").unwrap_or(start)..].to_vec(),
        None => [words(command), args].concat(),
    }
}

fn with_defaults(text: &str) -> String {
    defaults(text).fold(text.to_owned(), |text, (name, default)| {
        text.replace(&format!("${{{name}:-{default}}}"), default)
    })
}

fn keys_under(name: &str, value: &str) -> Vec<String> {
    let mut server = Server::default();
    if name.starts_with('-') {
        return keys_among(&[name.to_owned(), value.to_owned()]);
    } else if ADDRESSES.contains(&name) && value.contains("://") {
        server.url = Some(value.to_owned());
    } else {
        server.env.insert(name.to_owned(), value.to_owned());
    }
    keys_of(server)
}

/// The words may start with a program, or be arguments alone.
fn keys_among(words: &[String]) -> Vec<String> {
    let (command, args) = match words.split_first() {
        Some((first, rest)) if !first.starts_with('-') => (first.clone(), rest.to_vec()),
        Some(_) | None => ("program".to_owned(), words.to_vec()),
    };
    keys_of(Server { command: Some(command), args, ..Server::default() })
}

fn keys_of(mut server: Server) -> Vec<String> {
    let Ok(name) = "any".parse::<ServerName>() else { return Vec::new() };
    let found = secrets::extract(&name, &mut server, &mut BTreeSet::new());
    found.into_iter().map(|(_, value)| value).collect()
}
