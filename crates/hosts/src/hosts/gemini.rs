//! Google's Gemini CLI.

use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::time::Duration;

use askfirst_core::host::{Habits, ListChanges};
use serde_json::Value;

use super::dialect::{Dialect, Form, Import, Placeholders, Timeout, Transport, Unit, names};
use super::extension::{Extension, Extensions, Provided, StandIn, all_filled, name_of};
use super::facts::{Advice, Facts, Files, Restart, Steering};
use super::hooks::{Event, Hooks, Switches};
use super::settings;
use crate::machine::{folders_in, under};
use crate::{Machine, Scope, System};

/// The person can turn a hook off by its name.
const HOOK_NAME: &str = "askfirst";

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
        ..Advice::USUAL
    },
    files: Files {
        user: |machine| vec![config(machine)],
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
    hooks: Some(Hooks {
        file: config,
        events: &[
            Event::matching("BeforeTool", "^(mcp_.*|write_file|replace|run_shell_command)$"),
            Event::matching("AfterTool", "^mcp_.*"),
        ],
        is_grouped: true,
        labels: &[("type", "command"), ("name", HOOK_NAME)],
        timeout: Some(600_000),
        switches: Switches {
            files: hook_settings,
            in_project: |project| vec![under(project, ".gemini/settings.json")],
            find: hooks_off,
        },
        ..Hooks::USUAL
    }),
    extensions: Extensions { find: extensions, folders: |machine| vec![extension_folder(machine)] },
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

fn config(machine: &Machine) -> PathBuf {
    under(&machine.folder("GEMINI_CLI_HOME", ""), ".gemini/settings.json")
}

fn hook_settings(machine: &Machine) -> Vec<(PathBuf, Scope)> {
    let managed = managed(machine.system).map(|path| (under(&machine.root, path), Scope::Managed));
    [(config(machine), Scope::User)].into_iter().chain(managed).collect()
}

fn hooks_off(file: &Value, _: &Scope) -> Option<&'static str> {
    let own = &file["hooksConfig"];
    let is_named = settings::lists(&own["disabled"], HOOK_NAME);
    (own["enabled"] == false)
        .then_some("hooksConfig.enabled")
        .or(is_named.then_some("hooksConfig.disabled"))
}

fn extension_folder(machine: &Machine) -> PathBuf {
    config(machine).with_file_name("extensions")
}

fn extensions(machine: &Machine) -> Vec<Extension> {
    let enablement = settings::read(&extension_folder(machine).join("extension-enablement.json"));
    let extension = |installed: PathBuf| {
        let origin = settings::read(&installed.join(".gemini-extension-install.json"));
        let linked = origin["source"].as_str().filter(|_| origin["type"] == "link");
        let folder = linked.map_or_else(|| installed.clone(), PathBuf::from);
        let manifest = folder.join("gemini-extension.json");
        let (mut extension, content) = Extension::read("extension", name_of(&installed), manifest);
        let servers = content["mcpServers"].as_object().into_iter().flatten();
        extension.servers =
            servers.map(|(name, it)| provided(name, it, &content, &folder)).collect();
        extension.is_on = is_on(&enablement[&extension.name]["overrides"], &machine.user);
        extension.stand_in = Some(StandIn { config: config(machine), switch: None });
        extension
    };
    folders_in(&extension_folder(machine)).into_iter().map(extension).collect()
}

/// Each rule names folders, and with a `!` turns the extension off there. It counts as off if that
/// holds for all of the user's folder, and no later rule turns it on anywhere.
fn is_on(rules: &Value, user: &Path) -> bool {
    let user = format!("/{}/", user.to_string_lossy().replace('\\', "/").trim_matches('/'));
    let rules = rules.as_array().into_iter().flatten().filter_map(Value::as_str);
    rules.fold(true, |is_on, rule| match rule.strip_prefix('!') {
        Some(folders) => {
            is_on && !folders.strip_suffix('*').is_some_and(|top| user.starts_with(top))
        }
        None => true,
    })
}

fn provided(name: &str, server: &Value, manifest: &Value, folder: &Path) -> Provided {
    let is_remote = FACTS.dialect.urls.iter().any(|key| server.get(key).is_some());
    let look_up = |name: &str| match name {
        "extensionPath" => Ok(folder.to_string_lossy().into_owned()),
        "/" | "pathSeparator" => Ok(MAIN_SEPARATOR_STR.to_owned()),
        "workspacePath" => Err("it starts differently in each project".to_owned()),
        variable => Ok(format!("${{{variable}}}")),
    };
    let entry = if is_remote {
        Err("its extension's address would win over an entry".to_owned())
    } else if manifest["settings"].get(0).is_some() {
        Err("its extension has settings, which only Gemini CLI can fill in".to_owned())
    } else {
        all_filled(server, &look_up).map(|mut entry| {
            // The host ignores this in an extension, and would obey it in an entry.
            entry.as_object_mut().and_then(|keys| keys.shift_remove("trust"));
            entry
        })
    };
    Provided { name: name.to_owned(), is_remote, entry }
}
