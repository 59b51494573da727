//! Each host's files are found on each system.

use askfirst_hosts::{Host, Scope, System};
use serde_json::json;

use crate::rig::*;

#[track_caller]
fn finds(rig: &Rig, files: &[(Host, &str)]) {
    let expected: Vec<_> = files.iter().map(|(host, file)| (*host, rig.write(file, ""))).collect();
    let found = rig.editor().places().unwrap().into_iter().map(|place| (place.host, place.path));
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn all_nine_hosts_are_found_on_linux() {
    let files = [CLAUDE, CURSOR, CLAUDE_CODE, VSCODE, WINDSURF, CODEX, GEMINI, HERMES, ZED];
    finds(&Rig::new(), &Host::ALL.into_iter().zip(files).collect::<Vec<_>>());
}

#[test]
fn macos_has_its_own_places() {
    let mut rig = Rig::new();
    rig.machine.system = System::Macos;
    let files = [
        (Host::ClaudeDesktop, "Library/Application Support/Claude/claude_desktop_config.json"),
        (Host::Vscode, "Library/Application Support/Code/User/profiles/1a/mcp.json"),
        (Host::Windsurf, ".config/devin/mcp_config.json"),
        (Host::Zed, ZED),
    ];
    finds(&rig, &files);
}

#[test]
fn windows_has_its_own_places_and_the_packaged_claude_comes_first() {
    let mut rig = Rig::new();
    rig.machine.system = System::Windows;
    let packaged =
        "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json";
    let files = [
        (Host::ClaudeDesktop, packaged),
        (Host::ClaudeDesktop, "AppData/Roaming/Claude/claude_desktop_config.json"),
        (Host::Vscode, "AppData/Roaming/Code/User/mcp.json"),
        (Host::Windsurf, "AppData/Roaming/devin/mcp_config.json"),
        (Host::Hermes, "AppData/Local/hermes/config.yaml"),
        (Host::Zed, "AppData/Roaming/Zed/settings.json"),
    ];
    finds(&rig, &files);
}

#[test]
fn variables_move_the_files() {
    let mut rig = Rig::new();
    for (name, folder) in [("CODEX_HOME", "c"), ("HERMES_HOME", "h"), ("XDG_CONFIG_HOME", "x")] {
        let folder = rig.machine.user.join(folder).display().to_string();
        rig.machine.variables.insert(name.into(), folder);
    }
    let zed = (Host::Zed, "x/zed/settings.json");
    finds(&rig, &[(Host::Codex, "c/config.toml"), (Host::Hermes, "h/config.yaml"), zed]);
}

#[test]
fn the_projects_that_hosts_remember_are_searched() {
    let rig = Rig::new();
    let (one, two) = (rig.machine.user.join("one"), rig.machine.user.join("t wo"));
    rig.write(CLAUDE_CODE, json!({"projects": {one.to_str().unwrap(): {}}}).to_string());
    let path = two.to_str().unwrap().replace('\\', "/").replace(' ', "%20");
    let folder = json!({"folder": format!("file:///{}", path.trim_start_matches('/'))});
    rig.write(".config/Cursor/User/workspaceStorage/1/workspace.json", folder.to_string());
    rig.write("one/.zed/settings.json", "");
    rig.write("t wo/.cursor/mcp.json", "");
    let scopes: Vec<_> = rig.editor().places().unwrap().into_iter().map(|p| p.scope).collect();
    assert_eq!(scopes, [Scope::Project(two), Scope::User, Scope::Project(one)]);
}

#[test]
fn an_administrators_file_is_named_and_left_alone() {
    let rig = Rig::new();
    rig.write("../etc/claude-code/managed-mcp.json", r#"{"mcpServers": {"a": {"command": "x"}}}"#);
    let plan = rig.protect();
    assert!(plan.changes.is_empty() && plan.left[0].reason.contains("administrator"));
}

#[test]
fn a_named_file_is_placed_by_its_path_and_then_its_content() {
    let rig = Rig::new();
    let host =
        |file, content| rig.machine.place_of(&rig.write(file, content), None).map(|p| p.host);
    assert_eq!(host("p/.vscode/mcp.json", "{}"), Ok(Host::Vscode));
    assert_eq!(host("a.YML", ""), Ok(Host::Hermes));
    assert_eq!(host("a.json", r#"{"context_servers": {}}"#), Ok(Host::Zed));
    assert!(host("b.json", "{}").is_err());
}
