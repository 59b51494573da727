//! Claude Code.

use std::path::{Path, PathBuf};
use std::time::Duration;

use askfirst_core::host::{Habits, ListChanges};
use serde_json::Value;

use super::claude_desktop::CONNECTORS;
use super::dialect::{Dialect, Form, Import, Placeholders, Timeout, Transport, Unit, names};
use super::facts::{Advice, Facts, Files, Restart, Steering};
use super::projects;
use crate::format::Format;
use crate::{Machine, Scope, System};

pub(super) const FACTS: Facts = Facts {
    id: "claude-code",
    name: "Claude Code",
    client_names: &["claude-code"],
    habits: Habits {
        name: "Claude Code",
        patience: Duration::from_secs(300),
        // It waits only 30 seconds for a server to start.
        patience_at_start: Duration::from_secs(25),
        list_changes: ListChanges::FollowsIfAdvertised,
    },
    advice: Advice {
        restart: Restart::Sessions,
        own_prompts: "Run /permissions and add the allow rule mcp__NAME for each protected server.",
        out_of_reach: &[CONNECTORS, "Servers that come with a plugin are not covered."],
    },
    files: Files {
        user: configs,
        variables: &["CLAUDE_CONFIG_DIR"],
        managed,
        project: &[".mcp.json"],
        known_projects: |machine| projects::listed_in(&configs(machine), Format::Json),
        own_names: &[".claude.json", "managed-mcp.json"],
        is_own: |content, _| has_project_servers(content),
        ..Files::NONE
    },
    steering: Steering {
        anywhere: &[
            ".claude.json",
            ".mcp.json",
            ".claude/settings.json",
            ".claude/settings.local.json",
            ".claude/hooks",
            ".claude/plugins",
        ],
        beside: settings_beside,
        ..Steering::NONE
    },
    dialect: Dialect {
        has_project_sections: true,
        may_refuse_bom: true,
        transport: Transport::Type,
        timeouts: &[Timeout { key: "timeout", least: 600_000, add: false }],
        ..Dialect::USUAL
    },
    placeholders: Placeholders {
        forms: &[Form::Braced, Form::Defaulted],
        project_variable: Some("CLAUDE_PROJECT_DIR"),
        ..Placeholders::NONE
    },
    import: Import {
        passes_environment: true,
        ignores_cwd: true,
        waits_long: true,
        unit: Some(Unit::Milliseconds),
        is_turned_off,
        ..Import::USUAL
    },
};

fn configs(machine: &Machine) -> Vec<PathBuf> {
    vec![machine.folder("CLAUDE_CONFIG_DIR", "").join(".claude.json")]
}

fn managed(system: System) -> Option<&'static str> {
    Some(match system {
        System::Linux => "etc/claude-code/managed-mcp.json",
        System::Macos => "Library/Application Support/ClaudeCode/managed-mcp.json",
        System::Windows => "Program Files/ClaudeCode/managed-mcp.json",
    })
}

fn has_project_servers(content: &Value) -> bool {
    let mut projects = content["projects"].as_object().into_iter().flatten();
    projects.any(|(_, project)| project.get("mcpServers").is_some())
}

/// Unless `CLAUDE_CONFIG_DIR` has moved both, the settings are in `.claude`, not beside the config.
fn settings_beside(machine: &Machine, config: &Path, scope: &Scope) -> Option<&'static str> {
    if *scope == Scope::Managed {
        return Some("managed-settings.json");
    }
    (config.parent() != Some(&machine.user)).then_some("settings.json")
}

fn is_turned_off(config: &Value, entry: &[String]) -> bool {
    let [projects, project, _, _] = entry else { return false };
    names(&config[projects][project]["disabledMcpServers"], entry)
}
