//! Where each host keeps its config on each system.

mod named;
mod projects;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Host;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    Linux,
    Macos,
    Windows,
}

/// What decides where the files are. It is plain data, so any system can be tested on any other.
#[derive(Debug, Clone)]
pub struct Machine {
    pub system: System,
    /// The user's own folder.
    pub user: PathBuf,
    /// The top of the file system, for the files that an administrator keeps.
    pub root: PathBuf,
    pub variables: BTreeMap<String, String>,
    /// The folder that a command was run in.
    pub directory: Option<PathBuf>,
}

/// One config file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub host: Host,
    pub path: PathBuf,
    pub scope: Scope,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    User,
    Project(PathBuf),
    /// An administrator's file, for every user of the machine.
    Managed,
    /// A file that was named, in no place that its host is known to read.
    Other,
}

impl Machine {
    /// The variables that move a host's files.
    pub const VARIABLES: [&str; 7] = [
        "APPDATA",
        "LOCALAPPDATA",
        "XDG_CONFIG_HOME",
        "CLAUDE_CONFIG_DIR",
        "CODEX_HOME",
        "GEMINI_CLI_HOME",
        "HERMES_HOME",
    ];

    /// This machine, as this process sees it.
    pub fn current() -> Option<Self> {
        let (system, root) = match env::consts::OS {
            "macos" => (System::Macos, "/"),
            "windows" => (System::Windows, r"C:\"),
            _ => (System::Linux, "/"),
        };
        let set = |name: &str| Some((name.to_owned(), env::var(name).ok()?));
        let variables = Self::VARIABLES.into_iter().filter_map(set).collect();
        Some(Self { system, user: env::home_dir()?, root: root.into(), variables, directory: None })
    }

    /// Every config that exists, each once however many links lead to it.
    pub fn places(&self, host: Option<Host>, remembered: &[Place]) -> Vec<Place> {
        let mut places = self.fixed_places();
        for project in projects::known(self) {
            places.extend(projects::places(&project));
        }
        places.extend_from_slice(remembered);
        places.retain(|place| host.is_none_or(|host| host == place.host));
        let mut seen = std::collections::BTreeSet::new();
        places.retain(|place| {
            place.path.symlink_metadata().is_ok() && seen.insert(real(&place.path))
        });
        places.sort_by_key(|place| place.host);
        places
    }

    /// The places outside projects, whether or not a file is there.
    pub fn fixed_places(&self) -> Vec<Place> {
        let of_host = |host| {
            let own = self.user_files(host).into_iter().map(|path| (path, Scope::User));
            let managed = self.managed_file(host).map(|path| (path, Scope::Managed));
            own.chain(managed).map(move |(path, scope)| Place { host, path, scope })
        };
        Host::ALL.into_iter().flat_map(of_host).collect()
    }

    /// Whether the host has left its folder or a config here.
    pub fn has(&self, host: Host) -> bool {
        let shared = [self.user.clone(), self.user.join(".codeium")];
        let is_own = |folder: &Path| folder.is_dir() && !shared.iter().any(|other| other == folder);
        self.user_files(host).iter().any(|path| path.exists() || path.parent().is_some_and(is_own))
    }

    /// The names of Claude Desktop's installed extension bundles.
    pub fn bundles(&self) -> Vec<String> {
        let configs = self.user_files(Host::ClaudeDesktop);
        let folders =
            configs.iter().flat_map(|f| folders_in(&f.with_file_name("Claude Extensions")));
        folders.filter_map(|folder| Some(folder.file_name()?.to_string_lossy().into())).collect()
    }

    fn user_files(&self, host: Host) -> Vec<PathBuf> {
        let settings = self.settings();
        // Zed and Devin use ~/.config on macOS too.
        let dot_config = match self.system {
            System::Macos => self.user.join(".config"),
            System::Linux | System::Windows => settings.clone(),
        };
        let is_windows = self.system == System::Windows;
        let local = self.folder("LOCALAPPDATA", "AppData/Local");
        match host {
            Host::ClaudeDesktop => {
                // The packaged app reads its own copy, and "Edit Config" may open the other.
                let packages =
                    if is_windows { folders_in(&local.join("Packages")) } else { vec![] };
                let is_claude = |package: &PathBuf| {
                    package.file_name().is_some_and(|n| n.to_string_lossy().starts_with("Claude_"))
                };
                let packaged = packages.into_iter().filter(is_claude);
                let folders = packaged.map(|p| under(&p, "LocalCache/Roaming")).chain([settings]);
                folders.map(|folder| under(&folder, "Claude/claude_desktop_config.json")).collect()
            }
            Host::Cursor => vec![under(&self.user, ".cursor/mcp.json")],
            Host::ClaudeCode => vec![self.folder("CLAUDE_CONFIG_DIR", "").join(".claude.json")],
            Host::Vscode => ["Code/User", "Code - Insiders/User"]
                .into_iter()
                .map(|edition| under(&settings, edition))
                .flat_map(|user| [vec![user.clone()], folders_in(&user.join("profiles"))].concat())
                .map(|folder| folder.join("mcp.json"))
                .collect(),
            Host::Windsurf => vec![
                under(&self.user, ".codeium/windsurf/mcp_config.json"),
                under(&dot_config, "devin/mcp_config.json"),
                under(&self.user, ".codeium/mcp_config.json"),
            ],
            Host::Codex => vec![self.folder("CODEX_HOME", ".codex").join("config.toml")],
            Host::Gemini => {
                vec![under(&self.folder("GEMINI_CLI_HOME", ""), ".gemini/settings.json")]
            }
            Host::Hermes => {
                let usual =
                    if is_windows { local.join("hermes") } else { self.user.join(".hermes") };
                vec![self.variable("HERMES_HOME").unwrap_or(usual).join("config.yaml")]
            }
            Host::Zed if is_windows => vec![under(&settings, "Zed/settings.json")],
            Host::Zed => vec![under(&dot_config, "zed/settings.json")],
        }
    }

    fn managed_file(&self, host: Host) -> Option<PathBuf> {
        let path = match (host, self.system) {
            (Host::ClaudeCode, System::Linux) => "etc/claude-code/managed-mcp.json",
            (Host::ClaudeCode, System::Macos) => {
                "Library/Application Support/ClaudeCode/managed-mcp.json"
            }
            (Host::ClaudeCode, System::Windows) => "Program Files/ClaudeCode/managed-mcp.json",
            (Host::Gemini, System::Linux) => "etc/gemini-cli/settings.json",
            (Host::Gemini, System::Macos) => "Library/Application Support/GeminiCli/settings.json",
            (Host::Gemini, System::Windows) => "ProgramData/gemini-cli/settings.json",
            _ => return None,
        };
        Some(under(&self.root, path))
    }

    /// Where desktop apps keep their settings.
    fn settings(&self) -> PathBuf {
        match self.system {
            System::Linux => self.folder("XDG_CONFIG_HOME", ".config"),
            System::Macos => under(&self.user, "Library/Application Support"),
            System::Windows => self.folder("APPDATA", "AppData/Roaming"),
        }
    }

    fn folder(&self, variable: &str, usual: &str) -> PathBuf {
        self.variable(variable).unwrap_or_else(|| under(&self.user, usual))
    }

    fn variable(&self, name: &str) -> Option<PathBuf> {
        self.variables.get(name).map(PathBuf::from).filter(|path| path.is_absolute())
    }
}

/// The path with its links followed, as far as it exists.
pub(crate) fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((folder, name)) => real(folder).join(name),
        None => path.to_owned(),
    })
}

/// Joins with the system's own separator, since these paths are shown to people.
fn under(folder: &Path, path: &str) -> PathBuf {
    path.split_terminator('/').fold(folder.to_owned(), |path, part| path.join(part))
}

fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> = entries.map(|e| e.path()).filter(|p| p.is_dir()).collect();
    folders.sort();
    folders
}
