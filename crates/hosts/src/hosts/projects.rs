//! Reads the lists of projects that hosts keep.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Host;
use crate::file;
use crate::format::Format;
use crate::machine::{Machine, folders_in, under};

/// The keys of `projects` in these configs.
pub(super) fn listed_in(configs: &[PathBuf], format: Format) -> Vec<PathBuf> {
    let mut projects = Vec::new();
    for config in configs.iter().filter_map(|path| read(path, format)) {
        let listed = config["projects"].as_object().into_iter().flatten();
        projects.extend(listed.map(|(project, _)| PathBuf::from(project)));
    }
    projects
}

/// Where VS Code and its forks keep a folder for each project that they have opened.
pub(crate) fn workspace_lists(machine: &Machine) -> impl Iterator<Item = PathBuf> {
    Host::ALL.into_iter().flat_map(|host| lists_of(machine, host))
}

fn lists_of(machine: &Machine, host: Host) -> impl Iterator<Item = PathBuf> {
    let editions = host.facts().files.workspaces.iter();
    editions.map(|edition| under(&machine.settings().join(edition), "User/workspaceStorage"))
}

pub(crate) fn workspace_states(machine: &Machine) -> impl Iterator<Item = PathBuf> {
    Host::ALL.into_iter().flat_map(|host| states_of(machine, host))
}

/// The file in each of those folders that names its project, whether or not it is there yet.
pub(crate) fn states_of(machine: &Machine, host: Host) -> impl Iterator<Item = PathBuf> {
    let folders = lists_of(machine, host).flat_map(|list| folders_in(&list));
    folders.map(|folder| folder.join("workspace.json"))
}

pub(crate) fn workspace(state: &Path) -> Option<PathBuf> {
    path_of_url(read(state, Format::Json)?["folder"].as_str()?)
}

/// Where a project is that is not on this system: "in WSL".
pub(crate) fn remote_kind(state: &Path) -> Option<&'static str> {
    let state = read(state, Format::Json)?;
    let url = state["folder"].as_str().or(state["workspace"].as_str())?;
    Some(match url.strip_prefix("vscode-remote://")?.split(['+', '%']).next()? {
        "wsl" => "in WSL",
        "attached-container" | "dev-container" | "k8s-container" => "in containers",
        _ => "on other computers",
    })
}

fn read(path: &Path, format: Format) -> Option<Value> {
    format.parse(&file::read(path).ok()?.0, "").ok()
}

fn path_of_url(url: &str) -> Option<PathBuf> {
    let mut pieces = url.strip_prefix("file:///")?.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(code, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    let path = String::from_utf8(bytes).ok()?;
    let has_drive = path.get(1..3) == Some(":/");
    Some(if has_drive { path.into() } else { format!("/{path}").into() })
}
