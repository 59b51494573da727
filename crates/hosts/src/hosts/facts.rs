//! What must be known of a host. Each part has the usual values, so that a host's file says only
//! how it differs.

use std::path::{Path, PathBuf};

use askfirst_core::host::Habits;
use serde_json::Value;

use super::dialect::{Dialect, Import, Placeholders};
use super::extension::Extensions;
use super::hooks::Hooks;
use crate::{Machine, Scope, System};

pub(crate) struct Facts {
    /// Its name on the command line and in stored files.
    pub id: &'static str,
    pub name: &'static str,
    /// Words of the name that it gives itself as a client, in lower case and joined by hyphens.
    /// One that ends in `*` is followed by the server's name.
    pub client_names: &'static [&'static str],
    pub habits: Habits,
    pub advice: Advice,
    pub files: Files,
    pub steering: Steering,
    pub dialect: Dialect,
    pub placeholders: Placeholders,
    pub import: Import,
    pub hooks: Option<Hooks>,
    pub extensions: Extensions,
}

/// What a person is told about protecting it.
pub(crate) struct Advice {
    pub restart: Restart,
    pub own_prompts: &'static str,
    pub out_of_reach: &'static [&'static str],
    /// Sentences on what protecting it would upset on this machine.
    pub cautions: fn(&Machine) -> Vec<String>,
    /// If it writes its config back while it runs: whether this path, in lower case and with `/`,
    /// is its program.
    pub must_quit: Option<fn(&str) -> bool>,
}

impl Advice {
    pub const USUAL: Self = Self {
        restart: Restart::App,
        own_prompts: "",
        out_of_reach: &[],
        cautions: |_| Vec::new(),
        must_quit: None,
    };
}

pub(crate) enum Restart {
    App,
    /// It keeps running when its window is closed.
    AppFromMenu,
    Sessions,
}

pub(crate) const EXTENSIONS: &str = "Servers that come with an extension are not covered.";

/// Where its configs are. Paths are written with `/` on every system.
pub(crate) struct Files {
    /// The user's own configs, whether or not they exist.
    pub user: fn(&Machine) -> Vec<PathBuf>,
    /// The variables, other than the system's, that `user` reads.
    pub variables: &'static [&'static str],
    /// An administrator's config, below the top of the file system.
    pub managed: fn(System) -> Option<&'static str>,
    /// Its configs within a project.
    pub project: &'static [&'static str],
    /// The projects that its own config remembers.
    pub known_projects: fn(&Machine) -> Vec<PathBuf>,
    /// The name of each edition's settings folder, if it remembers projects there as VS Code does.
    pub workspaces: &'static [&'static str],
    /// The ids of its Flatpaks.
    pub flatpaks: &'static [&'static str],
    /// File names, in lower case, that no other host uses.
    pub own_names: &'static [&'static str],
    /// Whether a config in its format, with this content and lower-case file name, is its own.
    pub is_own: fn(&Value, &str) -> bool,
    /// Folders in the user's that hold a config of its own, but that other programs make too.
    pub shared_folders: &'static [&'static str],
    /// Folders in the user's that hold no config, but that only it makes.
    pub own_folders: &'static [&'static str],
}

impl Files {
    pub const NONE: Self = Self {
        user: |_| Vec::new(),
        variables: &[],
        managed: |_| None,
        project: &[],
        known_projects: |_| Vec::new(),
        workspaces: &[],
        flatpaks: &[],
        own_names: &[],
        is_own: |_, _| false,
        shared_folders: &[],
        own_folders: &[],
    };
}

/// The files that tell it which servers to start and which hooks to run. A call that would change
/// one always asks.
pub(crate) struct Steering {
    /// Files and folders, wherever they are: in the user's folder or in any project.
    pub anywhere: &'static [&'static str],
    /// An administrator's, on any system, below the top of the file system.
    pub managed: &'static [&'static str],
    /// The name of one that lies beside this config, wherever a variable has moved that.
    pub beside: fn(&Machine, &Path, &Scope) -> Option<&'static str>,
}

impl Steering {
    pub const NONE: Self = Self { anywhere: &[], managed: &[], beside: |_, _, _| None };
}
