//! Changes a profile's text, keeping its comments and layout.

use std::collections::BTreeSet;

use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::profile::{Pattern, Profile, Server};
use serde_json::{Map, Value as Json, json};
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use crate::{Home, Result, StoreError};

/// The text of a new profile.
pub const TEMPLATE: &str = "\
# An Askfirst profile. `askfirst profile schema` describes every key.
version = 1

# ask: a tool asks until it is granted. trust: only new and changed tools ask.
# unattended: nothing asks; readers and allowed tools run, and the rest is refused.
mode = \"ask\"
";

const SERVERS: &str = "mcp_servers";

/// A profile being edited. Nothing is written before [`Draft::save`].
pub struct Draft {
    home: Home,
    name: ProfileName,
    document: DocumentMut,
}

impl Draft {
    /// Fails for a profile with an error in it.
    pub fn open(home: &Home, name: &ProfileName) -> Result<Self> {
        Self::from_text(home, name, &super::read(home, name)?)
    }

    pub fn from_text(home: &Home, name: &ProfileName, text: &str) -> Result<Self> {
        let path = home.profile_file(name);
        super::parse(&path, text)?;
        let mut document: DocumentMut =
            text.parse().map_err(|_| StoreError::profile(&path, None, "it is not TOML."))?;
        if document.is_empty() {
            // In a file of comments alone they count as trailing, and new keys would go above.
            document.set_trailing("");
            let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            document.decor_mut().set_prefix(format!("{text}{end}"));
        }
        Ok(Self { home: home.clone(), name: name.clone(), document })
    }

    /// A profile's settings written out afresh, without the comments of its file.
    pub fn from_profile(home: &Home, name: &ProfileName, profile: &Profile) -> Self {
        let mut draft =
            Self { home: home.clone(), name: name.clone(), document: DocumentMut::new() };
        let settings = serde_json::to_value(profile).unwrap_or_default();
        for (key, value) in settings.as_object().into_iter().flatten().filter(|s| s.0 != SERVERS) {
            draft.set(&[key], value);
        }
        for (name, server) in &profile.mcp_servers {
            draft.add_server(name, server);
        }
        draft
    }

    pub fn text(&self) -> String {
        self.document.to_string()
    }

    pub fn profile(&self) -> Result<Profile> {
        super::parse(&self.home.profile_file(&self.name), &self.text())
    }

    /// Refuses to write a profile that would not load.
    pub fn save(&self) -> Result<()> {
        self.profile()?;
        super::write(&self.home, &self.name, &self.text())
    }

    /// Adds a server under the rules that its name already has, and says which section those are in.
    /// Its own filters hold as well as those.
    pub fn define(&mut self, name: &ServerName, server: &Server) -> ServerName {
        let section = self.section(name);
        // Parsing the whole file for each new server would take quadratic time.
        let profile = self.has(&[SERVERS, section.as_str()]).then(|| self.profile().ok()).flatten();
        self.add_server(&section, server);
        if let Some(earlier) = profile.as_ref().and_then(|profile| profile.server(&section)) {
            self.merge(&section, earlier, server);
        }
        section
    }

    /// Adds what [`Self::add_server`] passed over because the table had such a key already.
    fn merge(&mut self, section: &ServerName, earlier: &Server, server: &Server) {
        for (table, values) in [("env", &server.env), ("headers", &server.headers)] {
            for (key, value) in values {
                self.set_if_absent(&[SERVERS, section.as_str(), table, key], &json!(value));
            }
        }
        let (old, new) = (&earlier.tools, &server.tools);
        if new.exclude.iter().any(|rule| !old.exclude.contains(rule)) {
            let added = new.exclude.iter().filter(|rule| !old.exclude.contains(rule));
            let all: Vec<&Pattern> = old.exclude.iter().chain(added).collect();
            self.set_for(section, &["tools", "exclude"], &json!(all));
        }
        if let Some((old, new)) = old.include.as_ref().zip(new.include.as_ref()) {
            let kept = old.iter().filter(|rule| rule.lies_within(new));
            let shared: BTreeSet<&Pattern> =
                kept.chain(new.iter().filter(|rule| rule.lies_within(old))).collect();
            self.set_for(section, &["tools", "include"], &json!(shared));
        }
        let switches = [
            (&["enabled"][..], server.enabled),
            (&["tools", "resources"], new.resources),
            (&["tools", "prompts"], new.prompts),
        ];
        for (path, _) in switches.into_iter().filter(|(_, is_on)| !is_on) {
            self.set_for(section, path, &false.into());
        }
    }

    /// Writes the keys that differ from their defaults. A key that the name already has stays.
    pub fn add_server(&mut self, name: &ServerName, server: &Server) {
        let json = |server: &Server| serde_json::to_value(server).unwrap_or_default();
        let (server, defaults) = (json(server), json(&Server::default()));
        for (key, value) in differences(&server, &defaults) {
            if key == "tools" {
                for (key, value) in differences(value, &defaults["tools"]) {
                    self.set_if_absent(&[SERVERS, name.as_str(), "tools", key], value);
                }
            } else {
                self.set_if_absent(&[SERVERS, name.as_str(), key], value);
            }
        }
    }

    /// Whether there was such a server. Comments set apart from it by an empty line stay.
    pub fn remove_server(&mut self, name: &ServerName) -> bool {
        let servers = self.document.get_mut(SERVERS).and_then(Item::as_table_like_mut);
        let Some(removed) = servers.and_then(|servers| servers.remove(name.as_str())) else {
            return false;
        };
        if let Some(table) = removed.as_table()
            && let Some((apart, _)) = prefix(table).rsplit_once("\n\n")
            && apart.contains('#')
        {
            self.keep_comment(&format!("{apart}\n"), table.position());
        }
        true
    }

    /// Sets a key such as `["mcp_servers", "mail", "enabled"]`. Null removes it.
    pub fn set(&mut self, path: &[&str], value: &Json) {
        let Some((key, parents)) = path.split_last() else { return };
        let mut table: &mut dyn TableLike = self.document.as_table_mut();
        for parent in parents {
            if !table.get(parent).is_some_and(Item::is_table_like) {
                let mut new = Table::new();
                new.set_implicit(true);
                table.insert(parent, Item::Table(new));
            }
            let Some(inner) = table.get_mut(parent).and_then(Item::as_table_like_mut) else {
                return;
            };
            table = inner;
        }
        match (to_toml(value), table.get_mut(key).and_then(Item::as_value_mut)) {
            (Some(mut new), Some(old)) => {
                *new.decor_mut() = old.decor().clone();
                *old = new;
            }
            (Some(new), None) => drop(table.insert(key, Item::Value(new))),
            (None, _) => drop(table.remove(key)),
        }
    }

    /// Sets a key of a server's, such as `["tools", "include"]`.
    pub fn set_for(&mut self, server: &ServerName, path: &[&str], value: &Json) {
        let section = self.section(server);
        self.set(&[&[SERVERS, section.as_str()], path].concat(), value);
    }

    /// A section in another letter case is the server's too, and a new one would shadow it.
    pub fn section(&self, server: &ServerName) -> ServerName {
        let servers = self.document.get(SERVERS).and_then(Item::as_table_like);
        let names = servers.into_iter().flat_map(TableLike::iter).map(|(name, _)| name);
        let alike = names.filter(|name| name.eq_ignore_ascii_case(server.as_str()));
        let section = alike.min_by_key(|name| (*name != server.as_str(), *name));
        section.and_then(|name| name.parse().ok()).unwrap_or_else(|| server.clone())
    }

    fn set_if_absent(&mut self, path: &[&str], value: &Json) {
        if !self.has(path) {
            self.set(path, value);
        }
    }

    fn has(&self, path: &[&str]) -> bool {
        path.iter().try_fold(self.document.as_item(), |item, key| item.get(key)).is_some()
    }

    /// Puts a comment before the first server after `position`, or else at the end.
    fn keep_comment(&mut self, comment: &str, position: Option<isize>) {
        let servers = self.document.get_mut(SERVERS).and_then(Item::as_table_mut);
        let tables =
            servers.into_iter().flat_map(Table::iter_mut).filter_map(|s| s.1.as_table_mut());
        match tables.filter(|table| table.position() > position).min_by_key(|t| t.position()) {
            Some(next) => {
                let joined = format!("{comment}{}", prefix(next));
                next.decor_mut().set_prefix(joined);
            }
            None => {
                let trailing = self.document.trailing().as_str().unwrap_or_default();
                self.document.set_trailing(format!("{comment}{trailing}"));
            }
        }
    }
}

fn prefix(table: &Table) -> &str {
    table.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default()
}

fn differences<'a>(
    table: &'a Json,
    defaults: &'a Json,
) -> impl Iterator<Item = (&'a str, &'a Json)> {
    let entries = table.as_object().into_iter().flat_map(Map::iter);
    entries.filter(|(key, value)| defaults[*key] != **value).map(|(key, value)| (&**key, value))
}

fn to_toml(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => match number.as_f64()? {
            whole if whole.fract() == 0.0 => (whole as i64).into(),
            number => number.into(),
        },
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().filter_map(to_toml).collect(),
        Json::Object(entries) => {
            let entries = entries.iter().filter_map(|(key, value)| Some((key, to_toml(value)?)));
            entries.collect::<InlineTable>().into()
        }
    })
}
