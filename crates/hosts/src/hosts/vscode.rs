//! Visual Studio Code, and its Insiders edition.

use std::path::PathBuf;
use std::time::Duration;

use askfirst_core::host::{Habits, ListChanges};

use super::dialect::{Dialect, Form, Import, Placeholders, Transport};
use super::facts::{Advice, EXTENSIONS, Facts, Files, Restart, Steering};
use crate::Machine;
use crate::machine::{folders_in, under};

pub(super) const FACTS: Facts = Facts {
    id: "vscode",
    name: "VS Code",
    client_names: &["visual-studio-code"],
    habits: Habits {
        patience: Duration::from_secs(300),
        list_changes: ListChanges::Follows,
        ..Habits::usual("VS Code")
    },
    advice: Advice {
        restart: Restart::App,
        own_prompts: "Run \"Chat: Manage Tool Approval\" and tick each protected server's tools.",
        out_of_reach: &[EXTENSIONS],
    },
    files: Files {
        user: configs,
        project: &[".vscode/mcp.json"],
        workspaces: Some("Code"),
        ..Files::NONE
    },
    steering: Steering {
        anywhere: &[".vscode/mcp.json", ".vscode/settings.json", ".github/hooks", ".copilot/hooks"],
        beside: |_, _, _| Some("settings.json"),
        ..Steering::NONE
    },
    dialect: Dialect {
        section: "servers",
        transport: Transport::Type,
        extends_path: true,
        ..Dialect::USUAL
    },
    placeholders: Placeholders {
        forms: &[Form::Env, Form::Editor, Form::Lookup],
        has_more_editor_names: true,
        expands_tilde: true,
        ..Placeholders::NONE
    },
    import: Import { passes_environment: true, waits_long: true, ..Import::USUAL },
};

/// Each edition has one, and so has each of its profiles.
fn configs(machine: &Machine) -> Vec<PathBuf> {
    ["Code/User", "Code - Insiders/User"]
        .into_iter()
        .map(|edition| under(&machine.settings(), edition))
        .flat_map(|user| [vec![user.clone()], folders_in(&user.join("profiles"))].concat())
        .map(|folder| folder.join("mcp.json"))
        .collect()
}
