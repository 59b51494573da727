//! Finds and reads the configs of MCP hosts. It puts the shim in front of their servers and the
//! hook into their settings, takes both out, or copies the servers for a profile.
//!
//! Nothing is written until a [`Plan`] is applied. Every edit is parsed again and compared with
//! what it was meant to say, so a file is changed correctly or not at all.
#![forbid(unsafe_code)]

mod add;
mod amend;
mod backups;
mod command_line;
mod config;
mod entry;
mod extensions;
mod file;
mod format;
mod gaps;
mod git;
mod hook;
pub mod hook_event;
mod hosts;
pub mod import;
mod in_force;
mod install_hook;
mod inventory;
mod keys;
mod machine;
mod places;
mod plan;
mod protect;
mod protected;
mod steering;
mod unprotect;

use std::path::{Path, PathBuf};

use askfirst_core::text;
pub use command_line::{BadCommandLine, join_command_line, split_command_line};
pub use config::{Config, Server};
pub use entry::{Keys, Route, Shim, State};
pub use extensions::{Cover, ExtensionServer, Locate};
pub use hook::{Hook, HookState};
pub use hosts::{Extension, Host, UnknownHost};
pub use in_force::{InForce, Own};
pub use inventory::{FileState, Located};
pub use keys::{Key, is_placeholder};
pub use machine::{Machine, Scope, System};
pub use places::Place;
pub use plan::{Change, Editor, Left, Plan};
pub use protect::Protect;
pub use steering::{remembered_files, steering_names};
pub use unprotect::Extent;

/// Why a file was left as it is. The text never quotes the file, which may hold secrets.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{} {problem}", text::line(&.path.to_string_lossy(), 400))]
pub struct HostsError {
    pub path: PathBuf,
    pub problem: String,
}

impl HostsError {
    fn new(path: &Path, problem: impl ToString) -> Self {
        Self { path: path.to_owned(), problem: problem.to_string() }
    }
}

pub type Result<T, E = HostsError> = std::result::Result<T, E>;
