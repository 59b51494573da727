//! Turns a profile's text into its types, or into an error that gives the line and the fix.
//! No error quotes a value, which may be a secret.

use std::ops::Range;
use std::path::Path;

use askfirst_core::profile::{Profile, Server, Tools};
use askfirst_core::text;
use askfirst_disk::line_at;
use serde::Serialize;
use toml_edit::{Document, Item, TableLike};

use crate::{Result, StoreError};

pub fn parse(path: &Path, text: &str) -> Result<Profile> {
    let text = text.trim_start_matches('\u{feff}');
    let fail = |span: Option<Range<usize>>, problem: String| {
        let line = span.map(|span| line_at(text.as_bytes(), span.start));
        StoreError::profile(path, line, problem)
    };
    let document =
        Document::parse(text).map_err(|error| fail(error.span(), syntax(text, &error)))?;
    if let Some(found @ 2..) = document.get("version").and_then(Item::as_integer) {
        let what = format!("The profile {}", path.display());
        return Err(StoreError::Newer { what, found: found.unsigned_abs() });
    }
    check_servers(&document).map_err(|(span, problem)| fail(span, problem))?;
    toml_edit::de::from_str(text).map_err(|error| {
        let key = error.span().and_then(|span| key_at(document.as_table(), span.start));
        fail(error.span(), reword(error.message(), key))
    })
}

fn syntax(text: &str, error: &toml_edit::TomlError) -> String {
    let start = error.span().map_or(0, |span| span.start);
    let line = text.lines().nth(line_at(text.as_bytes(), start) - 1).unwrap_or_default();
    let hint = if line.contains(['“', '”', '‘', '’']) {
        "Use straight quotes (\"), not curly ones."
    } else if line.contains(|c: char| !c.is_ascii() && (c.is_whitespace() || text::is_hidden(c))) {
        "The line holds an invisible character or a no-break space: type it again."
    } else if line.contains('\\') {
        "Put a path with backslashes in single quotes."
    } else {
        "Correct the TOML there."
    };
    format!("{}. {hint}", text::line(&error.message().replace('\n', ", "), 200))
}

/// What the types cannot say. serde would also read `tools = []` as a table with no rules.
fn check_servers(document: &Document<&str>) -> Result<(), (Option<Range<usize>>, String)> {
    let Some(servers) = document.get("mcp_servers").and_then(Item::as_table_like) else {
        return Ok(());
    };
    let place = |table: &dyn TableLike, key: &str| table.key(key).and_then(toml_edit::Key::span);
    for (key, server) in servers.iter() {
        let name = text::line(key, 128);
        let Some(server) = server.as_table_like() else {
            let problem =
                format!("`{name}` must be a table: write [mcp_servers.NAME] above its keys.");
            return Err((place(servers, key), problem));
        };
        if server.contains_key("command") && server.contains_key("url") {
            let problem = format!("the server {name} has both `command` and `url`. Keep one.");
            return Err((place(server, "url"), problem));
        }
        for key in ["command", "url"] {
            if server.get(key).and_then(Item::as_str).is_some_and(|value| value.trim().is_empty()) {
                return Err((
                    place(server, key),
                    format!("`{key}` is empty. Fill it in or remove it."),
                ));
            }
        }
        let folders = server.get("within").and_then(|within| within.get("folder")?.as_array());
        let is_full = |path: &str| Path::new(path).has_root() || Path::new(path).starts_with("~");
        if let Some(folder) =
            folders.into_iter().flatten().find(|it| !it.as_str().is_none_or(is_full))
        {
            let problem = "a `folder` under `within` is not a full path: start it with / or ~.";
            return Err((folder.span(), problem.to_owned()));
        }
        for key in ["tools", "sandbox", "within"] {
            if server.get(key).is_some_and(|item| !item.is_table_like()) {
                let problem = format!("`{key}` must be a table: write [mcp_servers.{name}.{key}].");
                return Err((place(server, key), problem));
            }
        }
    }
    Ok(())
}

/// The innermost key whose value holds this offset.
fn key_at(table: &dyn TableLike, offset: usize) -> Option<&str> {
    table.iter().find_map(|(key, item)| {
        let inner = item.as_table_like().and_then(|inner| key_at(inner, offset));
        inner.or_else(|| item.span()?.contains(&offset).then_some(key))
    })
}

/// serde's message, without the value that it quotes.
fn reword(message: &str, key: Option<&str>) -> String {
    let subject = key.map_or("the value".into(), |key| format!("`{}`", text::line(key, 64)));
    let (found, expected) = message.rsplit_once(", expected ").unwrap_or((message, ""));
    let choices: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    let quoted = |prefix| found.strip_prefix(prefix).map(|rest: &str| rest.trim_matches('`'));
    if let Some(unknown) = quoted("unknown field ") {
        format!("unknown key `{}`. {}", text::line(unknown, 64), advice(unknown, &choices))
    } else if let Some(unknown) = quoted("unknown variant ") {
        let hint = closest(unknown, &choices).map(|choice| format!(" Did you mean `{choice}`?"));
        format!("{subject} must be {expected}.{}", hint.unwrap_or_default())
    } else if found.starts_with("invalid ") {
        let expected = match expected {
            "a sequence" => "a list in square brackets",
            "a string" => "text in quotes",
            "a boolean" => "true or false, without quotes",
            "a map" => "a table",
            "f64" | "u32" | "u64" => "a number, without quotes",
            other => other,
        };
        format!("{subject} must be {expected}.")
    } else if message.contains("must be server/tool") {
        format!("each rule in {subject} must be server/tool: write */TOOL for every server.")
    } else if let Some((_, rest)) = message.rsplit_once("\" names no effect") {
        format!("a rule in {subject} names no effect{rest}.")
    } else {
        format!("{subject}: {}.", text::line(message, 300))
    }
}

fn advice(unknown: &str, choices: &[&str]) -> String {
    let other_hosts = match unknown.to_lowercase().replace(['_', '-'], "").as_str() {
        "servers" | "server" | "mcp" => "mcp_servers",
        "disabled" => "enabled",
        "deny" | "block" | "blocked" | "disabledtools" | "excludetools" => "exclude",
        "only" | "enabledtools" | "includetools" => "include",
        "allowed" | "autoapprove" | "alwaysallow" => "allow",
        "cmd" => "command",
        "arguments" => "args",
        "environment" => "env",
        _ => unknown,
    };
    let tables = [
        (keys(&Tools::default()), "under [mcp_servers.NAME.tools]"),
        (keys(&Server::default()), "under [mcp_servers.NAME]"),
        (keys(&Profile::default()), "at the top of the file, before any [table]"),
    ];
    let elsewhere = |exact: bool| {
        tables.iter().find_map(|(keys, place)| {
            let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
            let key = closest(other_hosts, &keys).filter(|key| !exact || *key == other_hosts)?;
            (!choices.contains(&key))
                .then(|| format!("Did you mean `{key}`, which belongs {place}?"))
        })
    };
    elsewhere(true)
        .or_else(|| closest(other_hosts, choices).map(|key| format!("Did you mean `{key}`?")))
        .or_else(|| elsewhere(false))
        .unwrap_or_else(|| format!("The keys here are {}.", text::list(choices)))
}

fn keys(table: &impl Serialize) -> Vec<String> {
    let value = serde_json::to_value(table).unwrap_or_default();
    value.as_object().into_iter().flat_map(|table| table.keys().cloned()).collect()
}

pub(super) fn closest<'a>(written: &str, choices: &[&'a str]) -> Option<&'a str> {
    let written = text::line(written, 64).to_lowercase();
    let scored =
        choices.iter().map(|choice| (strsim::damerau_levenshtein(&written, choice), *choice));
    scored.min().filter(|(distance, choice)| *distance <= choice.len().div_ceil(3)).map(|(_, c)| c)
}
