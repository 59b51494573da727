//! Wraps and unwraps an entry that starts a program.

use std::path::Path;

use askfirst_core::names::ServerName;
use serde_json::Value;

use super::{Entry, Shim};
use crate::format::{Draft, Format, Scalars};
use crate::hosts::dialect::{Args, Command};
use crate::split_command_line;

pub(crate) fn obstacle(entry: Entry<'_>) -> Option<String> {
    let dialect = entry.host.dialect();
    let is_shell_line = dialect.command == Command::ShellLine
        && command_words(entry).len() > 1
        && entry.command()?.contains(['|', '&', ';', '<', '>', '$', '`', '*', '=']);
    let reason = if arguments(entry).is_none() {
        "its `args` are not a list of words"
    } else if entry.value["sandboxEnabled"] == true {
        "its `sandboxEnabled` would keep it from reaching Askfirst; use Askfirst's sandbox instead"
    } else if is_shell_line {
        "its `command` is a shell line; write it as a `command` and `args`"
    } else {
        return None;
    };
    Some(reason.to_owned())
}

pub(crate) fn arguments(entry: Entry<'_>) -> Option<Vec<String>> {
    let word = |item: &Value| match item {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(item.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    };
    let takes_string = entry.host.dialect().args == Args::ListOrString;
    match entry.get("args") {
        Value::Null => Some(Vec::new()),
        Value::Array(items) => items.iter().map(word).collect(),
        Value::String(line) if takes_string && line.trim_start().starts_with('[') => {
            let list = Format::Yaml.read(line, None, Scalars::AsSpelt).ok()?;
            list.as_array()?.iter().map(word).collect()
        }
        Value::String(line) if takes_string => split_command_line(line).ok(),
        Value::String(_) | Value::Bool(_) | Value::Number(_) | Value::Object(_) => None,
    }
}

/// The program and all its arguments.
pub(crate) fn words(entry: Entry<'_>) -> Vec<String> {
    [command_words(entry), arguments(entry).unwrap_or_default()].concat()
}

/// `npx -y server` is three words where the host splits it. `/My Apps/server` is always one.
pub(crate) fn command_words(entry: Entry<'_>) -> Vec<String> {
    let command = entry.command().unwrap_or_default();
    let is_program = |word: &String| !word.contains(['/', '\\']) || Path::new(word).is_file();
    split_command_line(command)
        .ok()
        .filter(|_| {
            entry.host.dialect().command != Command::Program && !Path::new(command).is_file()
        })
        .filter(|words| words.len() > 1 && is_program(&words[0]))
        .unwrap_or_else(|| vec![command.to_owned()])
}

pub(super) fn wrap(entry: Entry<'_>, draft: &mut Draft, shim: &Shim, name: &ServerName) {
    let (table, key) = entry.command_key();
    let start = [shim.connect_for(entry.host, name), vec!["--".to_owned()]].concat();
    draft.set(table, key, shim.command());
    if entry.get("args").is_array() {
        draft.shift(table, "args", 0, [start, command_words(entry)].concat());
    } else {
        draft.set_after(table, "args", [start, words(entry)].concat(), Some(key));
    }
}

pub(super) fn unwrap(entry: Entry<'_>, draft: &mut Draft, program: String, skip: usize) {
    let (table, key) = entry.command_key();
    let own = arguments(entry).unwrap_or_default().split_off(skip);
    draft.set(table, key, program);
    if own.is_empty() && entry.host.dialect().args != Args::RequiredList {
        draft.remove(table, "args");
    } else if entry.get("args").is_array() {
        draft.shift(table, "args", skip, Vec::new());
    } else {
        draft.set(table, "args", own);
    }
}
