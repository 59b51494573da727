//! Reads the lists of projects that hosts keep.

use std::path::{Path, PathBuf};

use serde_json::Value;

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

/// The folders that VS Code or a fork of it has opened. `editor` names its settings' folder.
pub(super) fn workspaces(machine: &Machine, editor: &str) -> Vec<PathBuf> {
    let states = folders_in(&under(&machine.settings().join(editor), "User/workspaceStorage"));
    let folder = |state: PathBuf| {
        path_of_url(read(&state.join("workspace.json"), Format::Json)?["folder"].as_str()?)
    };
    states.into_iter().filter_map(folder).collect()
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
