//! Reads the servers of another program's config: Hermes Agent's YAML, and `mcpServers` JSON.

mod entry;
mod intake;
#[cfg(test)]
mod tests;
mod yaml;

use std::path::Path;

use askfirst_core::names::ServerName;
use askfirst_core::profile::Server;
use serde_json::{Map, Value};

pub use self::intake::Intake;
use crate::{Result, StoreError, files};

const MOST_MIB: u64 = 16;

/// One server of the file.
#[derive(Debug, Clone, PartialEq)]
pub struct Found {
    /// As the file spells it.
    pub name: String,
    /// The server, or why it cannot be imported. No reason quotes a value.
    pub server: Result<Imported, String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Imported {
    pub name: ServerName,
    pub settings: Server,
    /// What was left out or means something else here, each as a sentence.
    pub notes: Vec<String>,
}

pub fn read(path: &Path) -> Result<Vec<Found>> {
    parse(&files::read_text(path, MOST_MIB)?).map_err(|problem| StoreError::file(path, problem))
}

/// The servers with these names, or with none given all. The error follows the config's name.
pub fn select(mut found: Vec<Found>, names: &[String]) -> Result<Vec<Found>, String> {
    if let Some(absent) = names.iter().find(|name| found.iter().all(|it| it.name != **name)) {
        let known = askfirst_core::text::names(found.iter().map(|it| &it.name), 20);
        let absent = askfirst_core::text::line(absent, 64);
        return Err(format!("has no server {absent}. It has {known}."));
    }
    found.retain(|it| names.is_empty() || names.contains(&it.name));
    Ok(found)
}

/// The error follows the name of the file.
pub fn parse(text: &str) -> Result<Vec<Found>, String> {
    if text.len() as u64 > MOST_MIB << 20 {
        return Err(format!("is larger than {MOST_MIB} MiB."));
    }
    let text = text.trim_start_matches('\u{feff}');
    // A config is often pasted from a README, fence and all.
    let lines = text.lines().map(|line| if line.starts_with("```") { "" } else { line });
    let text = &lines.collect::<Vec<_>>().join("\n");
    let is_json = text.trim_start().starts_with(['{', '/']);
    let document: Value = if is_json {
        jsonc_parser::parse_to_serde_value(text, &jsonc_parser::ParseOptions::default()).map_err(
            |error| {
                format!("is not valid JSON, on line {}. Correct it there.", error.line_display())
            },
        )?
    } else {
        yaml::parse(text)?
    };
    let servers = servers_in(&document).filter(|servers| !servers.is_empty());
    let servers = servers.ok_or("has no servers under `mcp_servers` or `mcpServers`.")?;
    let found = |(name, entry): (&String, &Value)| Found {
        name: name.clone(),
        server: entry::read(name, entry, is_json),
    };
    Ok(servers.iter().map(found).collect())
}

fn servers_in(document: &Value) -> Option<&Map<String, Value>> {
    let keys = document.as_object()?;
    let under = |wanted: &str| keys.iter().find(|(key, _)| plain(key) == wanted).map(|(_, v)| v);
    let is_server = |entry: &Value| entry.get("command").or(entry.get("url")).is_some();
    match ["mcpservers", "servers", "contextservers"].into_iter().find_map(under) {
        Some(servers) => servers.as_object(),
        None => keys.values().all(is_server).then_some(keys),
    }
}

/// A key without the differences between `connect_timeout` and `connectTimeout`.
fn plain(key: &str) -> String {
    key.trim().to_lowercase().replace(['_', '-', ' '], "")
}
