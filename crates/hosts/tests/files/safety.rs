//! Nothing is lost: bad files, later edits, links, shared files and moved keys.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::rig::*;

const ONE: &str = "{\n  \"mcpServers\": {\n    \"a\": {\n      \"command\": \"x\",\n      \
                   \"args\": [\"p\"],\n      \"timeout\": 5000\n    }\n  }\n}\n";

#[test]
fn a_file_that_cannot_be_parsed_is_untouched_and_the_line_is_named() {
    let cases: [(&str, &[u8]); 9] = [
        (CURSOR, b"{\"mcpServers\": {\n\"a\": {\n\"command\": hunter2}}}"),
        (CURSOR, b"{\"mcpServers\": {\n\n\"a\": {} \"b\": {}}}"),
        (CURSOR, b"{\"mcpServers\": {\n\"a\": {},\n\"a\": {}}}"),
        (CURSOR, b"{\n\n\"mcpServers\": [1]}"),
        (CURSOR, b"{\n\n\"caf\xe9\": 1}"),
        (HERMES, b"mcp_servers:\n  a:\n    command: x\r    args: []"),
        (CODEX, b"[mcp_servers.a]\ncommand = 'x'\nkey = hunter2\n"),
        (HERMES, b"mcp_servers:\n  a: x\n  b: hunter2: y\n"),
        (HERMES, b"mcp_servers:\n  a: {command: x}\n  a: {command: y}\n"),
    ];
    for (file, content) in cases {
        let rig = Rig::new();
        let path = rig.write(file, content);
        rig.write(CLAUDE, ONE);
        let plan = rig.protect();
        let message = plan.errors[0].to_string();
        assert!(message.contains("line 3") && !message.contains("hunter2"), "{message}");
        assert_eq!(fs::read(path).unwrap(), content);
        assert_eq!(plan.changes.len(), 1, "the other host is still protected");
    }
}

#[test]
fn yaml_that_expands_without_end_is_refused() {
    let level = |n: usize| format!("k{n}: &k{n} [{}]\n", format!("*k{}, ", n - 1).repeat(9));
    let rig = Rig::new();
    rig.write(HERMES, "k0: &k0 x\n".to_owned() + &(1..12).map(level).collect::<String>());
    assert!(rig.plan().errors[0].problem.contains("too large"));
}

#[test]
fn an_encoding_survives() {
    let utf16 = format!("\u{feff}{ONE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for before in [format!("\u{feff}{ONE}").into_bytes(), utf16] {
        let rig = Rig::new();
        let path = rig.write(CLAUDE, &before);
        assert!(rig.protect().warnings[0].1.contains("byte order mark"));
        assert_eq!(rig.names(), ["a"]);
        assert_eq!(fs::read(&path).unwrap()[..3], before[..3]);
        rig.unprotect();
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}

#[test]
fn a_write_by_the_host_in_the_meantime_is_kept() {
    let rig = Rig::new();
    rig.write(CURSOR, ONE);
    let plan = rig.plan();
    rig.edit(CURSOR, "\"p\"", "\"q\"");
    let error = rig.editor().apply(&plan, &plan.changes[0]).unwrap_err();
    assert!(error.problem.contains("in the meantime"));
    assert_eq!(rig.read(CURSOR), ONE.replace("\"p\"", "\"q\""));
    assert_ne!(rig.plan().id(), plan.id());
}

#[test]
fn an_edit_inside_a_protected_entry_survives_and_the_old_time_out_returns() {
    let rig = Rig::new();
    rig.write(GEMINI, ONE);
    rig.protect();
    assert_eq!(rig.json(GEMINI)["mcpServers"]["a"]["timeout"], 900_000);
    rig.edit(GEMINI, "\"p\"", "\"p\", \"q\"");
    rig.unprotect();
    assert_eq!(rig.read(GEMINI), ONE.replace("\"p\"", "\"p\", \"q\""));
}

#[test]
fn protecting_a_server_added_later_forgets_nothing() {
    let added = "\"mcpServers\": {\n    \"b\": {\"command\":\"y\"},\n";
    let rig = Rig::new();
    rig.write(GEMINI, ONE);
    rig.protect();
    rig.edit(GEMINI, "\"mcpServers\": {\n", added);
    assert_eq!(rig.protect().changes[0].servers, ["b"]);
    rig.unprotect();
    assert_eq!(rig.read(GEMINI), ONE.replace("\"mcpServers\": {\n", added));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let rig = Rig::new();
    let target = rig.write("dotfiles/mcp.json", ONE);
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    let link = rig.write(CURSOR, "");
    fs::remove_file(&link).unwrap();
    symlink(&target, &link).unwrap();
    rig.protect();
    assert!(link.is_symlink() && rig.read("dotfiles/mcp.json").contains("SHIM"));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_file_that_git_tracks_waits_for_confirmation() {
    let mut rig = Rig::new();
    let shared = rig.write("shop/.mcp.json", ONE);
    rig.write("shop/.cursor/mcp.json", ONE);
    let project = shared.parent().unwrap();
    for args in [["init", "-q"], ["add", ".mcp.json"]] {
        assert!(Command::new("git").args(args).current_dir(project).status().unwrap().success());
    }
    rig.machine.directory = Some(project.join(".cursor"));
    assert_eq!(rig.protect().tracked[0].path, shared);
    assert_eq!(rig.names(), ["a", "Unprotected"]);
    rig.options.confirmed.push(shared);
    rig.protect();
    assert_eq!(rig.names(), ["a", "a"]);
}

fn with_keys() -> (Rig, String) {
    let servers = json!({
        "a": {"command": "x", "env": {"KEY": "hunter2", "OTHER": "${env:hunter}"}},
        "b": {"url": "https://a.example", "headers": {"Authorization": "Bearer hunter3"}},
    });
    let before = format!("{:#}", json!({"mcpServers": servers}));
    let mut rig = Rig::new();
    rig.write(CURSOR, &before);
    rig.protect();
    rig.options.move_keys = true;
    assert_eq!(rig.protect().changes[0].keys.len(), 2);
    (rig, before)
}

#[test]
fn a_moved_key_is_in_no_backup_and_returns_on_unprotect() {
    let (rig, before) = with_keys();
    let folder = rig.editor().directory.join("backups").read_dir().unwrap().next().unwrap();
    let backups = folder.unwrap().path().read_dir().unwrap();
    let mut texts: Vec<String> =
        backups.map(|f| fs::read_to_string(f.unwrap().path()).unwrap()).collect();
    texts.push(rig.read(CURSOR));
    assert_eq!(texts.len(), 4);
    assert!(!texts.concat().contains("hunter2") && !texts.concat().contains("hunter3"));
    rig.unprotect();
    assert_eq!(rig.read(CURSOR), before);
}

#[test]
fn a_server_whose_key_cannot_be_fetched_stays_protected() {
    let (rig, before) = with_keys();
    let key = rig.keyring.borrow_mut().remove("a/KEY").unwrap();
    assert!(rig.unprotect().left[0].is_failure);
    assert_eq!(rig.names(), ["a", "Unprotected"]);
    rig.keyring.borrow_mut().insert("a/KEY".into(), key);
    rig.unprotect();
    assert_eq!(rig.read(CURSOR), before);
}

#[test]
fn a_list_of_what_is_protected_from_a_newer_version_is_refused() {
    let rig = Rig::new();
    rig.write("../state/ledger.json", r#"{"version": 2}"#);
    assert!(rig.editor().places().unwrap_err().problem.contains("newer"));
}
