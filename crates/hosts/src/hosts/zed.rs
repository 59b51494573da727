//! Zed.

use std::path::PathBuf;
use std::time::Duration;

use askfirst_core::host::{Habits, ListChanges};

use super::dialect::{Args, Command, Dialect, Import, Placeholders, Timeout, Unit};
use super::extension::Extensions;
use super::facts::{Advice, EXTENSIONS, Facts, Files, Steering};
use crate::machine::under;
use crate::{Machine, System};

pub(super) const FACTS: Facts = Facts {
    id: "zed",
    name: "Zed",
    client_names: &["zed"],
    habits: Habits { list_changes: ListChanges::Follows, ..Habits::usual("Zed") },
    advice: Advice {
        own_prompts: "When Zed asks to run a tool of a protected server, choose to always allow it.",
        out_of_reach: &[EXTENSIONS],
        ..Advice::USUAL
    },
    files: Files {
        user: configs,
        project: &[".zed/settings.json"],
        flatpaks: &["dev.zed.Zed"],
        ..Files::NONE
    },
    steering: Steering { anywhere: &[".zed/settings.json"], ..Steering::NONE },
    dialect: Dialect {
        section: "context_servers",
        // Zed allows no more, so this cuts no `context_server_timeout` short.
        timeouts: &[Timeout { key: "timeout", least: 600, add: true }],
        entry_patience: Some(Duration::from_secs(300)),
        command: Command::ShellLine,
        args: Args::RequiredList,
        has_extension_entries: true,
        runs_elsewhere: |entry| entry["remote"] == true && entry["settings"].is_null(),
        ..Dialect::USUAL
    },
    placeholders: Placeholders::NONE,
    import: Import { passes_environment: true, unit: Some(Unit::Seconds), ..Import::USUAL },
    hooks: None,
    extensions: Extensions::NONE,
};

fn configs(machine: &Machine) -> Vec<PathBuf> {
    let folder = if machine.system == System::Windows { "Zed" } else { "zed" };
    vec![under(&machine.dot_config(), folder).join("settings.json")]
}
