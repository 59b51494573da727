//! An XDG autostart entry.

use std::path::PathBuf;
use std::{env, fs, io};

use super::file;

fn path(name: &str) -> io::Result<PathBuf> {
    let config = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let config = config.map_or_else(|| file::in_user_folder(".config"), Ok)?;
    Ok(config.join(format!("autostart/{name}.desktop")))
}

/// An AppImage is mounted somewhere else each time, so the image itself is started.
pub fn program() -> io::Result<PathBuf> {
    let own = env::current_exe()?;
    let in_image = env::var_os("APPDIR").is_some_and(|mount| own.starts_with(mount));
    Ok(env::var_os("APPIMAGE").filter(|_| in_image).map_or(own, PathBuf::from))
}

/// A desktop's own settings turn an entry off by adding a line to it.
pub fn is_on(name: &str) -> io::Result<bool> {
    let is_off = |line: &str| matches!(line, "Hidden=true" | "X-GNOME-Autostart-enabled=false");
    match fs::read_to_string(path(name)?) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        text => Ok(!text?.lines().any(is_off)),
    }
}

pub fn add(name: &str, words: &[&str]) -> io::Result<()> {
    let command = words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
    let entry = format!("[Desktop Entry]\nType=Application\nName=Askfirst\nExec={command}\n");
    file::write(&path(name)?, &entry)
}

pub fn remove(name: &str) -> io::Result<()> {
    fs::remove_file(path(name)?)
}

/// `Exec` is unescaped twice: as a value of the file, then as a command line.
fn quoted(word: &str) -> String {
    let escape = |c: char| match c {
        '\\' => r"\\\\".to_owned(),
        '"' | '`' | '$' => format!(r"\\{c}"),
        '%' => "%%".to_owned(),
        plain => plain.to_string(),
    };
    format!("\"{}\"", word.chars().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_path_stays_one_literal_word() {
        assert_eq!(super::quoted(r#"/a b/$c%"\"#), r#""/a b/\\$c%%\\"\\\\""#);
    }
}
