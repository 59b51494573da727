//! OpenAI's Codex CLI.

use std::path::PathBuf;
use std::time::Duration;

use askfirst_core::host::Habits;

use super::dialect::{Dialect, Import, Placeholders, Timeout, Unit};
use super::facts::{Advice, Facts, Files, Restart, Steering};
use super::projects;
use crate::Machine;
use crate::format::Format;

pub(super) const FACTS: Facts = Facts {
    id: "codex",
    name: "Codex CLI",
    client_names: &["codex"],
    // It waits only 30 seconds for a server to start.
    habits: Habits { patience_at_start: Duration::from_secs(25), ..Habits::usual("Codex") },
    advice: Advice {
        restart: Restart::Sessions,
        own_prompts: "When Codex asks to run a tool of a protected server, choose to always allow it.",
        out_of_reach: &["Apps and connectors that run in OpenAI's cloud are not covered."],
    },
    files: Files {
        user: configs,
        variables: &["CODEX_HOME"],
        project: &[".codex/config.toml"],
        known_projects: |machine| projects::listed_in(&configs(machine), Format::Toml),
        // No other host writes TOML.
        is_own: |_, _| true,
        ..Files::NONE
    },
    steering: Steering {
        anywhere: &[".codex/config.toml", ".codex/hooks.json", ".codex/hooks"],
        beside: |_, _, _| Some("hooks.json"),
        ..Steering::NONE
    },
    dialect: Dialect {
        format: Format::Toml,
        section: "mcp_servers",
        headers: "http_headers",
        names_header_variables: true,
        timeouts: &[
            Timeout { key: "startup_timeout_sec", least: 90, add: true },
            Timeout { key: "tool_timeout_sec", least: 600, add: true },
        ],
        ..Dialect::USUAL
    },
    placeholders: Placeholders::NONE,
    import: Import {
        waits_long: true,
        unit: Some(Unit::Seconds),
        tools_hold_approvals: true,
        filters_by_exact_name: true,
        ..Import::USUAL
    },
};

fn configs(machine: &Machine) -> Vec<PathBuf> {
    vec![machine.folder("CODEX_HOME", ".codex").join("config.toml")]
}
