//! A value under the user's `Run` key.

use std::path::PathBuf;
use std::{env, io};

use winreg::RegKey;
use winreg::enums::HKEY_CURRENT_USER;

const RUN: &str = r"Software\Microsoft\Windows\CurrentVersion\Run";
/// Where Task Manager notes that the person has turned an entry off: its first byte is then odd.
const APPROVED: &str = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run";

fn key(path: &str) -> io::Result<RegKey> {
    Ok(RegKey::predef(HKEY_CURRENT_USER).create_subkey(path)?.0)
}

pub fn program() -> io::Result<PathBuf> {
    env::current_exe()
}

pub fn is_on(name: &str) -> io::Result<bool> {
    let noted = key(APPROVED)?.get_raw_value(name).ok();
    let is_off = noted.is_some_and(|value| value.bytes.first().is_some_and(|byte| byte % 2 == 1));
    Ok(!is_off && key(RUN)?.get_raw_value(name).is_ok())
}

pub fn add(name: &str, words: &[&str]) -> io::Result<()> {
    // A path holds no quote, but a backslash at its end would escape the closing one.
    let quoted =
        |word: &&str| format!("\"{word}{}\"", if word.ends_with('\\') { "\\" } else { "" });
    key(RUN)?.set_value(name, &words.iter().map(quoted).collect::<Vec<_>>().join(" "))?;
    // There is usually no such value.
    let _ = key(APPROVED)?.delete_value(name);
    Ok(())
}

pub fn remove(name: &str) -> io::Result<()> {
    key(RUN)?.delete_value(name)
}
