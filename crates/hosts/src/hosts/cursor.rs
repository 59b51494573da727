//! Cursor.

use std::time::Duration;

use askfirst_core::host::Habits;

use super::dialect::{Command, Dialect, Form, Import, Placeholders};
use super::extension::{Extension, Extensions, name_of};
use super::facts::{Advice, EXTENSIONS, Facts, Files, Steering};
use super::hooks::{Event, Hooks};
use crate::Machine;
use crate::machine::{folders_in, under};

pub(super) const FACTS: Facts = Facts {
    id: "cursor",
    name: "Cursor",
    client_names: &["cursor"],
    habits: Habits {
        patience: Duration::from_secs(25),
        patience_at_start: Duration::from_secs(25),
        ..Habits::usual("Cursor")
    },
    advice: Advice {
        own_prompts: "When Cursor asks to run a tool of a protected server, add it to the allowlist.",
        out_of_reach: &[EXTENSIONS],
        ..Advice::USUAL
    },
    files: Files {
        user: |machine| vec![under(&machine.user, ".cursor/mcp.json")],
        project: &[".cursor/mcp.json"],
        workspaces: &["Cursor"],
        ..Files::NONE
    },
    steering: Steering {
        anywhere: &[".cursor/mcp.json", ".cursor/hooks.json", ".cursor/hooks"],
        managed: &[
            "etc/cursor/hooks.json",
            "Library/Application Support/Cursor/hooks.json",
            "ProgramData/Cursor/hooks.json",
        ],
        ..Steering::NONE
    },
    dialect: Dialect { command: Command::Line, ..Dialect::USUAL },
    placeholders: Placeholders { forms: &[Form::Env, Form::Editor], ..Placeholders::NONE },
    import: Import { ignores_cwd: true, ..Import::USUAL },
    hooks: Some(Hooks {
        file: |machine| under(&machine.user, ".cursor/hooks.json"),
        own_name: Some("hooks.json"),
        version: Some(1),
        events: &[
            Event { fail_closed: Some("failClosed"), ..Event::every("beforeMCPExecution") },
            Event::matching("preToolUse", "^(Shell|Write)$"),
            Event::every("afterMCPExecution"),
        ],
        timeout: Some(300),
        ..Hooks::USUAL
    }),
    extensions: Extensions { find: plugins, ..Extensions::NONE },
};

/// Which are switched off is not in a file that can be read, so all count as on.
fn plugins(machine: &Machine) -> Vec<Extension> {
    let (folder, manifest) =
        (under(&machine.user, ".cursor/plugins"), ".cursor-plugin/plugin.json");
    let local = folders_in(&folder.join("local"));
    let local = local.iter().map(|plugin| Extension::plugin(&name_of(plugin), plugin, manifest));
    local.chain(Extension::cached_plugins(&folder.join("cache"), manifest)).collect()
}
