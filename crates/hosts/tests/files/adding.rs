//! A server that a profile defines is given to each host, and taken out again.

use askfirst_core::names::ServerName;
use askfirst_hosts::{Host, Plan};

use crate::rig::*;

const FILES: [&str; 9] =
    [CLAUDE, CURSOR, CLAUDE_CODE, VSCODE, WINDSURF, CODEX, GEMINI, HERMES, ZED];

fn notes() -> ServerName {
    "my notes".parse().unwrap()
}

fn add(rig: &Rig, host: Host) -> Plan {
    rig.apply(rig.editor().add(host, &rig.options.shim, &notes()).unwrap())
}

/// Settings of the host's own, and those with another server after them.
fn texts(file: &str) -> [String; 2] {
    let json = |key: &str| {
        let other =
            format!("{{\n  \"theme\": 1,\n  \"{key}\": {{\"old\": {{\"command\": \"x\"}}}}\n}}\n");
        ["{\n  \"theme\": 1\n}\n".to_owned(), other]
    };
    match file {
        CODEX => ["theme = 1", "theme = 1\n[mcp_servers.old]\ncommand = \"x\"\n"].map(Into::into),
        HERMES => {
            ["theme: 1\n", "theme: 1\nmcp_servers:\n  old:\n    command: x\n"].map(Into::into)
        }
        VSCODE => json("servers"),
        ZED => json("context_servers"),
        _ => json("mcpServers"),
    }
}

#[test]
fn every_host_gains_the_entry_once_and_loses_it_whatever_its_file_held() {
    for (host, file) in Host::ALL.into_iter().zip(FILES) {
        for text in [None, Some(String::new())].into_iter().chain(texts(file).map(Some)) {
            let rig = Rig::new();
            if let Some(text) = &text {
                rig.write(file, text);
            }
            let before = rig.names();
            assert_eq!(add(&rig, host).changes.len(), 1, "{file}: {text:?}");
            let mut gained = rig.names();
            gained.retain(|name| !before.contains(name));
            assert_eq!(gained, ["my notes"], "{}", rig.read(file));
            assert!(add(&rig, host).changes.is_empty());

            let places = rig.editor().places().unwrap();
            let plan = rig.editor().take_out(&places, &rig.options.shim, &notes());
            rig.apply(plan.unwrap_or_else(|error| panic!("{error}\n{}", rig.read(file))));
            assert_eq!(rig.names(), before);
            assert_eq!(rig.read(file).contains("theme"), text.is_some_and(|it| !it.is_empty()));
        }
    }
}

#[test]
fn another_server_of_that_name_is_never_replaced() {
    let rig = Rig::new();
    let text = r#"{"mcpServers": {"my notes": {"command": "x"}}}"#;
    rig.write(CLAUDE, text);
    assert!(add(&rig, Host::ClaudeDesktop).left[0].is_failure);
    assert_eq!(rig.read(CLAUDE), text);
}

#[test]
fn unprotecting_keeps_an_entry_that_was_added_since() {
    let rig = Rig::new();
    rig.write(CLAUDE, &texts(CLAUDE)[1]);
    rig.protect();
    add(&rig, Host::ClaudeDesktop);
    rig.unprotect();
    assert_eq!(rig.names(), ["Unprotected", "my notes"]);
}
