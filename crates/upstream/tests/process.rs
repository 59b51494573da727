//! Local servers: how they are found, and that their trees end.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use askfirst_upstream::{Connection, Program, baseline_env, start};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};

/// Ignores end of input and SIGTERM, and leaves an orphan in a session of its own with an empty
/// environment. All of them hold stderr, so its end shows that all have gone.
#[cfg(target_os = "linux")]
const STUBBORN: &str =
    "trap '' TERM; (setsid env -i /bin/sh -c 'echo ready; exec sleep 60' &); sleep 60";
#[cfg(not(target_os = "linux"))]
const STUBBORN: &str = "trap '' TERM; sleep 60 & echo ready; sleep 60";

fn pairs(env: &[(&str, &str)]) -> Vec<(OsString, OsString)> {
    env.iter().map(|(name, value)| (name.into(), value.into())).collect()
}

fn program(command: &str, args: &[&str], directory: &Path, path: &str) -> Program {
    Program {
        command: command.into(),
        args: args.iter().map(OsString::from).collect(),
        directory: directory.to_owned(),
        env: pairs(&[("PATH", path)]),
    }
}

fn shell(script: &str) -> Connection {
    start(&program("sh", &["-c", script], Path::new("/"), "/usr/bin:/bin")).unwrap()
}

async fn line(from: impl AsyncRead + Unpin) -> String {
    BufReader::new(from).lines().next_line().await.unwrap().unwrap()
}

async fn rest(mut from: impl AsyncRead + Unpin) -> String {
    let mut text = String::new();
    let read = tokio::time::timeout(Duration::from_secs(30), from.read_to_string(&mut text));
    read.await.expect("a process still holds the pipe").unwrap();
    text
}

#[tokio::test]
async fn bytes_cross_and_the_exit_status_is_told() {
    let mut server = shell("read line; echo \"got $line\"; echo oops >&2; exit 3");
    server.input.write_all(b"hello\n").await.unwrap();
    assert_eq!(rest(server.output).await, "got hello\n");
    assert_eq!(rest(server.log).await, "oops\n");
    assert_eq!(server.life.ended().await, "exited with status 3");
    assert_eq!(server.life.ended().await, "exited with status 3");
}

#[tokio::test]
async fn a_command_is_found_on_its_own_path_and_gets_its_arguments_exactly() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("bin")).unwrap();
    std::os::unix::fs::symlink("/bin/sh", folder.path().join("bin/odd-name")).unwrap();
    let args = ["-c", "printf '[%s]' \"$@\" \"$HOME\"", "zero", "C:\\My Files\\", "", "a&b"];
    for (command, path) in [("odd-name", "/nowhere:bin"), ("./bin/odd-name", "/nowhere")] {
        let server = start(&program(command, &args, folder.path(), path)).unwrap();
        assert_eq!(rest(server.output).await, "[C:\\My Files\\][][a&b][]");
    }
}

#[tokio::test]
async fn a_failed_start_names_its_cause_and_no_argument() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("plain"), "").unwrap();
    std::fs::write(folder.path().join("crlf"), "#!/bin/sh\r\n").unwrap();
    std::fs::set_permissions(folder.path().join("crlf"), PermissionsExt::from_mode(0o755)).unwrap();
    for (command, cause) in [
        ("sh", "\"sh\" was not found on the server's PATH"),
        ("./absent", "\"./absent\" was not found"),
        ("npx --key hunter2", "give any arguments separately"),
        ("./plain", "not executable"),
        ("/", "is a folder"),
        ("", "is empty"),
        ("./crlf", "\"./crlf\""),
    ] {
        let failed = start(&program(command, &["hunter2"], folder.path(), "/nowhere"));
        let message = failed.err().unwrap().to_string();
        assert!(message.contains(cause) && !message.contains("hunter2"), "{message}");
    }
}

#[tokio::test]
async fn stopping_ends_a_stubborn_tree() {
    let Connection { input, mut output, log, life } = shell(STUBBORN);
    assert_eq!(line(&mut output).await, "ready");
    drop(input);
    life.stop().await;
    rest(log).await;
}

#[tokio::test]
async fn dropping_ends_a_stubborn_tree() {
    let mut server = shell(STUBBORN);
    assert_eq!(line(&mut server.output).await, "ready");
    drop(server.life);
    rest(server.log).await;
}

#[tokio::test]
async fn what_a_server_leaves_behind_gets_sigterm_first() {
    let mut server = shell("(trap 'echo tidied >&2; exit' TERM; echo ready; sleep 60 & wait) &");
    assert_eq!(line(&mut server.output).await, "ready");
    assert_eq!(server.life.ended().await, "exited with status 0");
    server.life.stop().await;
    assert!(rest(server.log).await.contains("tidied"));
}

/// The test runs itself again as the gate. The tree holds a named pipe open until it has gone.
#[tokio::test]
async fn a_tree_ends_when_the_gate_is_killed() {
    if let Ok(pipe) = std::env::var("PLAY_THE_GATE") {
        let mut server = shell(&format!("read go; exec >'{pipe}'; {STUBBORN}"));
        server.input.write_all(b"go\n").await.unwrap();
        server.life.ended().await;
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut gate = tokio::process::Command::new(std::env::current_exe().unwrap())
        .arg("a_tree_ends_when_the_gate_is_killed")
        .env("PLAY_THE_GATE", &pipe)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let mut reader =
        tokio::process::Command::new("cat").arg(&pipe).stdout(Stdio::piped()).spawn().unwrap();
    let mut held = reader.stdout.take().unwrap();
    assert_eq!(line(&mut held).await, "ready");
    gate.kill().await.unwrap();
    rest(held).await;
}

#[test]
fn the_baseline_keeps_what_programs_need_and_no_credentials() {
    let kept = [("PATH", "/bin"), ("HOME", "/home/a"), ("LC_ALL", "C")];
    let dropped = [("AWS_SECRET_ACCESS_KEY", "x"), ("NODE_OPTIONS", "x"), ("TERM", "() { x; }")];
    assert_eq!(baseline_env(&pairs(&[kept, dropped].concat())), pairs(&kept));
}
