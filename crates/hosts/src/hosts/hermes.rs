//! Hermes Agent.

use std::path::PathBuf;
use std::time::Duration;

use askfirst_core::host::{Habits, ListChanges};

use super::dialect::{Args, Dialect, Form, Import, Placeholders, Timeout, Transport, Unit};
use super::facts::{Advice, Facts, Files, Restart, Steering};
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
        own_prompts: "Mark each protected server as trusted with its `trust` key.",
        out_of_reach: &[],
    },
    files: Files {
        user: configs,
        variables: &["HERMES_HOME"],
        // No other host writes YAML.
        is_own: |_, _| true,
        ..Files::NONE
    },
    steering: Steering {
        anywhere: &[".hermes/config.yaml", ".hermes/.env", ".hermes/hooks"],
        ..Steering::NONE
    },
    dialect: Dialect {
        format: Format::Yaml,
        section: "mcp_servers",
        transport: Transport::Key,
        timeouts: &[Timeout { key: "timeout", least: 600, add: true }],
        args: Args::ListOrString,
        ..Dialect::USUAL
    },
    placeholders: Placeholders {
        forms: &[Form::Braced, Form::Env, Form::Editor],
        reads_dot_env: true,
        ..Placeholders::NONE
    },
    import: Import { waits_long: true, unit: Some(Unit::Seconds), ..Import::USUAL },
};

fn configs(machine: &Machine) -> Vec<PathBuf> {
    let usual = match machine.system {
        System::Windows => machine.local_app_data().join("hermes"),
        System::Linux | System::Macos => machine.user.join(".hermes"),
    };
    vec![machine.variable("HERMES_HOME").unwrap_or(usual).join("config.yaml")]
}
