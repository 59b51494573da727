//! The hosts that Askfirst knows. Each file here holds all that is known of one, as [`Facts`].
//!
//! To add a host, copy the file of the most similar one and name it in the list below.

mod claude_code;
mod claude_desktop;
mod codex;
mod cursor;
pub(crate) mod dialect;
pub(crate) mod extension;
pub(crate) mod facts;
mod gemini;
mod hermes;
pub(crate) mod hooks;
pub(crate) mod projects;
pub(crate) mod settings;
mod vscode;
mod windsurf;
mod zed;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use askfirst_core::host::Habits;
use dialect::Dialect;
pub use extension::Extension;
use facts::{Facts, Restart};
use hooks::Hooks;
use serde::{Deserialize, Serialize};

macro_rules! hosts {
    ($($host:ident => $file:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(into = "&str", try_from = "String")]
        pub enum Host {
            $($host,)*
        }

        impl Host {
            pub const ALL: [Self; [$(Self::$host),*].len()] = [$(Self::$host),*];

            pub(crate) fn facts(self) -> &'static Facts {
                match self {
                    $(Self::$host => &$file::FACTS,)*
                }
            }
        }
    };
}

// In the order in which people see them.
hosts! {
    ClaudeDesktop => claude_desktop,
    Cursor => cursor,
    ClaudeCode => claude_code,
    Vscode => vscode,
    Windsurf => windsurf,
    Codex => codex,
    Gemini => gemini,
    Hermes => hermes,
    Zed => zed,
}

impl Host {
    /// Whose dialect is taken for JSON that several hosts could have written.
    pub(crate) const OF_PLAIN_JSON: Self = Self::Cursor;
    /// Whose forms of `args` are accepted from an unknown host, as it has the most.
    pub(crate) const MOST_LENIENT: Self = Self::Hermes;

    /// The habits of the host that gives itself this name. A fork may name its origin too, as
    /// Cursor's `cursor-vscode` does, so the least patient match counts.
    pub fn habits_of(client_name: &str) -> Option<Habits> {
        let words = format!("-{}-", client_name.to_lowercase().replace([' ', '_'], "-"));
        let named = |is_it: &dyn Fn(&str) -> bool| {
            let all = Self::ALL.into_iter().map(Self::facts);
            let named = all.filter(|facts| facts.client_names.iter().any(|name| is_it(name)));
            named.map(|facts| facts.habits).min_by_key(|habits| habits.patience)
        };
        named(&|name| name.strip_suffix('*').is_some_and(|start| words[1..].starts_with(start)))
            .or_else(|| named(&|name| words.contains(&format!("-{name}-"))))
    }

    /// Its habits with an entry that names it, whose time-out Askfirst has raised.
    pub fn habits_with_entry(self) -> Habits {
        let habits = self.facts().habits;
        Habits { patience: self.dialect().entry_patience.unwrap_or(habits.patience), ..habits }
    }

    /// Whether it writes its config back while it runs, and so should be quit before an edit.
    pub fn must_quit(self) -> bool {
        self.facts().advice.must_quit.is_some()
    }

    /// The host that must quit, of which this is the program.
    pub fn running_as(program: &Path) -> Option<Self> {
        let path = program.to_string_lossy().to_lowercase().replace('\\', "/");
        Self::ALL.into_iter().find(|host| host.facts().advice.must_quit.is_some_and(|is| is(&path)))
    }

    /// The host whose sessions go by this name, which is that of its [`Habits`].
    pub fn called(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|host| host.facts().habits.name == name)
    }

    /// Its name on the command line and in stored files.
    pub fn id(self) -> &'static str {
        self.facts().id
    }

    /// What makes it read its config again.
    pub fn restart(self) -> String {
        match self.facts().advice.restart {
            Restart::App => format!("Quit {self} and open it again."),
            Restart::AppFromMenu => format!(
                "Quit {self} from its menu and open it again. Closing its window is not enough."
            ),
            Restart::Sessions => format!("End each {self} session and start a new one."),
        }
    }

    /// How to turn off its own prompts for a protected server, so that nothing is asked twice.
    pub fn own_prompts(self) -> &'static str {
        self.facts().advice.own_prompts
    }

    /// The tools that it reaches without an entry in its config, unless its hook sees them.
    pub fn out_of_reach(self) -> &'static [&'static str] {
        self.facts().advice.out_of_reach
    }

    /// Whether an entry's `PATH` is added to the host's own, and does not replace it.
    pub fn extends_path(self) -> bool {
        self.dialect().extends_path
    }

    /// The `PATH` that it gives a server on Unix. `None` if that is what a terminal would give.
    pub fn short_path(self) -> Option<&'static str> {
        self.dialect().short_path
    }

    pub(crate) fn hooks(self) -> Option<&'static Hooks> {
        self.facts().hooks.as_ref()
    }

    pub(crate) fn dialect(self) -> &'static Dialect {
        &self.facts().dialect
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.facts().name)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("use one of {}", Host::ALL.map(Host::id).join(", "))]
pub struct UnknownHost;

impl FromStr for Host {
    type Err = UnknownHost;

    fn from_str(id: &str) -> Result<Self, UnknownHost> {
        Self::ALL.into_iter().find(|host| host.id().eq_ignore_ascii_case(id)).ok_or(UnknownHost)
    }
}

impl TryFrom<String> for Host {
    type Error = UnknownHost;

    fn try_from(id: String) -> Result<Self, UnknownHost> {
        id.parse()
    }
}

impl From<Host> for &'static str {
    fn from(host: Host) -> Self {
        host.id()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_waits_no_longer_than_its_host() {
        let seconds = |name| Host::habits_of(name).map(|habits| habits.patience.as_secs());
        assert_eq!(seconds("cursor-vscode"), Some(25));
        assert_eq!(seconds("claude-ai"), Some(50));
        assert_eq!(seconds("Visual Studio Code"), Some(300));
        assert_eq!(seconds("Windsurf Visual Studio Code"), Some(50));
        assert_eq!(seconds("precursor customized"), None);
    }

    #[test]
    fn a_cowork_session_is_claude_desktops_whatever_its_server_is_called() {
        for name in ["local-agent-mode-files", "local-agent-mode-cursor"] {
            assert_eq!(Host::habits_of(name).unwrap().name, "Claude Desktop");
        }
    }

    #[test]
    fn claude_desktops_program_is_told_from_claude_codes_and_from_its_helpers() {
        for (path, is_it) in [
            ("/Applications/Claude.app/Contents/MacOS/Claude", true),
            (r"C:\Program Files\WindowsApps\Claude_1.1.0_x64__p\app\Claude.exe", true),
            (r"C:\Users\Jo\AppData\Local\AnthropicClaude\app-1.1.0\claude.exe", true),
            ("/usr/lib/claude-desktop/claude-desktop", true),
            (r"C:\Users\Jo\.local\bin\claude.exe", false),
            ("/home/jo/.local/bin/claude", false),
            ("/Applications/Claude.app/Contents/Helpers/chrome-native-host", false),
        ] {
            assert_eq!(
                Host::running_as(Path::new(path)),
                is_it.then_some(Host::ClaudeDesktop),
                "{path}"
            );
        }
    }

    #[test]
    fn each_host_is_stored_under_an_id_of_its_own() {
        for host in Host::ALL {
            let stored = serde_json::to_value(host).unwrap();
            assert_eq!(stored, host.id());
            assert_eq!(serde_json::from_value::<Host>(stored).unwrap(), host);
        }
    }
}
