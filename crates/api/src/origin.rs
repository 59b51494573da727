//! Where a caller runs: what a server that it asks for is started with.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The directory and environment of the program that asked for a server.
#[derive(Clone, Default, Serialize, Deserialize, TS)]
pub struct Origin {
    pub directory: PathBuf,
    #[ts(skip)]
    pub env: Vec<(OsString, OsString)>,
    /// Set by the gate alone, for a session in which it tries the server out.
    #[serde(skip)]
    pub trial: Option<Arc<Trial>>,
}

/// How a trial's server gets its credentials.
#[derive(Clone, PartialEq)]
pub enum Trial {
    Given,
    /// As after `secret delete` and `logout`, and without the variables of these names.
    Withdrawn(Vec<String>),
    /// The same, but the server is started all the same, with these secrets empty.
    Emptied(Vec<String>),
}

impl Origin {
    /// This process's directory and environment.
    pub fn here() -> Self {
        let directory =
            std::env::current_dir().ok().filter(|directory| directory.to_str().is_some());
        Self {
            directory: directory.unwrap_or_else(|| "/".into()),
            env: std::env::vars_os().collect(),
            trial: None,
        }
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        let is_it =
            |own: &OsString| own == name || (cfg!(windows) && own.eq_ignore_ascii_case(name));
        self.env.iter().rfind(|(own, _)| is_it(own))?.1.to_str()
    }

    /// Whether a trial keeps the server's credentials from it.
    pub fn lacks_credentials(&self) -> bool {
        self.trial.as_deref().is_some_and(|trial| *trial != Trial::Given)
    }
}
