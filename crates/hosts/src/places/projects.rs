//! Finds projects: the one that a command runs in, and those that hosts remember.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Place;
use crate::Host;
use crate::hosts::projects::{workspace, workspace_states};
use crate::machine::{Machine, Scope, under};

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
    for host in Host::ALL {
        projects.extend((host.facts().files.known_projects)(machine));
    }
    projects.extend(workspace_states(machine).filter_map(|state| workspace(&state)));
    projects.retain(|project| project.is_absolute());
    projects
}
