//! Works out whose a file is, when a person names it.

use std::path::Path;

use super::{Machine, Place, Scope, projects, real};
use crate::{Host, HostsError, Result, file};

impl Machine {
    /// `path` is absolute. Without a `host`, the path decides, and then the content.
    pub fn place_of(&self, path: &Path, host: Option<Host>) -> Result<Place> {
        let in_project = projects::FILES.into_iter().find_map(|(host, file)| {
            let project = path.ancestors().nth(file.split('/').count())?.to_owned();
            let place = Place { host, path: path.to_owned(), scope: Scope::Project(project) };
            path.ends_with(file).then_some(place)
        });
        let target = real(path);
        let fixed = self.fixed_places().into_iter().find(|place| real(&place.path) == target);
        if let Some(place) = fixed.or(in_project) {
            return Ok(Place { host: host.unwrap_or(place.host), ..place });
        }
        let host = host.map_or_else(|| guess(path), Ok)?;
        Ok(Place { host, path: path.to_owned(), scope: Scope::Other })
    }
}

fn guess(path: &Path) -> Result<Host> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    match (name.as_str(), name.rsplit('.').next().unwrap_or_default()) {
        ("claude_desktop_config.json", _) => return Ok(Host::ClaudeDesktop),
        (".claude.json" | "managed-mcp.json", _) => return Ok(Host::ClaudeCode),
        ("mcp_config.json", _) => return Ok(Host::Windsurf),
        (_, "toml") => return Ok(Host::Codex),
        (_, "yaml" | "yml") => return Ok(Host::Hermes),
        _ => {}
    }
    let dialect = Host::Cursor.dialect();
    let content = dialect.format.parse(&file::read(path)?.0, dialect.section);
    let content = content.map_err(|problem| HostsError::new(path, problem))?;
    let usual = if name == "settings.json" { Host::Gemini } else { Host::Cursor };
    [usual, Host::Zed, Host::Vscode]
        .into_iter()
        .find(|host| content.get(host.dialect().section).is_some())
        .ok_or_else(|| HostsError::new(path, "lists no MCP servers. Is it the right file?"))
}
