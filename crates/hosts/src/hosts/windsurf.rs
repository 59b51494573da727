//! Windsurf, whose newer files are named for Devin.

use std::path::PathBuf;

use askfirst_core::host::Habits;

use super::dialect::{Dialect, Form, Import, Placeholders};
use super::extension::Extensions;
use super::facts::{Advice, Facts, Files, Steering};
use super::hooks::{Event, Hooks};
use crate::Machine;
use crate::machine::under;

pub(super) const FACTS: Facts = Facts {
    id: "windsurf",
    name: "Windsurf",
    client_names: &["windsurf"],
    habits: Habits::usual("Windsurf"),
    advice: Advice {
        own_prompts: "When Windsurf asks to run a tool of a protected server, choose to always allow it.",
        ..Advice::USUAL
    },
    files: Files {
        user: configs,
        project: &[".devin/mcp_config.json", ".devin/mcp_config.local.json"],
        workspaces: &["Windsurf"],
        own_names: &["mcp_config.json"],
        shared_folders: &[".codeium"],
        ..Files::NONE
    },
    steering: Steering {
        anywhere: &[
            ".codeium/mcp_config.json",
            ".codeium/hooks.json",
            ".codeium/windsurf/mcp_config.json",
            ".codeium/windsurf/hooks.json",
            ".windsurf/hooks.json",
            ".devin/mcp_config.json",
            ".devin/mcp_config.local.json",
            ".devin/hooks.json",
        ],
        managed: &[
            "etc/windsurf/hooks.json",
            "Library/Application Support/Windsurf/hooks.json",
            "ProgramData/Windsurf/hooks.json",
        ],
        beside: |_, _, _| Some("hooks.json"),
    },
    dialect: Dialect { urls: &["serverUrl", "url"], ..Dialect::USUAL },
    placeholders: Placeholders { forms: &[Form::Env, Form::Lookup], ..Placeholders::NONE },
    import: Import::USUAL,
    hooks: Some(Hooks {
        file: |machine| under(&machine.user, ".codeium/windsurf/hooks.json"),
        own_name: Some("hooks.json"),
        events: &[
            Event::every("pre_mcp_tool_use"),
            Event::every("pre_write_code"),
            Event::every("pre_run_command"),
            Event::every("post_mcp_tool_use"),
        ],
        timeout: None,
        // The plugin for JetBrains has hooks of its own, and Devin's are not known.
        sees: |config| config.ends_with(".codeium/windsurf/mcp_config.json"),
        ..Hooks::USUAL
    }),
    extensions: Extensions::NONE,
};

fn configs(machine: &Machine) -> Vec<PathBuf> {
    vec![
        under(&machine.user, ".codeium/windsurf/mcp_config.json"),
        under(&machine.dot_config(), "devin/mcp_config.json"),
        under(&machine.user, ".codeium/mcp_config.json"),
    ]
}
