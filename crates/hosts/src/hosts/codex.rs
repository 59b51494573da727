//! OpenAI's Codex CLI.

use std::path::PathBuf;
use std::time::Duration;

use askfirst_core::digest::Digest;
use askfirst_core::host::Habits;
use serde_json::{Value, json};

use super::dialect::{Dialect, Import, Placeholders, Timeout, Unit};
use super::extension::{Extension, Extensions};
use super::facts::{Advice, Facts, Files, Restart, Steering};
use super::hooks::{Event, Hooks, Switches, Trust, Written};
use super::projects;
use super::settings;
use crate::format::Format;
use crate::machine::{real, under};
use crate::{Machine, Scope, System};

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
        ..Advice::USUAL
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
        runs_elsewhere: |entry| {
            let keys = ["environment_id", "experimental_environment"];
            keys.iter().any(|key| entry[key].as_str().is_some_and(|place| place != "local"))
        },
        timeouts: &[
            Timeout { key: "startup_timeout_sec", least: 90, add: true },
            Timeout { key: "tool_timeout_sec", least: 600, add: true },
        ],
        entry_patience: Some(Duration::from_secs(300)),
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
    hooks: Some(Hooks {
        file: |machine| folder(machine).join("hooks.json"),
        own_name: Some("hooks.json"),
        events: &[
            Event::matching("PreToolUse", "^(mcp__.*|Bash|apply_patch)$"),
            Event::matching("PostToolUse", "^mcp__.*"),
        ],
        is_grouped: true,
        labels: &[("type", "command")],
        switches: Switches {
            files: hook_settings,
            in_project: |project| vec![under(project, ".codex/config.toml")],
            find: hooks_off,
        },
        trust: Some(Trust {
            file_name: "config.toml",
            is_given: is_trusted,
            how: "Start Codex, type /hooks, and trust and enable both of Askfirst's.",
        }),
        // Whether ChatGPT's apps pass through hooks is not known.
        sees_the_rest: false,
        ..Hooks::USUAL
    }),
    extensions: Extensions { find: plugins, ..Extensions::NONE },
};

fn configs(machine: &Machine) -> Vec<PathBuf> {
    vec![folder(machine).join("config.toml")]
}

fn folder(machine: &Machine) -> PathBuf {
    machine.folder("CODEX_HOME", ".codex")
}

fn hook_settings(machine: &Machine) -> Vec<(PathBuf, Scope)> {
    let managed = match machine.system {
        System::Windows => "ProgramData/OpenAI/Codex/requirements.toml",
        System::Linux | System::Macos => "etc/codex/requirements.toml",
    };
    let own = folder(machine).join("config.toml");
    vec![(own, Scope::User), (under(&machine.root, managed), Scope::Managed)]
}

fn hooks_off(file: &Value, scope: &Scope) -> Option<&'static str> {
    let settings = [
        ("features.hooks", file["features"]["hooks"] == false),
        ("features.codex_hooks", file["features"]["codex_hooks"] == false),
        (
            "allow_managed_hooks_only",
            *scope == Scope::Managed && file["allow_managed_hooks_only"] == true,
        ),
    ];
    settings.into_iter().find(|(_, is_off)| *is_off).map(|(key, _)| key)
}

/// Trust is noted under the hook's position, as a digest of its definition with the keys in order.
fn is_trusted(Written { path, event, position, hook, .. }: &Written<'_>, config: &Value) -> bool {
    let (command, timeout) = (&hook["command"], &hook["timeout"]);
    let hook = json!({ "async": false, "command": command, "timeout": timeout, "type": "command" });
    let whole = json!({ "event_name": "pre_tool_use", "hooks": [hook], "matcher": event.matcher });
    let digest = format!("sha256:{}", Digest::of(whole.to_string()));
    let suffix = format!(":pre_tool_use:{}:{}", position.0, position.1);
    config["hooks"]["state"].as_object().into_iter().flatten().any(|(key, state)| {
        key.strip_suffix(&suffix).is_some_and(|file| real(file.as_ref()) == real(path))
            && state["trusted_hash"] == digest
            && state["enabled"] != false
    })
}

fn plugins(machine: &Machine) -> Vec<Extension> {
    let config = settings::read(&folder(machine).join("config.toml"));
    let cache = under(&folder(machine), "plugins/cache");
    let mut plugins = Extension::cached_plugins(&cache, ".codex-plugin/plugin.json");
    for plugin in &mut plugins {
        plugin.is_on = config["plugins"][&plugin.id]["enabled"] != false;
    }
    plugins
}
