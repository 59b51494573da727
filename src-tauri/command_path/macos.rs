//! A link in `/usr/local/bin`, which only an administrator may write to.

use std::io;
use std::path::Path;
use std::process::Command;

use askfirst_api::programs;

const LINK: &str = "/usr/local/bin/askfirst";

pub fn is_on() -> io::Result<Option<bool>> {
    let program = programs::command()?;
    Ok(Some(Path::new(LINK).canonicalize().is_ok_and(|target| target == program)))
}

/// It blocks until the person has answered macOS's dialog.
pub fn set(on: bool) -> io::Result<()> {
    let program = programs::command()?;
    if programs::is_passing(&program) {
        return Err(io::Error::other("move Askfirst into the Applications folder first"));
    }
    if Path::new(LINK).symlink_metadata().is_ok_and(|it| !it.is_symlink()) {
        return Err(io::Error::other(format!(
            "{LINK} is another copy of it, so remove that first"
        )));
    }
    // The path is an argument, and never part of the script.
    let line = match on {
        true => format!(
            r#""mkdir -p /usr/local/bin && ln -sfn " & quoted form of item 1 of argv & " {LINK}""#
        ),
        false => format!(r#""rm -f {LINK}""#),
    };
    let script =
        format!("on run argv\ndo shell script ({line}) with administrator privileges\nend run");
    let done = Command::new("/usr/bin/osascript").args(["-e", &script]).arg(program).output()?;
    if done.status.success() {
        Ok(())
    } else {
        Err(io::Error::other("no administrator allowed it"))
    }
}
