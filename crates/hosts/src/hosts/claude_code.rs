//! Claude Code.

use std::path::{Path, PathBuf};
use std::time::Duration;

use askfirst_core::host::{Habits, ListChanges};
use serde_json::Value;

use super::dialect::{Dialect, Form, Import, Placeholders, Timeout, Transport, Unit, names};
use super::extension::{Extension, Extensions};
use super::facts::{Advice, Facts, Files, Restart, Steering};
use super::hooks::{Event, Hooks, Launch, Switches};
use super::projects;
use super::settings;
use crate::format::Format;
use crate::machine::under;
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
        out_of_reach: &["Without the hook, connectors from claude.ai and plugins are not covered."],
        ..Advice::USUAL
    },
    files: Files {
        user: configs,
        variables: &["CLAUDE_CONFIG_DIR"],
        managed,
        project: &[".mcp.json"],
        known_projects: |machine| projects::listed_in(&configs(machine), Format::Json),
        own_names: &[".claude.json", "managed-mcp.json"],
        is_own: |content, _| has_project_servers(content),
        own_folders: &[".claude"],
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
    hooks: Some(Hooks {
        file: |machine| folder(machine).join("settings.json"),
        own_name: Some("settings.json"),
        events: &[
            Event::matching(
                "PreToolUse",
                "^(mcp__.*|Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell)$",
            ),
            Event::matching("PostToolUse", "^mcp__.*"),
        ],
        is_grouped: true,
        labels: &[("type", "command")],
        // Its shell there is Git Bash or PowerShell, and no line suits both. Elsewhere a line is
        // better than `args`, as Cursor and VS Code run this file's hooks too.
        on_windows: Launch::Direct,
        switches: Switches {
            files: hook_settings,
            in_project: |project| {
                vec![
                    under(project, ".claude/settings.json"),
                    under(project, ".claude/settings.local.json"),
                ]
            },
            find: hooks_off,
        },
        ..Hooks::USUAL
    }),
    extensions: Extensions { find: plugins, ..Extensions::NONE },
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

fn folder(machine: &Machine) -> PathBuf {
    machine.folder("CLAUDE_CONFIG_DIR", ".claude")
}

fn hook_settings(machine: &Machine) -> Vec<(PathBuf, Scope)> {
    let mut files = vec![(folder(machine).join("settings.json"), Scope::User)];
    if let Some(config) = managed(machine.system).map(|path| under(&machine.root, path)) {
        let mut managed = settings::json_files_in(&config.with_file_name("managed-settings.d"));
        managed.push(config.with_file_name("managed-settings.json"));
        files.extend(managed.into_iter().map(|path| (path, Scope::Managed)));
    }
    files
}

fn hooks_off(file: &Value, scope: &Scope) -> Option<&'static str> {
    let is_managed = *scope == Scope::Managed;
    let keys = [
        ("disableAllHooks", true),
        ("allowManagedHooksOnly", is_managed),
        ("strictPluginOnlyCustomization", is_managed),
    ];
    let is_set = |key: &str| file[key] == true || settings::lists(&file[key], "hooks");
    keys.into_iter().find(|&(key, counts)| counts && is_set(key)).map(|(key, _)| key)
}

/// A plugin has a copy for each scope that it was installed in.
fn plugins(machine: &Machine) -> Vec<Extension> {
    let installed = settings::read(&under(&folder(machine), "plugins/installed_plugins.json"));
    let own = settings::read(&folder(machine).join("settings.json"));
    let plugin = |(id, copies): (&String, &Value)| {
        let copies = copies.as_array().map_or(std::slice::from_ref(copies), Vec::as_slice);
        let path = Path::new(copies.first()?["installPath"].as_str()?);
        let is_in_a_project = copies.iter().any(|copy| copy.get("projectPath").is_some());
        let is_on = is_in_a_project || own["enabledPlugins"][id] != false;
        Some(Extension { is_on, ..Extension::plugin(id, path, ".claude-plugin/plugin.json") })
    };
    installed["plugins"].as_object().into_iter().flatten().filter_map(plugin).collect()
}
