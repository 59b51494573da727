//! Starting at login. The system's own entry is the only record of it, so the two cannot differ.

#[cfg(unix)]
mod file;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io;

use askfirst_store::Home;

/// Each home has an entry of its own.
fn name(home: &Home) -> String {
    if home.is_default() { "askfirst".to_owned() } else { format!("askfirst-{}", home.id()) }
}

pub fn is_on(home: &Home) -> io::Result<bool> {
    system::is_on(&name(home))
}

pub fn set(home: &Home, on: bool) -> io::Result<()> {
    if !on {
        return match system::remove(&name(home)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        };
    }
    let mut words = vec![system::program()?, "--at-login".into()];
    if !home.is_default() {
        words.extend(["--home".into(), home.path().to_owned()]);
    }
    let words: Option<Vec<&str>> = words.iter().map(|word| word.to_str()).collect();
    let words = words.filter(|words| !words.concat().contains(char::is_control));
    let unwritable = || io::Error::other("the path of the app or its home is not plain text");
    system::add(&name(home), &words.ok_or_else(unwritable)?)
}
