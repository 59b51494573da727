//! What is known of each host, by the name that it gives itself.

use std::time::Duration;

use crate::text;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Host {
    /// Its `clientInfo.name`. Any program can claim any name, so no approval depends on it.
    pub given_name: String,
    /// In the person's words.
    pub name: String,
    /// How long a call can wait for an answer and still be refused before the host gives up.
    pub patience: Duration,
    pub list_changes: ListChanges,
}

/// What a host does when told that the list of tools has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ListChanges {
    Follows,
    FollowsIfAdvertised,
    MayIgnore,
}

/// A part of the given name, the usual name, and seconds of patience. The first match counts:
/// Cursor calls itself `cursor-vscode`.
const KNOWN: &[(&str, &str, u64, ListChanges)] = &[
    ("claude-code", "Claude Code", 300, ListChanges::FollowsIfAdvertised),
    ("claude-ai", "Claude Desktop", 50, ListChanges::MayIgnore),
    ("claude-desktop", "Claude Desktop", 50, ListChanges::MayIgnore),
    ("cursor", "Cursor", 25, ListChanges::MayIgnore),
    ("windsurf", "Windsurf", 50, ListChanges::MayIgnore),
    ("visual-studio-code", "VS Code", 300, ListChanges::Follows),
    ("codex", "Codex", 50, ListChanges::MayIgnore),
    ("gemini-cli", "Gemini CLI", 300, ListChanges::Follows),
    ("hermes", "Hermes Agent", 240, ListChanges::Follows),
    ("zed", "Zed", 50, ListChanges::Follows),
];

impl Host {
    pub fn named(given: &str) -> Self {
        let words = format!("-{}-", given.to_lowercase().replace([' ', '_'], "-"));
        let given_name = text::line(given, 60);
        let known = KNOWN.iter().find(|(part, ..)| words.contains(&format!("-{part}-")));
        let (_, name, seconds, list_changes) =
            known.copied().unwrap_or(("", &given_name, 50, ListChanges::MayIgnore));
        let name = name.to_owned();
        Self { given_name, name, patience: Duration::from_secs(seconds), list_changes }
    }
}

impl Default for Host {
    fn default() -> Self {
        Self { name: "An app".to_owned(), ..Self::named("unknown") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_waits_no_longer_than_its_host() {
        let seconds = |name| Host::named(name).patience.as_secs();
        assert_eq!(seconds("cursor-vscode"), 25);
        assert_eq!(seconds("claude-ai"), 50);
        assert_eq!(seconds("Visual Studio Code"), 300);
        assert_eq!(Host::named("precursor customized").name, "precursor customized");
    }
}
