//! Opens the sign-in page, once. The address is one argument to a program: no shell reads it.

use std::ffi::OsString;
use std::process::Stdio;

use tokio::process::{Child, Command};
use url::Url;

use crate::Site;

const SYSTEM_OPENER: &[&str] = if cfg!(windows) {
    &["rundll32.exe", "url.dll,FileProtocolHandler"]
} else if cfg!(target_os = "macos") {
    &["/usr/bin/open"]
} else {
    &["xdg-open"]
};

pub(super) struct Browser {
    address: Url,
    /// Under the tray app, a caller's variables do not choose what the gate runs.
    trusts_caller: bool,
    started: Option<Child>,
}

impl Browser {
    pub(super) fn new(address: Url, trusts_caller: bool) -> Self {
        Self { address, trusts_caller, started: None }
    }

    /// Does nothing if an earlier try worked.
    pub(super) fn open(&mut self, caller: &Site) {
        let failed =
            |child: &mut Child| child.try_wait().is_ok_and(|it| it.is_some_and(|it| !it.success()));
        if !self.started.as_mut().is_none_or(failed) {
            return;
        }
        let env = if self.trusts_caller { &*caller.remote().env } else { &[] };
        let variable = |name: &str| {
            let given = env.iter().rev().find(|(key, _)| key == name).map(|(_, it)| it.clone());
            given.or_else(|| std::env::var_os(name)).filter(|value| !value.is_empty())
        };
        let chosen = variable("BROWSER").and_then(|value| value.into_string().ok());
        let mut commands = chosen.as_deref().map(candidates).unwrap_or_default();
        // With no display, xdg-open starts a text browser that nobody can see.
        let desktop = variable("DISPLAY").or_else(|| variable("WAYLAND_DISPLAY")).is_some();
        if desktop || cfg!(any(windows, target_os = "macos")) {
            commands.push(SYSTEM_OPENER.iter().map(ToString::to_string).collect());
        }
        self.started = commands.iter().find_map(|words| self.start(words, env));
    }

    fn start(&self, words: &[String], env: &[(OsString, OsString)]) -> Option<Child> {
        let (program, args) = words.split_first()?;
        let mut command = Command::new(program);
        command.args(args.iter().filter(|word| *word != "%s")).arg(self.address.as_str());
        command.envs(env.iter().map(|(name, value)| (name, value)));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        // The browser outlives the gate, and is not to get its Ctrl-C.
        #[cfg(unix)]
        command.process_group(0);
        command.spawn().ok()
    }
}

/// What `BROWSER` may mean: a path, a command with arguments, or a list of those.
fn candidates(value: &str) -> Vec<Vec<String>> {
    let list = value.split(if cfg!(windows) { ';' } else { ':' });
    let commands = std::iter::once(value).chain(list).filter_map(shlex::split);
    std::iter::once(vec![value.to_owned()]).chain(commands).collect()
}
