//! Starting a gate on Linux and macOS.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use askfirst_api::programs::bundle_of;

/// The shell exits at once, so the gate is no descendant of a host that kills its whole tree.
pub fn detached(program: &Path, log: &Path) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", r#""$0" "$@" &"#]).process_group(0);
    match bundle_of(program).filter(|_| program.ends_with("askfirst-tray")) {
        // macOS would otherwise hold the host responsible for the app. It is opened in the
        // background, beside another home's, and `open` stays for as long as it runs.
        Some(app) => command
            .args(["/usr/bin/open", "-g", "-n", "-W", "--stderr"])
            .args([log, app])
            .arg("--args"),
        None => command.arg(program),
    };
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_app_in_its_bundle_is_started_by_the_system() {
        let words = |program: &str| {
            let command = detached(Path::new(program), Path::new("/log"));
            Vec::from_iter(command.get_args().skip(2).map(|word| word.to_str().unwrap())).join(" ")
        };
        let opened = "/usr/bin/open -g -n -W --stderr /log /A.app --args";
        assert_eq!(words("/A.app/Contents/MacOS/askfirst-tray"), opened);
        for program in ["/A.app/Contents/MacOS/askfirst", "/usr/bin/askfirst-tray"] {
            assert_eq!(words(program), program);
        }
    }
}
