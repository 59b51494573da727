//! Cursor.

use std::time::Duration;

use askfirst_core::host::Habits;

use super::dialect::{Command, Dialect, Form, Import, Placeholders};
use super::facts::{Advice, EXTENSIONS, Facts, Files, Restart, Steering};
use crate::machine::under;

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
        restart: Restart::App,
        own_prompts: "When Cursor asks to run a tool of a protected server, add it to the allowlist.",
        out_of_reach: &[EXTENSIONS],
    },
    files: Files {
        user: |machine| vec![under(&machine.user, ".cursor/mcp.json")],
        project: &[".cursor/mcp.json"],
        workspaces: Some("Cursor"),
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
};
