//! Claude Desktop.

use std::path::PathBuf;

use askfirst_core::host::Habits;

use super::dialect::{Dialect, Import, Placeholders};
use super::facts::{Advice, Facts, Files, Restart, Steering};
use crate::machine::{folders_in, under};
use crate::{Machine, System};

pub(super) const CONNECTORS: &str = "Connectors added on claude.ai are called from Anthropic's cloud, where Askfirst cannot see them.";

pub(super) const FACTS: Facts = Facts {
    id: "claude-desktop",
    name: "Claude Desktop",
    client_names: &["claude-ai", "claude-desktop"],
    habits: Habits::usual("Claude Desktop"),
    advice: Advice {
        restart: Restart::AppFromMenu,
        own_prompts: "When Claude asks to use a tool of a protected server, choose \"Always allow\".",
        out_of_reach: &[
            CONNECTORS,
            "Extensions that you installed inside Claude (.mcpb files) are not covered. To protect \
             one, remove it there and add its server in Askfirst.",
        ],
    },
    files: Files {
        user: configs,
        own_names: &["claude_desktop_config.json"],
        bundles,
        ..Files::NONE
    },
    steering: Steering {
        anywhere: &[
            "claude_desktop_config.json",
            "Claude/Claude Extensions",
            "Claude/Claude Extensions Settings",
        ],
        ..Steering::NONE
    },
    dialect: Dialect {
        may_refuse_bom: true,
        short_path: Some("/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin:/usr/sbin:/sbin"),
        ..Dialect::USUAL
    },
    placeholders: Placeholders::NONE,
    import: Import { ignores_cwd: true, ..Import::USUAL },
};

/// On Windows the packaged app reads its own copy, and "Edit Config" may open the other.
fn configs(machine: &Machine) -> Vec<PathBuf> {
    let packages = match machine.system {
        System::Windows => folders_in(&machine.local_app_data().join("Packages")),
        System::Linux | System::Macos => Vec::new(),
    };
    let is_claude = |package: &PathBuf| {
        package.file_name().is_some_and(|name| name.to_string_lossy().starts_with("Claude_"))
    };
    let packaged = packages.into_iter().filter(is_claude);
    let folders = packaged.map(|it| under(&it, "LocalCache/Roaming")).chain([machine.settings()]);
    folders.map(|folder| under(&folder, "Claude/claude_desktop_config.json")).collect()
}

fn bundles(machine: &Machine) -> Vec<String> {
    let configs = configs(machine);
    let folders = configs.iter().flat_map(|it| folders_in(&it.with_file_name("Claude Extensions")));
    folders.filter_map(|folder| Some(folder.file_name()?.to_string_lossy().into())).collect()
}
