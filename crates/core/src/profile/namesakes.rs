//! Finds the tables whose restrictions hold for a server besides its own: those under its name in
//! another letter case, and those under the name that its host gives it.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{Pattern, Profile, Sandbox, Server};
use crate::names::ServerName;

/// For each server that `protect` renamed, the names that its hosts know it by.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Aliases(BTreeMap<ServerName, BTreeSet<ServerName>>);

impl Aliases {
    /// Every name that a rule for this server may be written under, its own first.
    pub fn names_of<'a>(&'a self, server: &'a ServerName) -> impl Iterator<Item = &'a ServerName> {
        [server].into_iter().chain(self.0.get(server).into_iter().flatten())
    }

    /// The same, with the name that a hooked server had before it was renamed.
    pub fn with_hooked(&self, server: &ServerName) -> Cow<'_, Self> {
        let Some(before) = server.before_hooked() else { return Cow::Borrowed(self) };
        Cow::Owned([(server.clone(), before)].into_iter().collect())
    }

    /// The servers that a host knows by this name, although they have another here.
    pub fn copies_of<'a>(&'a self, name: &'a ServerName) -> impl Iterator<Item = &'a ServerName> {
        let is_copy = |names: &BTreeSet<ServerName>| names.iter().any(|it| is_alike(it, name));
        self.0.iter().filter(move |(_, names)| is_copy(names)).map(|(server, _)| server)
    }
}

/// From pairs of a server and one of its hosts' names.
impl FromIterator<(ServerName, ServerName)> for Aliases {
    fn from_iter<T: IntoIterator<Item = (ServerName, ServerName)>>(pairs: T) -> Self {
        let mut aliases = Self::default();
        for (server, alias) in pairs.into_iter().filter(|(server, alias)| server != alias) {
            aliases.0.entry(server).or_default().insert(alias);
        }
        aliases
    }
}

/// Whether two names differ at most in letter case.
pub fn is_alike(one: &ServerName, other: &ServerName) -> bool {
    one.as_str().to_lowercase() == other.as_str().to_lowercase()
}

impl Profile {
    /// The other tables that restrict this server. They never give it anything.
    pub fn namesakes(&self, name: &ServerName, aliases: &Aliases) -> Vec<(&ServerName, &Server)> {
        let own = self.table(name);
        let is_defined = own.is_some_and(|(_, own)| own.is_defined());
        let restricts = |(table, server): &(&ServerName, &Server)| {
            let is_another_server = is_defined && server.is_defined() && is_alike(table, name);
            own.is_none_or(|(own, _)| own != *table)
                && !is_another_server
                && aliases.names_of(name).any(|name| is_alike(table, name))
        };
        self.mcp_servers.iter().filter(restricts).collect()
    }

    /// A server's own settings, within the limits of its namesakes. Their lists of tools are in
    /// [`crate::rules::Rules`].
    pub fn settings(&self, name: &ServerName, aliases: &Aliases) -> Server {
        let mut own = self.server(name).cloned().unwrap_or_default();
        for (_, other) in self.namesakes(name, aliases) {
            own.enabled &= other.enabled;
            own.tools.resources &= other.tools.resources;
            own.tools.prompts &= other.tools.prompts;
            own.connect_timeout = own.connect_timeout.or(other.connect_timeout);
            if !own.is_defined() {
                own.timeout = own.timeout.or(other.timeout);
            }
            own.sandbox = match (own.sandbox, &other.sandbox) {
                (Some(own), Some(other)) => Some(own.overlap(other)),
                (own, other) => own.or_else(|| other.clone()),
            };
        }
        own
    }

    /// The renamed copies that would lose a limit if this table were removed.
    pub fn limited_only_by(&self, table: &ServerName, aliases: &Aliases) -> Vec<ServerName> {
        let mut rest = self.clone();
        let Some(removed) = rest.mcp_servers.remove(table) else { return Vec::new() };
        let lost = &removed.tools;
        let loses_a_limit = |copy: &&ServerName| {
            let [before, after] = [self, &rest].map(|profile| profile.settings(copy, aliases));
            let own = &after.tools;
            let covers =
                |own: &[Pattern], lost: &[Pattern]| lost.iter().all(|it| it.lies_within(own));
            let includes_no_more = lost
                .include
                .as_ref()
                .is_none_or(|lost| own.include.as_ref().is_some_and(|own| covers(lost, own)));
            let keeps_effects =
                lost.effects.iter().all(|(rule, it)| own.effects.get(rule) == Some(it));
            let keeps_lists = includes_no_more
                && keeps_effects
                && removed.wider_targets(&after).next().is_none()
                && covers(&own.exclude, &lost.exclude)
                && covers(&own.consent_required, &lost.consent_required);
            // A time-out keeps nothing from a server, so its end widens no access.
            let Server { timeout, connect_timeout, .. } = after;
            !keeps_lists || after != Server { timeout, connect_timeout, ..before }
        };
        let inherits = |copy: &&ServerName| {
            self.namesakes(copy, aliases).iter().any(|(name, _)| *name == table)
        };
        aliases.copies_of(table).filter(inherits).filter(loses_a_limit).cloned().collect()
    }
}

impl Sandbox {
    /// What both allow. Of a folder and one below it, that is the lower.
    fn overlap(&self, other: &Self) -> Self {
        let shared = |these: &[String], those: &[String]| {
            let is_within = |path: &str, folders: &[String]| {
                !path.contains("..") && folders.iter().any(|it| Path::new(path).starts_with(it))
            };
            let own = these.iter().filter(|path| those.contains(path) || is_within(path, those));
            let theirs = those.iter().filter(|path| is_within(path, these));
            own.chain(theirs).cloned().collect::<BTreeSet<String>>()
        };
        let readable = |sandbox: &Self| [&sandbox.read[..], &sandbox.write].concat();
        let write = shared(&self.write, &other.write);
        Self {
            read: shared(&readable(self), &readable(other)).difference(&write).cloned().collect(),
            write: write.into_iter().collect(),
            network: self.network && other.network,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_renamed_server_reaches_only_what_both_sandboxes_allow_and_gets_no_variable() {
        let profile: Profile = serde_json::from_value(json!({"mcp_servers": {
            "Mail": {"env": {"A": "b"}, "sandbox": {"read": ["/a", "/b/c"], "write": ["/d"]}},
            "mail-shop": {"sandbox": {"write": ["/a/x", "/b", "/d", "/d/../e"], "network": true}},
        }}))
        .unwrap();
        let name: ServerName = "mail-shop".parse().unwrap();
        let aliases = [(name.clone(), "mail".parse().unwrap())].into_iter().collect();
        let expected = json!({"sandbox": {"read": ["/a/x", "/b/c"], "write": ["/d"]}});
        assert_eq!(profile.settings(&name, &aliases), serde_json::from_value(expected).unwrap());
    }
}
