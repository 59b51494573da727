//! Finds the rules that hold for nothing, because no server has the name that they are under.

use std::collections::BTreeSet;

use askfirst_core::names::ServerName;
use askfirst_core::profile::{Profile, Server, ServerPattern, is_alike};
use askfirst_core::text;

use super::parse::closest;

pub struct Stray {
    /// `None` for a rule of `forbidden`.
    pub table: Option<ServerName>,
    /// Whole sentences.
    pub message: String,
}

/// `known` holds the names of the servers that the profile does not define itself.
pub fn find(profile: &Profile, known: &BTreeSet<ServerName>) -> Vec<Stray> {
    let defined = profile.mcp_servers.iter().filter(|(_, server)| server.is_defined());
    let names: BTreeSet<&ServerName> = defined.map(|(name, _)| name).chain(known).collect();
    let advice = |written: &str| match nearest(written, &names) {
        Some(name) => format!("Did you mean {name}?"),
        None => "Correct the name in the profile's file, unless that server is yet to come.".into(),
    };
    let is_unused = |(table, server): &(&ServerName, &Server)| {
        **server != Server::default() && !names.iter().any(|name| is_alike(name, table))
    };
    let tables = profile.mcp_servers.iter().filter(is_unused).map(|(table, _)| Stray {
        table: Some(table.clone()),
        message: format!(
            "No server is named {table}, so the rules under that name hold for nothing. {}",
            advice(table.as_str())
        ),
    });
    let is_unmatched = |rule: &&ServerPattern| {
        !rule.to_string().starts_with("*/")
            && names.iter().all(|name| rule.for_server(name).is_empty())
    };
    let patterns = profile.forbidden.iter().filter(is_unmatched).map(|rule| Stray {
        table: None,
        message: format!(
            "No server is named {}, so the forbidden rule \"{}\" holds for nothing. {}",
            text::line(rule.server(), 80),
            text::line(&rule.to_string(), 80),
            advice(rule.server())
        ),
    });
    tables.chain(patterns).collect()
}

/// A name that is spelt nearly so, or else one that holds it or is held by it: `github-mcp`.
fn nearest<'a>(written: &str, names: &BTreeSet<&'a ServerName>) -> Option<&'a ServerName> {
    let lower: Vec<String> = names.iter().map(|name| name.as_str().to_lowercase()).collect();
    let choices: Vec<&str> = lower.iter().map(String::as_str).collect();
    let written = written.trim_matches('*').to_lowercase();
    let overlaps = |name: &&str| {
        name.len().min(written.len()) >= 3 && (name.contains(&written) || written.contains(name))
    };
    let found = closest(&written, &choices).or_else(|| choices.iter().copied().find(overlaps))?;
    names.iter().zip(&choices).find(|(_, choice)| **choice == found).map(|(name, _)| *name)
}
