//! The vault against a real Secret Service, on a session bus of its own.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use askfirst_store::{Home, StoreError, Vault};

const INSIDE: &str = "ASKFIRST_TEST_BUS";

/// Runs this test again under a bus that starts no service, and there returns its directory.
fn on_a_private_bus() -> Option<PathBuf> {
    if let Some(directory) = env::var_os(INSIDE) {
        return Some(directory.into());
    }
    let directory = tempfile::tempdir().unwrap();
    let (path, config) = (directory.path(), directory.path().join("bus.conf"));
    let policy = r#"<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>"#;
    let listen = format!("<listen>unix:path={}/bus</listen>", path.display());
    let body =
        format!(r#"<type>session</type>{listen}<policy context="default">{policy}</policy>"#);
    fs::write(&config, format!("<busconfig>{body}</busconfig>")).unwrap();
    let status = Command::new("dbus-run-session")
        .args(["--config-file".as_ref(), config.as_os_str(), "--".as_ref()])
        .arg(env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .envs([INSIDE, "HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"].map(|name| (name, path)))
        .env_remove("ASKFIRST_STORE")
        .env_remove("DISPLAY")
        .status();
    assert!(status.expect("scripts/setup installs dbus-run-session").success());
    None
}

struct Service(Child);

impl Service {
    fn start() -> Self {
        let mut daemon = Command::new("gnome-keyring-daemon");
        daemon.args(["--foreground", "--components=secrets", "--unlock"]);
        daemon.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut service = Self(daemon.spawn().unwrap());
        service.0.stdin.take().unwrap().write_all(b"test").unwrap();
        run("gdbus wait --session --timeout 60 org.freedesktop.secrets");
        service
    }

    fn lock(&self) {
        run("gdbus call --session --dest org.freedesktop.secrets \
             --object-path /org/freedesktop/secrets --method org.freedesktop.Secret.Service.Lock \
             ['/org/freedesktop/secrets/collection/login']");
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

fn run(line: &str) {
    let words: Vec<&str> = line.split_whitespace().collect();
    assert!(Command::new(words[0]).args(&words[1..]).output().unwrap().status.success(), "{line}");
}

fn vault(directory: &Path, name: &str) -> Vault {
    Vault::new(&Home::locate(Some(directory.join(name))).unwrap())
}

#[test]
fn a_keyring_home_refuses_while_its_keyring_is_locked_or_gone_and_then_recovers() {
    let Some(directory) = on_a_private_bus() else { return };
    assert_eq!(vault(&directory, "before").kind(), Ok("file"));

    let service = Service::start();
    let (home, long) = (vault(&directory, "home"), "€".repeat(3000));
    assert_eq!((home.kind(), vault(&directory, "before").kind()), (Ok("keyring"), Ok("keyring")));
    home.set("key", &long).unwrap();
    assert_eq!(home.get("key"), Ok(Some(long.clone())));
    assert_eq!(vault(&directory, "other").get("key"), Ok(None));

    service.lock();
    assert!(matches!(home.get("key"), Err(StoreError::KeyringLocked(_))));
    assert!(matches!(home.get("absent"), Err(StoreError::KeyringLocked(_))));
    assert_eq!(vault(&directory, "while locked").kind(), Ok("keyring"));

    drop(service);
    let located = Home::locate(Some(directory.join("home"))).unwrap();
    let restarted = Vault::preferring_file(&located).unwrap();
    assert!(restarted.get("key").unwrap_err().to_string().contains("keyring"));

    let _service = Service::start();
    assert_eq!(restarted.get("key"), Ok(Some(long)));
    home.delete("key").unwrap();
    assert_eq!(restarted.get("key"), Ok(None));
}
