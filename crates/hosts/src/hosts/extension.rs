//! What is installed inside a host and brings servers that no config names.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::settings;
use crate::machine::{folders_in, under};
use crate::{HostsError, Machine};

/// How to find those of one host.
pub(crate) struct Extensions {
    pub find: fn(&Machine) -> Vec<Extension>,
    /// The folders in which one that an entry can stand in for comes, goes, or is switched on.
    pub folders: fn(&Machine) -> Vec<PathBuf>,
}

impl Extensions {
    pub const NONE: Self = Self { find: |_| Vec::new(), folders: |_| Vec::new() };
}

/// All of its texts are untrusted.
#[derive(Clone)]
pub struct Extension {
    /// The host's word for it: "extension" or "plugin".
    pub kind: &'static str,
    pub id: String,
    pub name: String,
    pub version: String,
    pub manifest: PathBuf,
    pub is_on: bool,
    /// Why its manifest cannot be read. It then lists no servers, though it may have some.
    pub error: Option<HostsError>,
    pub(crate) servers: Vec<Provided>,
    /// `None` where no entry can take its place.
    pub(crate) stand_in: Option<StandIn>,
}

#[derive(Clone)]
pub(crate) struct Provided {
    pub name: String,
    pub is_remote: bool,
    /// The entry that would start the same server, or a clause on why there is none.
    pub entry: Result<Value, String>,
}

/// How an entry in a config takes the place of an extension's server.
#[derive(Clone)]
pub(crate) struct StandIn {
    pub config: PathBuf,
    /// The file and key that switch the extension off. With none, an entry of the same name wins.
    pub switch: Option<(PathBuf, &'static str)>,
}

impl Extension {
    /// One that is on and has no servers yet, with what its manifest says.
    pub(super) fn read(kind: &'static str, id: String, manifest: PathBuf) -> (Self, Value) {
        let read = settings::try_read(&manifest);
        let (error, content) = (read.as_ref().err().cloned(), read.unwrap_or_default());
        let text = |key: &str| content[key].as_str().map(str::to_owned);
        let name = text("display_name").or_else(|| text("name")).unwrap_or_else(|| id.clone());
        let (version, servers) = (text("version").unwrap_or_default(), Vec::new());
        let extension =
            Self { kind, id, name, version, manifest, is_on: true, error, servers, stand_in: None };
        (extension, content)
    }

    /// A plugin in the layout that several hosts share. `id` is `NAME@MARKET`. An update replaces
    /// its folder, so only a hook can cover it.
    pub(super) fn plugin(id: &str, folder: &Path, manifest: &str) -> Self {
        let (mut plugin, content) = Self::read("plugin", id.to_owned(), under(folder, manifest));
        if !plugin.manifest.exists() {
            plugin.name = id.split('@').next().unwrap_or(id).to_owned();
            plugin.error = None;
        }
        let usual = [".mcp.json", "mcp.json"].map(Value::from);
        let declared = &content["mcpServers"];
        let declared = declared.as_array().map_or(std::slice::from_ref(declared), Vec::as_slice);
        let mut servers = Map::new();
        for source in usual.iter().chain(declared) {
            let file = source.as_str().map(|name| folder.join(name)).filter(|it| it.is_file());
            let listed = match file.filter(|it| it.extension() == Some("json".as_ref())) {
                Some(file) => settings::try_read(&file).unwrap_or_else(|error| {
                    plugin.error = Some(error);
                    Value::Null
                }),
                None => source.clone(),
            };
            let listed = listed.get("mcpServers").unwrap_or(&listed).as_object();
            servers.extend(listed.cloned().unwrap_or_default());
        }
        let provided = |(name, entry): (String, Value)| Provided {
            name,
            is_remote: entry.get("command").is_none(),
            entry: Err("a plugin starts it, and only the hook can cover that".to_owned()),
        };
        plugin.servers = servers.into_iter().filter(|it| it.1.is_object()).map(provided).collect();
        plugin
    }

    /// The plugins in a cache of `MARKET/NAME/VERSION`, each in its newest copy.
    pub(super) fn cached_plugins(cache: &Path, manifest: &str) -> Vec<Self> {
        let mut plugins = Vec::new();
        for market in folders_in(cache) {
            for copies in folders_in(&market) {
                let id = format!("{}@{}", name_of(&copies), name_of(&market));
                let age = |copy: &PathBuf| copy.metadata().and_then(|it| it.modified()).ok();
                let newest = folders_in(&copies).into_iter().max_by_key(age);
                plugins.extend(newest.map(|folder| Self::plugin(&id, &folder, manifest)));
            }
        }
        plugins
    }
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The text with each `${NAME}` replaced. What `look_up` gives is not searched again.
pub(super) fn filled(
    text: &str,
    look_up: &dyn Fn(&str) -> Result<String, String>,
) -> Result<String, String> {
    let (mut done, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("${")
        && let Some((name, after)) = after.split_once('}')
    {
        done += before;
        done += &look_up(name)?;
        rest = after;
    }
    Ok(done + rest)
}

/// The same, for every text within a value.
pub(super) fn all_filled(
    value: &Value,
    look_up: &dyn Fn(&str) -> Result<String, String>,
) -> Result<Value, String> {
    match value {
        Value::String(text) => filled(text, look_up).map(Value::from),
        Value::Array(items) => items.iter().map(|item| all_filled(item, look_up)).collect(),
        Value::Object(keys) => {
            keys.iter().map(|(key, item)| Ok((key.clone(), all_filled(item, look_up)?))).collect()
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => Ok(value.clone()),
    }
}
