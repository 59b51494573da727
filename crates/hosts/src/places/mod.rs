//! Finds the hosts' configs on each system. Where each host keeps its own is in [`crate::hosts`].

mod named;
mod projects;

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Host;
use crate::format::Format;
use crate::hosts::hooks::HOOKS;
use crate::hosts::projects::{workspace, workspace_lists, workspace_states};
use crate::machine::{Machine, Scope, System, real, under};

/// One config file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub host: Host,
    pub path: PathBuf,
    pub scope: Scope,
}

impl Place {
    pub fn is_same_file(&self, other: &Self) -> bool {
        real(&self.path) == real(&other.path)
    }

    /// Whether it is the file that a host has for hooks, apart from its servers.
    pub(crate) fn is_for_hooks(&self) -> bool {
        let name = self.host.hooks().and_then(|hooks| hooks.own_name);
        self.scope == Scope::User && name.is_some_and(|name| self.path.ends_with(name))
    }

    /// Its format, and the key under which no other may be repeated.
    pub(crate) fn syntax(&self) -> (Format, &'static str) {
        let dialect = self.host.dialect();
        if self.is_for_hooks() { (Format::Json, HOOKS) } else { (dialect.format, dialect.section) }
    }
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
        Some(Self {
            system,
            user: env::home_dir()?,
            root: root.into(),
            variables,
            directory: None,
            spares_private_folders: system == System::Macos,
        })
    }

    /// Every config that exists, each once however many links lead to it.
    pub fn places(&self, host: Option<Host>, remembered: &[Place]) -> Vec<Place> {
        let mut places = self.fixed_places();
        for project in projects::known(self) {
            places.extend(projects::places(&project));
        }
        places.extend_from_slice(remembered);
        places.retain(|place| host.is_none_or(|host| host == place.host));
        let mut seen = BTreeSet::new();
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

    /// The files whose coming could bring a config to light: those that a known project could have,
    /// and those in which an editor is about to name a project.
    pub fn awaited_files(&self) -> Vec<PathBuf> {
        let projects = projects::known(self);
        let projects = projects.iter().filter(|project| project.is_dir());
        let configs = projects.flat_map(|project| projects::places(project));
        let configs = self.fixed_places().into_iter().chain(configs).map(|place| place.path);
        let unnamed = workspace_states(self).filter(|it| workspace(it).is_none());
        configs.chain(unnamed).collect()
    }

    /// The folders that gain an entry when an editor opens a new project.
    pub fn project_lists(&self) -> Vec<PathBuf> {
        workspace_lists(self).collect()
    }

    /// Whether the host has left its folder or a config here.
    pub fn has(&self, host: Host) -> bool {
        let shared = host.facts().files.shared_folders.iter().map(|it| self.user.join(it));
        let shared: Vec<PathBuf> = shared.chain([self.user.clone()]).collect();
        let is_own = |folder: &Path| folder.is_dir() && !shared.iter().any(|other| other == folder);
        self.user_files(host).iter().any(|path| path.exists() || path.parent().is_some_and(is_own))
            || host.facts().files.own_folders.iter().any(|it| self.user.join(it).is_dir())
            || self.flatpaks(host).next().is_some()
            || host.hooks().is_some_and(|hooks| (hooks.file)(self).exists())
    }

    /// The project that a command runs in, and those that hosts remember.
    pub fn projects(&self) -> BTreeSet<PathBuf> {
        projects::known(self)
    }

    /// How many of those that this host remembers are left unread.
    pub fn spared_projects(&self, host: Host) -> usize {
        projects::remembered(self, host).iter().filter(|it| projects::is_spared(self, it)).count()
    }

    fn user_files(&self, host: Host) -> Vec<PathBuf> {
        (host.facts().files.user)(self)
    }
}
