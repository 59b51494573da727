//! The files that tell a host which servers to start and which hooks to run. Whoever can change one
//! can run code, or take Askfirst out of the way.

use std::path::{Path, PathBuf};

use crate::ledger::Ledger;
use crate::{Host, Machine, Scope};

/// Such files and folders, wherever they are: in the user's folder or in any project.
pub const STEERING_FILES: [&str; 34] = [
    "claude_desktop_config.json",
    "Claude/Claude Extensions",
    "Claude/Claude Extensions Settings",
    ".claude.json",
    ".mcp.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".claude/hooks",
    ".claude/plugins",
    ".cursor/mcp.json",
    ".cursor/hooks.json",
    ".cursor/hooks",
    ".vscode/mcp.json",
    ".vscode/settings.json",
    ".github/hooks",
    ".copilot/hooks",
    ".codeium/mcp_config.json",
    ".codeium/hooks.json",
    ".codeium/windsurf/mcp_config.json",
    ".codeium/windsurf/hooks.json",
    ".windsurf/hooks.json",
    ".devin/mcp_config.json",
    ".devin/mcp_config.local.json",
    ".devin/hooks.json",
    ".codex/config.toml",
    ".codex/hooks.json",
    ".codex/hooks",
    ".gemini/settings.json",
    ".gemini/extensions",
    ".gemini/hooks",
    ".hermes/config.yaml",
    ".hermes/.env",
    ".hermes/hooks",
    ".zed/settings.json",
];

/// Where an administrator keeps hooks, below the top of the file system.
const MANAGED_HOOKS: [&str; 6] = [
    "etc/cursor/hooks.json",
    "etc/windsurf/hooks.json",
    "Library/Application Support/Cursor/hooks.json",
    "Library/Application Support/Windsurf/hooks.json",
    "ProgramData/Cursor/hooks.json",
    "ProgramData/Windsurf/hooks.json",
];

/// The configs that have been protected, which may lie anywhere. `directory` is the [`Editor`]'s.
///
/// [`Editor`]: crate::Editor
pub fn remembered_files(directory: &Path) -> Vec<PathBuf> {
    let places = Ledger::load(directory).map(|ledger| ledger.places).unwrap_or_default();
    places.into_iter().map(|place| place.path).collect()
}

impl Machine {
    /// Those outside projects, whether or not they exist, and wherever a variable has moved them.
    pub fn steering_files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = STEERING_FILES.iter().map(|it| self.user.join(it)).collect();
        files.extend(MANAGED_HOOKS.iter().map(|file| self.root.join(file)));
        for place in self.fixed_places() {
            let beside = match (place.host, &place.scope) {
                (Host::ClaudeCode, Scope::Managed) => Some("managed-settings.json"),
                (Host::ClaudeCode, _) if place.path.parent() == Some(&self.user) => None,
                (Host::ClaudeCode | Host::Vscode, _) => Some("settings.json"),
                (Host::Codex | Host::Windsurf, _) => Some("hooks.json"),
                _ => None,
            };
            files.extend(beside.map(|name| place.path.with_file_name(name)));
            files.push(place.path);
        }
        files
    }
}
