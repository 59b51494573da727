//! Covers an extension's server with a protected entry that starts the same program.

mod edit;

use std::path::{Path, PathBuf};

use askfirst_core::text;
use serde_json::Value;

use crate::entry::{Entry, local};
use crate::hosts::extension::{Provided, StandIn};
use crate::{Config, Editor, Extension, Host, Machine, Place, Scope, Server};

/// Finds a program by its name, as a terminal would.
pub type Locate<'a> = &'a dyn Fn(&str) -> Option<PathBuf>;

/// One of an extension's servers.
pub struct ExtensionServer {
    pub name: String,
    pub is_remote: bool,
    /// Whether an entry was written for it, even if it runs beside that.
    pub has_entry: bool,
    pub cover: Cover,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cover {
    /// The entry of this name in this config runs in its place.
    Entry {
        config: PathBuf,
        name: String,
        /// False once the extension would start something else.
        is_current: bool,
    },
    Off,
    /// It runs by itself, and an entry could take its place.
    Open,
    /// With the reason, as a clause.
    Uncoverable(String),
}

impl Machine {
    /// The host's extensions and plugins that have a server, or may have.
    pub fn extensions(&self, host: Host) -> Vec<Extension> {
        let mut found = (host.facts().extensions.find)(self);
        found.retain(|it| !it.servers.is_empty() || it.error.is_some());
        found
    }

    /// The folders in which an extension comes, goes, or is switched on.
    pub fn extension_folders(&self) -> Vec<PathBuf> {
        Host::ALL.into_iter().flat_map(|host| (host.facts().extensions.folders)(self)).collect()
    }
}

impl Server {
    /// Whether it stands in for a server that none of these extensions has any longer.
    pub fn is_orphan(&self, extensions: &[Extension]) -> bool {
        let has_it = |extension: &Extension| {
            extension.error.is_some()
                || extension.stand_in.as_ref().is_some_and(|it| it.switch.is_some())
                || extension.servers.iter().any(|provided| provided.name == self.name)
        };
        self.extension().is_some_and(|id| !extensions.iter().any(|it| it.id == id && has_it(it)))
    }
}

impl Extension {
    /// Whether an entry could take the place of a server of its kind. Only a hook covers the others.
    pub fn takes_entries(&self) -> bool {
        self.stand_in.is_some()
    }
}

impl StandIn {
    fn place(&self, host: Host) -> Place {
        Place { host, path: self.config.clone(), scope: Scope::User }
    }
}

/// One of an extension's servers, beside the config that could stand in for it.
struct Pairing {
    /// The entry that does so now.
    written: Option<Server>,
    /// The unprotected entry that should, or a clause on why none can.
    wanted: Result<Value, String>,
    cover: Cover,
}

impl Editor<'_> {
    pub fn extension_servers(
        &self,
        host: Host,
        extension: &Extension,
        locate: Locate<'_>,
    ) -> Vec<ExtensionServer> {
        let place = extension.stand_in.as_ref().map(|it| it.place(host));
        let config = place.and_then(|place| Config::read_or_empty(&place).ok());
        let server = |provided: &Provided| {
            let Pairing { written, cover, .. } =
                self.pairing(config.as_ref(), extension, provided, locate);
            let (name, is_remote) = (provided.name.clone(), provided.is_remote);
            ExtensionServer { name, is_remote, has_entry: written.is_some(), cover }
        };
        extension.servers.iter().map(server).collect()
    }

    fn pairing(
        &self,
        config: Option<&Config>,
        extension: &Extension,
        provided: &Provided,
        locate: Locate<'_>,
    ) -> Pairing {
        let Some((config, stand_in)) = config.zip(extension.stand_in.as_ref()) else {
            let reason = provided.entry.clone().err();
            let reason = reason.unwrap_or_else(|| "its host's config cannot be read".to_owned());
            let cover =
                if extension.is_on { Cover::Uncoverable(reason.clone()) } else { Cover::Off };
            return Pairing { written: None, wanted: Err(reason), cover };
        };
        let has_switch = stand_in.switch.is_some();
        let written = config.servers().into_iter().find(|server| match has_switch {
            true => server.extension() == Some(&extension.id),
            // The host merges the two, and an address then wins over a command.
            false => server.name == provided.name && (!provided.is_remote || server.is_remote),
        });
        let wanted = self.wanted(config.place.host, provided, written.as_ref(), locate);
        let cover = match (&written, &wanted) {
            (Some(server), _) if !(has_switch && extension.is_on) => Cover::Entry {
                config: config.place.path.clone(),
                name: server.name.clone(),
                is_current: server.extension().is_none()
                    || wanted.as_ref().is_ok_and(|wanted| starts_the_same(config, server, wanted)),
            },
            _ if !extension.is_on => Cover::Off,
            (_, Ok(_)) => Cover::Open,
            (_, Err(reason)) => Cover::Uncoverable(reason.clone()),
        };
        Pairing { written, wanted, cover }
    }

    fn wanted(
        &self,
        host: Host,
        provided: &Provided,
        written: Option<&Server>,
        locate: Locate<'_>,
    ) -> Result<Value, String> {
        let mut value = provided.entry.clone()?;
        let entry = Entry { host, value: &value };
        if let Some(reason) = entry.obstacle() {
            return Err(reason);
        }
        if !value["command"].is_string() {
            return Err("its manifest names no command".to_owned());
        }
        let words = local::words(entry);
        let variables = value["env"].as_object().into_iter().flatten();
        let variables = variables.filter_map(|(name, it)| Some((name.as_str(), it.as_str()?)));
        let after_flags = words.windows(2).map(|pair| (pair[0].as_str(), pair[1].as_str()));
        let mut values = variables.chain(after_flags).filter(|(_, it)| !it.starts_with('$'));
        if values.any(|(name, it)| self.keys.is_secret(name, it)) {
            return Err("it has a key, which an entry would hold in plain text".to_owned());
        }
        let program = entry.command().unwrap_or_default().to_owned();
        // The host runs an extension with programs of its own, which it does not give to an entry.
        if host.short_path().is_some() && !program.contains(['/', '\\']) {
            let is_it = |it: &&Path| it.file_stem() == Path::new(&program).file_stem();
            let kept = written.and_then(|server| server.program.as_deref()).map(Path::new);
            let kept = kept.filter(is_it).filter(|it| it.is_file()).map(Path::to_owned);
            let found = kept.or_else(|| locate(&program)).ok_or_else(|| {
                let program = text::line(&program, 64);
                format!("outside {host} it needs `{program}`, which is not installed")
            })?;
            value["command"] = found.to_string_lossy().into();
        }
        Ok(value)
    }
}

/// The person may have added to the entry, as with a variable or `trust`.
fn starts_the_same(config: &Config, server: &Server, wanted: &Value) -> bool {
    let entry = config.entry(&server.path);
    let plain = entry.unwrap(&server.path, None);
    let value = plain.as_ref().map_or(entry.value, |draft| &draft.value);
    let mut variables = wanted["env"].as_object().into_iter().flatten();
    local::words(Entry { value, ..entry }) == local::words(Entry { value: wanted, ..entry })
        && variables.all(|(name, it)| value["env"][name] == *it)
        && wanted.get("cwd").is_none_or(|cwd| value["cwd"] == *cwd)
}
