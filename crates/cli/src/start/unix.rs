//! Starting a gate on Linux and macOS.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

/// The shell exits at once, so the gate is no descendant of a host that kills its whole tree.
pub fn detached(program: &Path) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", r#""$0" "$@" &"#]).arg(program).process_group(0);
    command
}

pub fn has_desktop() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "macos") {
        !is_set("SSH_CONNECTION") && !is_set("CI")
    } else {
        is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
    }
}
