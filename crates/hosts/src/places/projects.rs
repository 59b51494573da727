//! Finds projects: the one that a command runs in, and those that hosts remember.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Place;
use crate::Host;
use crate::hosts::projects::{states_of, workspace};
use crate::machine::{Machine, Scope, under};

/// The folders in the user's that macOS asks about, when an app first reads in them.
const PRIVATE: [&str; 5] =
    ["Desktop", "Documents", "Downloads", "Library/CloudStorage", "Library/Mobile Documents"];

/// Each config that a project may hold, with its host.
pub(super) fn files() -> impl Iterator<Item = (Host, &'static str)> {
    let of_host = |host: Host| host.facts().files.project.iter().map(move |file| (host, *file));
    Host::ALL.into_iter().flat_map(of_host)
}

pub(super) fn places(project: &Path) -> impl Iterator<Item = Place> {
    let scope = Scope::Project(project.to_owned());
    files().map(move |(host, file)| Place {
        host,
        path: under(project, file),
        scope: scope.clone(),
    })
}

pub(super) fn known(machine: &Machine) -> BTreeSet<PathBuf> {
    let mut projects = BTreeSet::new();
    if let Some(directory) = &machine.directory {
        let top = directory.ancestors().position(|folder| folder.join(".git").exists());
        projects.extend(directory.ancestors().take(top.unwrap_or(0) + 1).map(Path::to_owned));
    }
    let remembered = Host::ALL.into_iter().flat_map(|host| remembered(machine, host));
    projects.extend(remembered.filter(|project| !is_spared(machine, project)));
    projects.retain(|project| project.is_absolute());
    projects
}

pub(super) fn remembered(machine: &Machine, host: Host) -> BTreeSet<PathBuf> {
    let opened = states_of(machine, host).filter_map(|state| workspace(&state));
    opened.chain((host.facts().files.known_projects)(machine)).collect()
}

pub(super) fn is_spared(machine: &Machine, project: &Path) -> bool {
    let private = PRIVATE.iter().map(|folder| under(&machine.user, folder));
    machine.spares_private_folders
        && private.chain([machine.root.join("Volumes")]).any(|folder| project.starts_with(folder))
}
