//! Finds the hosts' configs on each system. Where each host keeps its own is in [`crate::hosts`].

mod named;
pub(crate) mod projects;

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
    pub fn variable_names() -> impl Iterator<Item = &'static str> {
        let own = Host::ALL.into_iter().flat_map(|host| host.facts().files.variables).copied();
        ["APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME"].into_iter().chain(own)
    }

    /// This machine, as this process sees it.
    pub fn current() -> Option<Self> {
        let (system, root) = match env::consts::OS {
            "macos" => (System::Macos, "/"),
            "windows" => (System::Windows, r"C:\"),
            _ => (System::Linux, "/"),
        };
        let set = |name: &str| Some((name.to_owned(), env::var(name).ok()?));
        let variables = Self::variable_names().filter_map(set).collect();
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
        let of_host = |host: Host| {
            let own = self.user_files(host).into_iter().map(|path| (path, Scope::User));
            let managed = (host.facts().files.managed)(self.system);
            let managed = managed.map(|path| (under(&self.root, path), Scope::Managed));
            own.chain(managed).map(move |(path, scope)| Place { host, path, scope })
        };
        Host::ALL.into_iter().flat_map(of_host).collect()
    }

    /// Whether the host has left its folder or a config here.
    pub fn has(&self, host: Host) -> bool {
        let shared = host.facts().files.shared_folders.iter().map(|it| self.user.join(it));
        let shared: Vec<PathBuf> = shared.chain([self.user.clone()]).collect();
        let is_own = |folder: &Path| folder.is_dir() && !shared.iter().any(|other| other == folder);
        self.user_files(host).iter().any(|path| path.exists() || path.parent().is_some_and(is_own))
    }

    /// The names of what is installed in the host and starts servers without an entry.
    pub fn bundles(&self, host: Host) -> Vec<String> {
        (host.facts().files.bundles)(self)
    }

    fn user_files(&self, host: Host) -> Vec<PathBuf> {
        (host.facts().files.user)(self)
    }

    /// Where desktop apps keep their settings.
    pub(crate) fn settings(&self) -> PathBuf {
        match self.system {
            System::Linux => self.folder("XDG_CONFIG_HOME", ".config"),
            System::Macos => under(&self.user, "Library/Application Support"),
            System::Windows => self.folder("APPDATA", "AppData/Roaming"),
        }
    }

    /// The same, for a program that uses `~/.config` on macOS too.
    pub(crate) fn dot_config(&self) -> PathBuf {
        match self.system {
            System::Macos => self.user.join(".config"),
            System::Linux | System::Windows => self.settings(),
        }
    }

    /// Windows only.
    pub(crate) fn local_app_data(&self) -> PathBuf {
        self.folder("LOCALAPPDATA", "AppData/Local")
    }

    /// The folder that a variable names, or else the usual one in the user's.
    pub(crate) fn folder(&self, variable: &str, usual: &str) -> PathBuf {
        self.variable(variable).unwrap_or_else(|| under(&self.user, usual))
    }

    pub(crate) fn variable(&self, name: &str) -> Option<PathBuf> {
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
pub(crate) fn under(folder: &Path, path: &str) -> PathBuf {
    path.split_terminator('/').fold(folder.to_owned(), |path, part| path.join(part))
}

pub(crate) fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> = entries.map(|e| e.path()).filter(|p| p.is_dir()).collect();
    folders.sort();
    folders
}
