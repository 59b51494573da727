//! Google's Gemini CLI.

use std::time::Duration;

use askfirst_core::host::{Habits, ListChanges};
use serde_json::Value;

use super::dialect::{Dialect, Form, Import, Placeholders, Timeout, Transport, Unit, names};
use super::facts::{Advice, EXTENSIONS, Facts, Files, Restart, Steering};
use crate::System;
use crate::machine::under;

pub(super) const FACTS: Facts = Facts {
    id: "gemini",
    name: "Gemini CLI",
    client_names: &["gemini-cli"],
    habits: Habits {
        patience: Duration::from_secs(300),
        list_changes: ListChanges::Follows,
        ..Habits::usual("Gemini CLI")
    },
    advice: Advice {
        restart: Restart::Sessions,
        own_prompts: "Add \"trust\": true to each protected server in settings.json.",
        out_of_reach: &[EXTENSIONS],
    },
    files: Files {
        user: |machine| {
            vec![under(&machine.folder("GEMINI_CLI_HOME", ""), ".gemini/settings.json")]
        },
        variables: &["GEMINI_CLI_HOME"],
        managed,
        project: &[".gemini/settings.json"],
        is_own: |content, name| name == "settings.json" && content.get("mcpServers").is_some(),
        ..Files::NONE
    },
    steering: Steering {
        anywhere: &[".gemini/settings.json", ".gemini/extensions", ".gemini/hooks"],
        ..Steering::NONE
    },
    dialect: Dialect {
        urls: &["httpUrl", "url"],
        transport: Transport::UrlKey("url"),
        timeouts: &[Timeout { key: "timeout", least: 900_000, add: true }],
        ..Dialect::USUAL
    },
    placeholders: Placeholders {
        forms: &[Form::Bare, Form::Braced, Form::Defaulted],
        expands_percent: true,
        ..Placeholders::NONE
    },
    import: Import {
        passes_environment: true,
        waits_long: true,
        unit: Some(Unit::Milliseconds),
        timeout_covers_start: true,
        filters_by_exact_name: true,
        include_takes_arguments: true,
        is_turned_off,
        left_out,
        ..Import::USUAL
    },
};

fn managed(system: System) -> Option<&'static str> {
    Some(match system {
        System::Linux => "etc/gemini-cli/settings.json",
        System::Macos => "Library/Application Support/GeminiCli/settings.json",
        System::Windows => "ProgramData/gemini-cli/settings.json",
    })
}

fn is_turned_off(config: &Value, entry: &[String]) -> bool {
    let (allowed, excluded) = (&config["mcp"]["allowed"], &config["mcp"]["excluded"]);
    names(excluded, entry) || (allowed.get(0).is_some() && !names(allowed, entry))
}

fn left_out(config: &Value) -> Option<&'static str> {
    let lists = [&config["tools"]["exclude"], &config["excludeTools"]];
    let excludes = lists.iter().any(|list| list.get(0).is_some());
    excludes.then_some("The tools that it excludes for all servers are not copied.")
}
