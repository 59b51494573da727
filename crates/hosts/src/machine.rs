//! The machine on which hosts keep their files, and its usual folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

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
    /// Whether to leave remembered projects unread where macOS would ask the person about each.
    pub spares_private_folders: bool,
}

/// Whom a config is for.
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
