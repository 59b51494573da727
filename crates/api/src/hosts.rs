//! What the control API says about hosts and their config files.

use std::path::PathBuf;

use askfirst_core::diff::Span;
use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, ServerName};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::origin::Origin;

/// A host's name on the command line, such as "claude-desktop".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "Host")]
pub struct HostId(String);

impl HostId {
    pub fn new(id: &str) -> Self {
        Self(id.to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct HostView {
    pub host: HostId,
    /// "Claude Desktop".
    pub name: String,
    /// Whether it has left a config or its folder on this machine.
    pub found: bool,
    pub files: Vec<HostFile>,
    /// How to make it read its config again.
    pub restart: String,
    /// How to turn off its own prompts for protected servers.
    pub own_prompts: String,
    /// Sentences on the tools that it reaches without Askfirst.
    pub out_of_reach: Vec<String>,
    /// Those of them that are about a copy or a project of its on this machine.
    pub gaps: Vec<String>,
    /// How many of its projects were not read, as macOS would ask the person about their folders.
    pub spared_projects: u32,
    /// `None` for a host that runs no hooks.
    pub hook: Option<HookView>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct HookView {
    pub path: PathBuf,
    pub state: HookStatus,
    /// Sentences on what keeps it from running, everywhere or in a project, with the fix.
    pub problems: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum HookStatus {
    On,
    Missing,
    /// Edited, or Askfirst has moved. Protecting again mends it.
    Damaged,
    Unreadable,
    /// By one of the host's settings.
    Off,
    Untrusted,
}

/// A config, or the manifest of an extension or a plugin.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct HostFile {
    pub path: PathBuf,
    /// Why it cannot be read. It then lists no servers, though it may have some.
    pub error: Option<String>,
    pub warnings: Vec<String>,
    pub servers: Vec<HostServer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct HostServer {
    /// The host's own name for it. Untrusted.
    pub name: String,
    pub project: Option<PathBuf>,
    /// What it comes with, such as "the extension Notes 1.2". Untrusted.
    pub source: Option<String>,
    pub remote: bool,
    pub protection: Protection,
    /// The variables that hold a key in plain text.
    pub plain_keys: Vec<String>,
    /// Why it will not start, and the fix.
    pub problem: Option<String>,
    /// Whether protecting it again mends that, as when Askfirst has moved.
    pub stranded: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Protection {
    Protected {
        profile: ProfileName,
        /// Its name in Askfirst.
        server: ServerName,
        /// Whether a host has connected through Askfirst under that name.
        connected: bool,
    },
    /// Only the hook asks for it, which cannot see a tool change.
    Hooked {
        /// A clause on why its entry cannot be protected as well, if it cannot.
        reason: Option<String>,
    },
    Unprotected,
    /// Its extension or plugin is switched off.
    Off,
    Uncoverable {
        /// A clause.
        reason: String,
    },
}

/// A rule that holds for nothing, because no server has the name that it is under.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct StrayRule {
    pub profile: ProfileName,
    /// The name of its table. A rule of `forbidden` has none.
    pub server: Option<ServerName>,
    /// Whole sentences, with the name that was probably meant.
    pub message: String,
}

/// Which files to protect or unprotect. With neither `host` nor `file`, every one that is found.
#[derive(Clone, Serialize, Deserialize, TS)]
pub struct HostsOptions {
    pub action: HostsAction,
    pub host: Option<HostId>,
    /// An absolute path.
    pub file: Option<PathBuf>,
    /// The profile that new entries use.
    pub profile: ProfileName,
    /// The server to add or take out, or the only one to unprotect.
    #[serde(default)]
    pub server: Option<ServerName>,
    /// Also moves plain-text keys into the keyring.
    pub move_keys: bool,
    /// Files of [`HostsPlan::tracked`] to edit all the same.
    pub confirmed: Vec<PathBuf>,
    /// The command whose folder and variables say where to look. The window has none.
    pub origin: Option<Origin>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum HostsAction {
    Protect,
    Unprotect,
    /// Gives the host an entry for a server that the profile defines.
    Add,
    /// Takes such an entry out again.
    TakeOut,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct HostsPlan {
    pub id: Digest,
    /// How many files were looked at.
    pub files: u32,
    pub edits: Vec<HostEdit>,
    /// Project files that are skipped because git shares them with teammates.
    pub tracked: Vec<PathBuf>,
    /// Those of them whose servers the hook will guard, with the file left as it is.
    pub guarded: Vec<PathBuf>,
    /// Keys that `move_keys` would move, each as "VARIABLE of server".
    pub plain_keys: Vec<String>,
    /// Sentences on what these edits would upset, to be read before they are made.
    pub cautions: Vec<String>,
    /// Sentences on what is out of reach, or odd about a file.
    pub notes: Vec<String>,
    /// Sentences on files and servers that should change and cannot.
    pub errors: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct HostEdit {
    pub host: HostId,
    pub host_name: String,
    pub path: PathBuf,
    /// The project whose file it is.
    pub project: Option<PathBuf>,
    /// The host's names for the servers that change. Untrusted.
    pub servers: Vec<String>,
    /// Whether Askfirst's hook comes, goes or is mended.
    pub hook: bool,
    /// The server whose extension is switched off, or on again. Untrusted.
    pub switched: Option<String>,
    /// Keys that move into the keyring, or back into the file, each as "VARIABLE of server".
    pub keys: Vec<String>,
    pub hunks: Vec<Hunk>,
}

/// Some changed lines among their neighbours, with secrets masked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Hunk {
    /// The number of the first line, in the file as it is now.
    pub line: u32,
    pub lines: Vec<Span>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct HostsApplied {
    /// The files that changed. Their hosts need a restart.
    pub written: Vec<WrittenFile>,
    /// Sentences on the files that could not be changed.
    pub errors: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct WrittenFile {
    pub host: HostId,
    pub host_name: String,
    pub path: PathBuf,
    pub servers: Vec<String>,
    pub hook: bool,
    pub switched: Option<String>,
    /// `None` for a file that is new.
    pub backup: Option<PathBuf>,
}
