//! Finds projects: the one that a command runs in, and those that hosts remember.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Machine, Place, Scope, folders_in, under};
use crate::format::Format;
use crate::{Host, file};

pub(super) const FILES: [(Host, &str); 8] = [
    (Host::Cursor, ".cursor/mcp.json"),
    (Host::ClaudeCode, ".mcp.json"),
    (Host::Vscode, ".vscode/mcp.json"),
    (Host::Windsurf, ".devin/mcp_config.json"),
    (Host::Windsurf, ".devin/mcp_config.local.json"),
    (Host::Codex, ".codex/config.toml"),
    (Host::Gemini, ".gemini/settings.json"),
    (Host::Zed, ".zed/settings.json"),
];

pub(super) fn places(project: &Path) -> [Place; 8] {
    let scope = Scope::Project(project.to_owned());
    FILES.map(|(host, file)| Place { host, path: under(project, file), scope: scope.clone() })
}

pub(super) fn known(machine: &Machine) -> BTreeSet<PathBuf> {
    let mut projects = BTreeSet::new();
    if let Some(directory) = &machine.directory {
        let top = directory.ancestors().position(|folder| folder.join(".git").exists());
        projects.extend(directory.ancestors().take(top.unwrap_or(0) + 1).map(Path::to_owned));
    }
    let read = |path: &Path, format: Format| format.parse(&file::read(path).ok()?.0, "").ok();
    for host in [Host::ClaudeCode, Host::Codex] {
        for config in machine.user_files(host).iter().filter_map(|p| read(p, host.dialect().format))
        {
            let listed = config["projects"].as_object().into_iter().flatten();
            projects.extend(listed.map(|(project, _)| PathBuf::from(project)));
        }
    }
    for editor in ["Cursor", "Code", "Windsurf"] {
        for state in folders_in(&under(&machine.settings().join(editor), "User/workspaceStorage")) {
            let workspace = read(&state.join("workspace.json"), Format::Json).unwrap_or_default();
            projects.extend(workspace["folder"].as_str().and_then(path_of_url));
        }
    }
    projects.retain(|project| project.is_absolute());
    projects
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
