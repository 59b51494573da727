//! The entry that makes a host reach a profile's server through the shim.

use std::path::{Path, PathBuf};

use askfirst_core::names::{ProfileName, ServerName};
use serde::Serialize;

use crate::Home;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct HostEntry {
    pub command: PathBuf,
    pub args: Vec<String>,
}

impl HostEntry {
    /// `shim` is the absolute path of `askfirst`, as a host may start it with a bare `PATH`.
    pub fn new(shim: &Path, home: &Home, profile: &ProfileName, server: &ServerName) -> Self {
        let mut args = Vec::new();
        if !home.is_default() {
            args.extend(["--home".to_owned(), home.path().display().to_string()]);
        }
        if !profile.is_default() {
            args.extend(["-p".to_owned(), profile.to_string()]);
        }
        args.extend(["connect".to_owned(), server.to_string()]);
        Self { command: shim.to_owned(), args }
    }
}
