//! Visual Studio Code, its Insiders edition, and VSCodium.

use std::path::{Path, PathBuf};
use std::time::Duration;

use askfirst_core::host::{Habits, ListChanges};
use serde_json::Value;

use super::dialect::{Dialect, Form, Import, Placeholders, Transport};
use super::extension::Extensions;
use super::facts::{Advice, EXTENSIONS, Facts, Files, Steering};
use super::hooks::{Event, Hooks, Switches};
use super::settings;
use crate::machine::{folders_in, under};
use crate::{Machine, Scope};

const EDITIONS: [&str; 3] = ["Code", "Code - Insiders", "VSCodium"];

pub(super) const FACTS: Facts = Facts {
    id: "vscode",
    name: "VS Code",
    client_names: &["visual-studio-code", "vscodium"],
    habits: Habits {
        patience: Duration::from_secs(300),
        list_changes: ListChanges::Follows,
        ..Habits::usual("VS Code")
    },
    advice: Advice {
        own_prompts: "Run \"Chat: Manage Tool Approval\" and tick each protected server's tools.",
        out_of_reach: &[EXTENSIONS],
        cautions: settings_sync,
        ..Advice::USUAL
    },
    files: Files {
        user: configs,
        project: &[".vscode/mcp.json"],
        workspaces: &EDITIONS,
        flatpaks: &["com.visualstudio.code", "com.vscodium.codium"],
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
    hooks: Some(Hooks {
        file: |machine| under(&machine.user, ".copilot/hooks/askfirst.json"),
        own_name: Some("askfirst.json"),
        // It ignores matchers.
        events: &[Event::every("PreToolUse"), Event::every("PostToolUse")],
        labels: &[("type", "command")],
        switches: Switches { files: hook_settings, in_project: project_settings, find: hooks_off },
        ..Hooks::USUAL
    }),
    extensions: Extensions::NONE,
};

/// Each edition has one, and so has each of its profiles.
fn configs(machine: &Machine) -> Vec<PathBuf> {
    EDITIONS
        .into_iter()
        .map(|edition| machine.settings().join(edition).join("User"))
        .flat_map(|user| [vec![user.clone()], folders_in(&user.join("profiles"))].concat())
        .map(|folder| folder.join("mcp.json"))
        .collect()
}

fn settings_sync(machine: &Machine) -> Vec<String> {
    let is_on = |edition| under(&machine.settings().join(edition), "User/sync/mcp").is_dir();
    let caution = "VS Code's Settings Sync will carry these entries to your other computers, where \
                   they start only if Askfirst is at the same path. Run \"Settings Sync: Configure\" \
                   in VS Code, and untick \"MCP Servers\".";
    Vec::from_iter(EDITIONS.into_iter().any(is_on).then(|| caution.to_owned()))
}

fn hook_settings(machine: &Machine) -> Vec<(PathBuf, Scope)> {
    configs(machine).iter().map(|it| (it.with_file_name("settings.json"), Scope::User)).collect()
}

fn project_settings(project: &Path) -> Vec<PathBuf> {
    let hooks = settings::json_files_in(&under(project, ".github/hooks"));
    [hooks, vec![under(project, ".vscode/settings.json")]].concat()
}

/// A project's own hooks for an event take precedence over the user's.
fn hooks_off(file: &Value, _: &Scope) -> Option<&'static str> {
    let settings = [
        ("chat.useHooks", file["chat.useHooks"] == false),
        ("chat.hookFilesLocations", file["chat.hookFilesLocations"]["~/.copilot/hooks"] == false),
        ("hooks.PreToolUse", file["hooks"]["PreToolUse"].get(0).is_some()),
    ];
    settings.into_iter().find(|(_, is_off)| *is_off).map(|(key, _)| key)
}
