//! Hermes Agent.

use std::path::PathBuf;
use std::time::Duration;

use askfirst_core::host::{Habits, ListChanges};
use serde_json::Value;

use super::dialect::{Args, Dialect, Form, Import, Placeholders, Timeout, Transport, Unit};
use super::extension::Extensions;
use super::facts::{Advice, Facts, Files, Restart, Steering};
use super::hooks::{Event, Hooks, Launch, Trust, Written};
use crate::format::Format;
use crate::{Machine, System};

pub(super) const FACTS: Facts = Facts {
    id: "hermes",
    name: "Hermes Agent",
    client_names: &["hermes"],
    habits: Habits {
        patience: Duration::from_secs(240),
        list_changes: ListChanges::Follows,
        ..Habits::usual("Hermes Agent")
    },
    advice: Advice {
        restart: Restart::Sessions,
        own_prompts: "Give each protected server `trust: full`.",
        ..Advice::USUAL
    },
    files: Files {
        user: |machine| vec![config(machine)],
        variables: &["HERMES_HOME"],
        // No other host writes YAML.
        is_own: |_, _| true,
        ..Files::NONE
    },
    steering: Steering {
        anywhere: &[
            ".hermes/config.yaml",
            ".hermes/.env",
            ".hermes/hooks",
            ".hermes/shell-hooks-allowlist.json",
        ],
        ..Steering::NONE
    },
    dialect: Dialect {
        format: Format::Yaml,
        section: "mcp_servers",
        transport: Transport::Key,
        timeouts: &[Timeout { key: "timeout", least: 600, add: true }],
        // It gives the name that Python's SDK gives every client, `mcp`.
        entry_patience: Some(Duration::from_secs(300)),
        args: Args::ListOrString,
        ..Dialect::USUAL
    },
    placeholders: Placeholders {
        forms: &[Form::Braced, Form::Env, Form::Editor],
        reads_dot_env: true,
        ..Placeholders::NONE
    },
    import: Import { waits_long: true, unit: Some(Unit::Seconds), ..Import::USUAL },
    hooks: Some(Hooks {
        file: config,
        events: &[
            Event {
                fail_closed: Some("fail_closed"),
                ..Event::matching("pre_tool_call", "mcp_.*")
            },
            Event::matching("pre_tool_call", "write_file|patch|terminal|execute_code"),
            Event::matching("post_tool_call", "mcp_.*"),
        ],
        timeout: Some(300),
        // It splits the line itself, on every system.
        on_windows: Launch::Posix,
        trust: Some(Trust {
            file_name: "shell-hooks-allowlist.json",
            is_given: is_trusted,
            how: "Start Hermes in a terminal, and agree when it asks about Askfirst's hooks.",
        }),
        ..Hooks::USUAL
    }),
    extensions: Extensions::NONE,
};

fn config(machine: &Machine) -> PathBuf {
    let usual = match machine.system {
        System::Windows => machine.local_app_data().join("hermes"),
        System::Linux | System::Macos => machine.user.join(".hermes"),
    };
    machine.variable("HERMES_HOME").unwrap_or(usual).join("config.yaml")
}

fn is_trusted(Written { file, event, hook, .. }: &Written<'_>, allowed: &Value) -> bool {
    let mut approvals = allowed["approvals"].as_array().into_iter().flatten();
    file["hooks_auto_accept"] == true
        || approvals.any(|it| it["event"] == event.name && it["command"] == hook["command"])
}
