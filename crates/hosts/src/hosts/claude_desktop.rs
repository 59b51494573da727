//! Claude Desktop.

use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use askfirst_core::host::Habits;
use askfirst_core::text;
use serde_json::{Map, Value, json};

use super::dialect::{Dialect, Import, Placeholders};
use super::extension::{Extension, Extensions, Provided, StandIn, all_filled, filled, name_of};
use super::facts::{Advice, Facts, Files, Restart, Steering};
use super::settings;
use crate::machine::{folders_in, under};
use crate::{Machine, System};

const CONNECTORS: &str = "Connectors added on claude.ai are called from Anthropic's cloud, where Askfirst cannot see them.";

pub(super) const FACTS: Facts = Facts {
    id: "claude-desktop",
    name: "Claude Desktop",
    client_names: &["claude-ai", "claude-desktop", "local-agent-mode-*"],
    habits: Habits::usual("Claude Desktop"),
    advice: Advice {
        restart: Restart::AppFromMenu,
        own_prompts: "When Claude asks to use a tool of a protected server, choose \"Always allow\".",
        out_of_reach: &[CONNECTORS],
        cautions: private_data,
        must_quit: Some(is_program),
    },
    files: Files { user: configs, own_names: &["claude_desktop_config.json"], ..Files::NONE },
    steering: Steering {
        anywhere: &[
            "claude_desktop_config.json",
            "Claude/Claude Extensions",
            "Claude/Claude Extensions Settings",
        ],
        ..Steering::NONE
    },
    dialect: Dialect {
        may_refuse_bom: true,
        short_path: Some("/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin:/usr/sbin:/sbin"),
        ..Dialect::USUAL
    },
    placeholders: Placeholders::NONE,
    import: Import { ignores_cwd: true, ..Import::USUAL },
    hooks: None,
    extensions: Extensions { find: extensions, folders: extension_folders },
};

/// On Windows the packaged app reads its own copy, and "Edit Config" may open the other.
fn configs(machine: &Machine) -> Vec<PathBuf> {
    let folders =
        private_app_data(machine).map(|it| it.join("Roaming")).chain([machine.settings()]);
    folders.map(|folder| under(&folder, "Claude/claude_desktop_config.json")).collect()
}

/// Where Windows puts what the packaged app, and each server that it starts, writes to `AppData`.
fn private_app_data(machine: &Machine) -> impl Iterator<Item = PathBuf> {
    let packages = match machine.system {
        System::Windows => folders_in(&machine.local_app_data().join("Packages")),
        System::Linux | System::Macos => Vec::new(),
    };
    let is_claude = |package: &PathBuf| name_of(package).starts_with("Claude_");
    packages.into_iter().filter(is_claude).map(|package| package.join("LocalCache"))
}

/// Folders there that are Claude's own, or caches that fill again by themselves.
const NOT_A_SERVERS: [&str; 9] =
    ["anthropicclaude", "askfirst", "claude", "microsoft", "node-gyp", "npm", "pip", "temp", "uv"];

/// Askfirst starts a protected server outside the package, where it sees the real `AppData`.
fn private_data(machine: &Machine) -> Vec<String> {
    let is_a_servers = |name: &String| {
        let name = name.to_lowercase();
        let is_own = |own: &&str| {
            name.strip_prefix(own)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', ' ']))
        };
        !NOT_A_SERVERS.iter().any(is_own)
    };
    let caution = |(private, real): (PathBuf, PathBuf)| {
        let names = folders_in(&private).into_iter().map(|folder| name_of(&folder));
        let names: Vec<String> = names.filter(is_a_servers).collect();
        (!names.is_empty()).then(|| {
            format!(
                "Claude Desktop keeps its servers' files apart, where a protected server does not \
                 find them, so it may ask you to sign in again. To keep them, copy {} from {} to {}.",
                text::names(&names, 10), private.display(), real.display()
            )
        })
    };
    let pairs = |cache: PathBuf| {
        [
            (cache.join("Roaming"), machine.settings()),
            (cache.join("Local"), machine.local_app_data()),
        ]
    };
    private_app_data(machine).flat_map(pairs).filter_map(caution).collect()
}

/// Claude Code's program has the same name on Windows.
fn is_program(path: &str) -> bool {
    match path.rsplit('/').next() {
        Some("claude") => path.ends_with("/applications/claude.app/contents/macos/claude"),
        Some("claude.exe") => {
            path.contains("/windowsapps/claude_") || path.contains("/anthropicclaude/")
        }
        Some("electron") => path.contains("/claude-desktop/"),
        name => name == Some("claude-desktop"),
    }
}

const BUNDLES: &str = "Claude Extensions";
const SETTINGS: &str = "Claude Extensions Settings";
const SWITCH: &str = "isEnabled";

fn extension_folders(machine: &Machine) -> Vec<PathBuf> {
    let beside = |config: PathBuf| [BUNDLES, SETTINGS].map(|name| config.with_file_name(name));
    configs(machine).into_iter().flat_map(beside).collect()
}

fn extensions(machine: &Machine) -> Vec<Extension> {
    let mut extensions = Vec::new();
    for config in configs(machine) {
        for folder in folders_in(&config.with_file_name(BUNDLES)) {
            let (id, manifest) = (name_of(&folder), folder.join("manifest.json"));
            let switch = config.with_file_name(SETTINGS).join(format!("{id}.json"));
            let (mut extension, manifest) = Extension::read("extension", id, manifest);
            let saved = settings::read(&switch);
            let entry =
                Bundle { machine, folder: &folder, manifest: &manifest, saved: &saved }.entry();
            let name = manifest["name"].as_str().unwrap_or(&extension.id).to_owned();
            let provided = Provided { name, is_remote: false, entry };
            extension.servers.extend(extension.error.is_none().then_some(provided));
            extension.is_on = saved[SWITCH] != false;
            extension.stand_in =
                Some(StandIn { config: config.clone(), switch: Some((switch, SWITCH)) });
            extensions.push(extension);
        }
    }
    extensions
}

/// An unpacked `.mcpb`, with what the person has set for it. Each error is a clause.
struct Bundle<'a> {
    machine: &'a Machine,
    folder: &'a Path,
    manifest: &'a Value,
    saved: &'a Value,
}

impl Bundle<'_> {
    fn entry(&self) -> Result<Value, String> {
        if !self.saved[SWITCH].is_boolean() {
            return Err("Claude has not saved its settings; switch it off and on there".to_owned());
        }
        for key in self.manifest["user_config"].as_object().into_iter().flat_map(Map::keys) {
            self.setting(key)?;
        }
        let platform = match self.machine.system {
            System::Linux => "linux",
            System::Macos => "darwin",
            System::Windows => "win32",
        };
        let usual = &self.manifest["server"]["mcp_config"];
        let field =
            |key: &str| usual["platform_overrides"][platform].get(key).unwrap_or(&usual[key]);
        let look_up = |name: &str| self.look_up(name);
        let command = field("command").as_str().ok_or("its manifest names no command")?;
        let mut args = Vec::new();
        for arg in field("args").as_array().into_iter().flatten() {
            let key =
                arg.as_str().and_then(|it| it.strip_prefix("${user_config.")?.strip_suffix('}'));
            match key.filter(|key| !key.contains('}')) {
                Some(key) => args.extend(self.setting(key)?.into_iter().map(Value::from)),
                None => args.push(all_filled(arg, &look_up)?),
            }
        }
        let mut entry = json!({ "command": filled(command, &look_up)?, "args": args });
        if !field("env").is_null() {
            entry["env"] = all_filled(field("env"), &look_up)?;
        }
        Ok(entry)
    }

    /// The words of one of the extension's settings: none if it is not set, and several for a list.
    fn setting(&self, key: &str) -> Result<Vec<String>, String> {
        let declared = &self.manifest["user_config"][key];
        let value = self.saved["userConfig"].get(key).unwrap_or(&declared["default"]);
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let word = |item: &Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
        let words: Vec<String> = items.iter().filter(|it| !it.is_null()).map(word).collect();
        let (key, is_set) = (text::line(key, 64), words.iter().any(|word| !word.is_empty()));
        let is_encrypted = words.iter().any(|word| word.starts_with("__encrypted__:"));
        if is_encrypted || (is_set && declared["sensitive"] == true) {
            return Err(format!("only Claude can read its secret setting `{key}`"));
        }
        if !is_set && declared["required"] == true {
            return Err(format!("its setting `{key}` has no value yet"));
        }
        let look_up =
            |name: &str| Ok(self.folder_named(name).unwrap_or_else(|| format!("${{{name}}}")));
        words.iter().map(|word| filled(word, &look_up)).collect()
    }

    fn look_up(&self, name: &str) -> Result<String, String> {
        let words = match name.strip_prefix("user_config.") {
            Some(key) => self.setting(key)?,
            None => Vec::from_iter(self.folder_named(name)),
        };
        let unknown =
            |_| format!("it is not known what Claude gives it for `{}`", text::line(name, 64));
        <[String; 1]>::try_from(words).map(|[word]| word).map_err(unknown)
    }

    fn folder_named(&self, name: &str) -> Option<String> {
        let folder = match name {
            "/" | "pathSeparator" => return Some(MAIN_SEPARATOR_STR.to_owned()),
            "__dirname" => self.folder.to_owned(),
            "HOME" => self.machine.user.clone(),
            "DESKTOP" => self.machine.user.join("Desktop"),
            "DOCUMENTS" => self.machine.user.join("Documents"),
            "DOWNLOADS" => self.machine.user.join("Downloads"),
            _ => return None,
        };
        Some(folder.to_string_lossy().into_owned())
    }
}
