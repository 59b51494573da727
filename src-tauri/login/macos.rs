//! A launch agent.

use std::path::PathBuf;
use std::{env, fs, io};

use super::file;

fn path(name: &str) -> io::Result<PathBuf> {
    file::in_user_folder(&format!("Library/LaunchAgents/app.{name}.plist"))
}

pub fn program() -> io::Result<PathBuf> {
    let own = env::current_exe()?;
    if askfirst_api::programs::is_passing(&own) {
        return Err(io::Error::other("move Askfirst into the Applications folder first"));
    }
    Ok(own)
}

pub fn is_on(name: &str) -> io::Result<bool> {
    path(name)?.try_exists()
}

pub fn add(name: &str, words: &[&str]) -> io::Result<()> {
    let element = |word: &&str| {
        let text = word.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        format!("<string>{text}</string>")
    };
    let arguments: String = words.iter().map(element).collect();
    let agent = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>app.{name}</string>
<key>ProgramArguments</key><array>{arguments}</array>
<key>AssociatedBundleIdentifiers</key><string>app.askfirst.tray</string>
<key>LimitLoadToSessionType</key><string>Aqua</string>
<key>ProcessType</key><string>Interactive</string>
<key>RunAtLoad</key><true/>
</dict></plist>
"#
    );
    file::write(&path(name)?, &agent)
}

pub fn remove(name: &str) -> io::Result<()> {
    fs::remove_file(path(name)?)
}
