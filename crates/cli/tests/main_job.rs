//! The main job, through the built program alone, on every system: `tests/` needs Unix, and this
//! is what `scripts/wine-test` runs. The server is the tour's mailbox.
#![allow(clippy::unwrap_used)]

#[cfg(windows)]
#[path = "main_job/job.rs"]
mod job;
#[path = "main_job/rig.rs"]
mod rig;

use std::fs;

use rig::{Home, Host, Process, until};
use serde_json::{Value, json};

/// A gate, and a host that has drafted once.
fn with_a_lasting_grant(home: &Home) -> (Process, Host) {
    let gate = home.serve();
    let mut host = home.connect();
    host.start_draft("before");
    home.answer(&["tool", "--always"]);
    assert!(host.has_run());
    (gate, host)
}

#[test]
fn a_tool_runs_only_between_its_approval_and_its_revocation() {
    let home = Home::new();
    let _gate = home.serve();
    let mut host = home.connect();

    host.start_draft("denied");
    home.answer(&["deny"]);
    assert!(!host.has_run());
    assert_eq!(home.drafts(), 0);

    host.start_draft("approved");
    home.answer(&["tool", "--always"]);
    assert!(host.has_run());
    host.start_draft("granted");
    assert!(host.has_run());
    assert_eq!(home.drafts(), 2);

    home.run(&["revoke", "mail"]);
    host.start_draft("revoked");
    home.answer(&["deny"]);
    assert!(!host.has_run());
    assert_eq!(home.drafts(), 2);

    until("a row for each call", || {
        (home.json(&["audit", "--kind", "call"]).len() == 4).then_some(())
    });
    home.run(&["audit", "verify"]);
}

#[test]
fn a_grant_and_a_host_outlive_a_gate_that_is_killed() {
    let home = Home::new();
    let (mut gate, mut host) = with_a_lasting_grant(&home);

    gate.kill();
    let _gate = home.serve();
    host.settle();
    host.start_draft("unaware of the restart");
    assert!(!host.has_run());
    host.start_draft("after");
    assert!(host.has_run());
    assert_eq!(home.drafts(), 2);
    home.run(&["audit", "verify"]);
}

#[test]
fn a_shim_starts_a_gate_that_does_not_keep_its_hosts_pipes_open() {
    let home = Home::new();
    let first = home.connect();
    // This one keeps the gate from leaving for want of work.
    let mut second = home.connect();

    first.close();
    second.start_draft("still served");
    home.answer(&["once"]);
    assert!(second.has_run());
}

#[test]
fn a_saved_profile_holds_from_the_next_call() {
    let home = Home::new();
    let _gate = home.serve();
    let mut host = home.connect();
    home.run(&["ack", "mail"]);

    home.write_profile("mode = \"trust\"\n");
    host.start_draft("trusted");
    assert!(host.has_run());
    home.write_profile("mode = \"unattended\"\n");
    host.start_draft("unattended");
    assert!(!host.has_run());
    assert_eq!(home.drafts(), 1);
}

#[test]
fn a_protected_entry_asks_and_unprotecting_restores_the_file_with_its_key() {
    let home = Home::new();
    let file = home.folder("Cursor settings").join("mcp.json");
    // Longer than one entry of the Credential Manager.
    let key = "k3y-".repeat(1000);
    let [command, args @ ..] = &home.server_line();
    let entry = json!({ "command": command, "args": args, "env": { "API_KEY": key } });
    let original = format!("{:#}\n", json!({ "mcpServers": { "mail": entry } }));
    let original = original.replace('\n', "\r\n");
    fs::write(&file, &original).unwrap();
    let place = ["--host", "cursor", "--file", file.to_str().unwrap(), "--yes"];

    home.run(&[&["protect", "--move-keys"], &place[..]].concat());
    let protected = fs::read_to_string(&file).unwrap();
    assert!(!protected.contains(&key));
    let _gate = home.serve();
    let mut host =
        home.launch(&serde_json::from_str::<Value>(&protected).unwrap()["mcpServers"]["mail"]);
    host.start_draft("protected");
    home.answer(&["once"]);
    assert!(host.has_run());
    host.close();

    home.run(&[&["unprotect"], &place[..]].concat());
    assert_eq!(fs::read_to_string(&file).unwrap(), original);
}

#[test]
fn quitting_ends_the_gate_and_nothing_runs_afterwards() {
    let home = Home::new();
    let (mut gate, mut host) = with_a_lasting_grant(&home);

    home.run(&["quit"]);
    until("the gate to end", || gate.has_ended().then_some(()));
    host.settle();
    host.start_draft("after");
    assert!(!host.has_run());
    assert_eq!(home.drafts(), 1);
}

#[cfg(windows)]
#[test]
#[ignore = "needs a desktop with a taskbar"]
fn a_gate_outlives_the_job_of_the_shim_that_started_it() {
    let home = Home::new();
    let (first, job) = home.connect_in_job();
    let mut second = home.connect();
    second.start_draft("approved for the session");
    home.answer(&["tool"]);
    assert!(second.has_run());

    drop(job);
    first.await_end();
    second.start_draft("by the same gate");
    assert!(second.has_run());
    assert_eq!((home.drafts(), home.gates_started()), (2, 1));
}

/// `npx` is such a file.
#[cfg(windows)]
#[test]
fn a_server_that_is_a_batch_file_is_found_on_the_path_without_its_ending() {
    let home = Home::new();
    let folder = home.folder("node tools");
    let [program, args @ ..] = &home.server_line();
    fs::write(folder.join("runner"), "#!/bin/sh\n").unwrap();
    fs::write(folder.join("runner.cmd"), format!("@\"{program}\" %*\r\n")).unwrap();
    let _gate = home.serve();

    let words = [&["connect", "mail", "--", "runner"].map(String::from), &args[..]].concat();
    let mut host =
        home.launch(&json!({ "command": program, "args": words, "env": { "PATH": folder } }));
    host.start_draft("through cmd.exe");
    home.answer(&["once"]);
    assert!(host.has_run());
    assert_eq!(home.drafts(), 1);
}
