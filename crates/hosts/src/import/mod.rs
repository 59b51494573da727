//! Copies the servers of a host's config as a profile's settings, which do what that host would.
//! Where they cannot, a note says so, or the server is refused.

mod entry;
mod env_file;
mod filters;
mod placeholders;
mod sign_in;
#[cfg(test)]
mod tests;
mod values;

use std::path::{Path, PathBuf};

use askfirst_core::names::ServerName;
use askfirst_core::{profile, text};
use askfirst_disk::Encoding;
use serde_json::{Value, json};

use crate::config::is_section;
use crate::format::{Format, Scalars};
use crate::hosts::dialect::Import;
use crate::{Config, Host, HostsError, Machine, Place, Result, Scope, file};

/// What a config holds. It may hold secrets.
pub struct Contents {
    pub servers: Vec<Found>,
    /// Sentences on the file as a whole.
    pub notes: Vec<String>,
}

/// One server of the file.
pub struct Found {
    /// As the file spells it.
    pub name: String,
    pub project: Option<PathBuf>,
    /// The server, or why it cannot be imported. No reason quotes a value.
    pub server: Result<Imported, String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Imported {
    pub name: ServerName,
    pub settings: profile::Server,
    /// What was left out or means something else here, each as a sentence.
    pub notes: Vec<String>,
}

/// A config, and what is known of where it comes from.
struct Source {
    config: Config,
    /// `None` for JSON that several hosts could have written.
    host: Option<Host>,
    /// Pasted text may not have files read for it.
    is_file: bool,
}

/// `path` is absolute. Without a `host`, the path decides, and then the content.
pub fn read(machine: &Machine, path: &Path, host: Option<Host>) -> Result<Contents> {
    let source =
        Source::new(&file::read_once(path)?.0, Some(path), machine.place_by_path(path, host));
    source.and_then(Source::contents).map_err(|problem| HostsError::new(path, problem))
}

/// For pasted text. The error follows the name of the config.
pub fn parse(text: &str) -> Result<Contents, String> {
    if text.len() as u64 > file::MOST_MIB << 20 {
        return Err(format!("is larger than {} MiB.", file::MOST_MIB));
    }
    Source::new(text, None, None)?.contents()
}

impl Contents {
    /// The servers with these names, or with none given all. The error follows the config's name.
    pub fn select(mut self, names: &[String]) -> Result<Self, String> {
        let found = &mut self.servers;
        if let Some(absent) = names.iter().find(|name| found.iter().all(|it| it.name != **name)) {
            let known = text::names(found.iter().map(|it| &it.name), 20);
            return Err(format!("has no server {}. It has {known}.", text::line(absent, 64)));
        }
        found.retain(|it| names.is_empty() || names.contains(&it.name));
        Ok(self)
    }
}

impl Source {
    fn new(text: &str, path: Option<&Path>, place: Option<Place>) -> Result<Self, String> {
        let text = unfenced(text);
        if text.trim().is_empty() {
            return Err("is empty.".to_owned());
        }
        let format = place.as_ref().map_or(Format::of(&text, path), |it| it.host.dialect().format);
        let read = |section: Option<&str>| format.read(&text, section, Scalars::AsSpelt);
        let whole = read(Some(""))?;
        let host = place.as_ref().map(|it| it.host).or(Host::by_content(format, &whole, path));
        let place = place.unwrap_or_else(|| Place {
            host: host.unwrap_or(Host::OF_PLAIN_JSON),
            path: path.map(Path::to_owned).unwrap_or_default(),
            scope: Scope::Other,
        });
        // A snippet from a README may use another host's key for its servers, or none.
        let section = place.host.dialect().section;
        let keys = || whole.as_object().into_iter().flatten();
        let is_entry = |entry: &Value| entry.get("command").or(entry.get("url")).is_some();
        let other = keys().map(|(key, _)| key).find(|key| is_section(key));
        let value = match other.filter(|_| whole.get(section).is_none()) {
            Some(key) => {
                let mut value = read(Some(key))?;
                value[section] = value.as_object_mut().and_then(|it| it.shift_remove(key)).into();
                value
            }
            None if keys().next().is_some() && keys().all(|(_, entry)| is_entry(entry)) => {
                json!({ section: read(None)? })
            }
            None => read(Some(section))?,
        };
        let config = Config::new(&place, text, Encoding::UTF8, value).map_err(|it| it.problem)?;
        Ok(Self { config, host, is_file: path.is_some() })
    }

    /// What its host takes the keys of an entry to mean.
    fn meaning(&self) -> &'static Import {
        self.host.map_or(&Import::USUAL, |host| &host.facts().import)
    }

    fn contents(self) -> Result<Contents, String> {
        let found = |server: crate::Server| Found {
            server: entry::read(&self, &server),
            name: server.name,
            project: server.project,
        };
        let servers: Vec<Found> = self.config.servers().into_iter().map(found).collect();
        let mut notes = self.config.warnings();
        if servers.is_empty() {
            let section = self.config.place.host.dialect().section;
            return Err(format!("has no servers under `{section}`. {}", notes.join(" "))
                .trim()
                .into());
        }
        notes.extend(self.differences(&servers));
        Ok(Contents { servers, notes })
    }

    /// Where the host's defaults are not those of a profile.
    fn differences(&self, servers: &[Found]) -> Vec<String> {
        let Some(host) = self.host else { return Vec::new() };
        let settings = || servers.iter().flat_map(|it| &it.server).map(|it| &it.settings);
        let (meaning, mut notes) = (self.meaning(), Vec::new());
        if meaning.passes_environment && settings().any(|it| it.command.is_some()) {
            notes.push(format!(
                "{host} gives a server its own variables too. Here it gets those in `env`, and \
                 basic ones such as PATH and HOME."
            ));
        }
        if meaning.waits_long && settings().any(|it| it.timeout.is_none()) {
            notes.push(format!(
                "Without a `timeout`, a call may run for 120 seconds here. {host} waits longer."
            ));
        }
        notes.extend((meaning.left_out)(self.config.value()).map(str::to_owned));
        notes
    }
}

/// A config is often pasted from a README, fence and all. Every line keeps its number.
fn unfenced(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    text.split_inclusive('\n')
        .map(|line| if line.starts_with("```") { "\n" } else { line })
        .collect()
}
