//! What cannot be covered is named, and what protecting would upset is told beforehand.

use askfirst_hosts::{Host, System};
use serde_json::json;

use crate::rig::*;

fn open_in(rig: &Rig, edition: &str, number: u32, folder: &str) {
    let state = format!("{edition}/User/workspaceStorage/{number}/workspace.json");
    rig.write(&state, json!({ "folder": folder }).to_string());
}

#[test]
fn vscodium_is_protected_as_vs_code_is() {
    let rig = Rig::new();
    rig.write(".config/VSCodium/User/mcp.json", r#"{"servers": {"a": {"command": "x"}}}"#);
    rig.protect();
    assert_eq!(rig.names(), ["a"]);
}

#[test]
fn a_flatpak_is_found_and_named_as_not_covered() {
    let rig = Rig::new();
    assert!(!rig.machine.has(Host::Zed) && rig.machine.gaps(Host::Zed).is_empty());
    rig.write(".var/app/dev.zed.Zed/config/zed/settings.json", "{}");
    assert!(rig.machine.has(Host::Zed));
    assert!(rig.machine.gaps(Host::Zed).concat().contains("dev.zed.Zed is not covered"));
}

#[test]
fn projects_in_wsl_and_in_containers_are_named_for_their_own_editor() {
    let rig = Rig::new();
    open_in(&rig, ".config/Code", 1, "vscode-remote://wsl%2Bubuntu/home/jo/shop");
    open_in(&rig, ".config/Code", 2, "vscode-remote://dev-container+7b22/workspaces/shop");
    open_in(&rig, ".config/Cursor", 1, "file:///home/jo/shop");
    let named = rig.machine.gaps(Host::Vscode).concat();
    assert!(named.starts_with("Its projects in WSL and in containers are not covered"), "{named}");
    assert!(rig.machine.gaps(Host::Cursor).is_empty());
}

#[test]
fn settings_sync_is_told_of_once_it_carries_servers() {
    let rig = Rig::new();
    rig.write(".config/Code/User/sync/settings/lastSyncsettings.json", "{}");
    assert!(rig.machine.cautions(Host::Vscode).is_empty());
    rig.write(".config/Code/User/sync/mcp/lastSyncmcp.json", "{}");
    assert!(rig.machine.cautions(Host::Vscode).concat().contains("Settings Sync"));
}

#[test]
fn a_servers_files_in_the_packaged_claudes_own_app_data_are_named() {
    let mut rig = Rig::new();
    rig.machine.system = System::Windows;
    let private = "AppData/Local/Packages/Claude_abc/LocalCache";
    for own in ["Roaming/Claude", "Local/npm-cache", "Local/Microsoft"] {
        rig.write(&format!("{private}/{own}/file"), "");
    }
    assert!(rig.machine.cautions(Host::ClaudeDesktop).is_empty());
    rig.write(&format!("{private}/Roaming/google-calendar-mcp/tokens.json"), "");
    let [caution] = &rig.machine.cautions(Host::ClaudeDesktop)[..] else { panic!() };
    assert!(caution.contains("copy google-calendar-mcp from"), "{caution}");
}

#[test]
fn a_project_in_a_folder_that_macos_guards_is_counted_and_not_read_until_the_person_says_so() {
    let mut rig = Rig::new();
    let mut projects = serde_json::Map::new();
    for (folder, server) in [("Documents/shop", "guarded"), ("code/shop", "open")] {
        let config = json!({ "mcpServers": { server: { "command": "x" } } });
        let file = rig.write(&format!("{folder}/.mcp.json"), config.to_string());
        projects.insert(file.parent().unwrap().display().to_string(), json!({}));
    }
    rig.write(CLAUDE_CODE, json!({ "projects": projects }).to_string());
    for (spares, servers, spared) in [(true, &["open"][..], 1), (false, &["guarded", "open"], 0)] {
        rig.machine.spares_private_folders = spares;
        assert_eq!(Vec::from_iter(rig.servers().into_iter().map(|it| it.name)), servers);
        assert_eq!(rig.machine.spared_projects(Host::ClaudeCode), spared);
    }
}
