//! The nine hosts, and what a person needs to be told about each.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Host {
    ClaudeDesktop,
    Cursor,
    ClaudeCode,
    Vscode,
    Windsurf,
    Codex,
    Gemini,
    Hermes,
    Zed,
}

impl Host {
    pub const ALL: [Self; 9] = [
        Self::ClaudeDesktop,
        Self::Cursor,
        Self::ClaudeCode,
        Self::Vscode,
        Self::Windsurf,
        Self::Codex,
        Self::Gemini,
        Self::Hermes,
        Self::Zed,
    ];

    /// Its name on the command line.
    pub fn id(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => "claude-desktop",
            Self::Cursor => "cursor",
            Self::ClaudeCode => "claude-code",
            Self::Vscode => "vscode",
            Self::Windsurf => "windsurf",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Hermes => "hermes",
            Self::Zed => "zed",
        }
    }

    /// What makes it read its config again.
    pub fn restart(self) -> String {
        match self {
            Self::ClaudeDesktop => {
                "Quit Claude Desktop from its menu and open it again. Closing its window is not \
                 enough."
                    .to_owned()
            }
            Self::Cursor | Self::Vscode | Self::Windsurf | Self::Zed => {
                format!("Quit {self} and open it again.")
            }
            Self::ClaudeCode | Self::Codex | Self::Gemini | Self::Hermes => {
                format!("End each {self} session and start a new one.")
            }
        }
    }

    /// How to turn off its own prompts for a protected server, so that nothing is asked twice.
    pub fn own_prompts(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => {
                "When Claude asks to use a tool of a protected server, choose \"Always allow\"."
            }
            Self::Cursor => {
                "When Cursor asks to run a tool of a protected server, add it to the allowlist."
            }
            Self::ClaudeCode => {
                "Run /permissions and add the allow rule mcp__NAME for each protected server."
            }
            Self::Vscode => {
                "Run \"Chat: Manage Tool Approval\" and tick each protected server's tools."
            }
            Self::Windsurf => {
                "When Windsurf asks to run a tool of a protected server, choose to always allow it."
            }
            Self::Codex => {
                "When Codex asks to run a tool of a protected server, choose to always allow it."
            }
            Self::Gemini => "Add \"trust\": true to each protected server in settings.json.",
            Self::Hermes => "Mark each protected server as trusted with its `trust` key.",
            Self::Zed => {
                "When Zed asks to run a tool of a protected server, choose to always allow it."
            }
        }
    }

    /// The tools that it reaches without an entry in its config.
    pub fn out_of_reach(self) -> &'static [&'static str] {
        const CONNECTORS: &str = "Connectors added on claude.ai are called from Anthropic's cloud, \
                                  where Askfirst cannot see them.";
        match self {
            Self::ClaudeDesktop => &[
                CONNECTORS,
                "Extensions (.mcpb bundles) are started without an entry in the config. To protect \
                 one, remove it and add its server to the config.",
            ],
            Self::ClaudeCode => &[CONNECTORS, "Servers that come with a plugin are not covered."],
            Self::Cursor | Self::Vscode | Self::Gemini | Self::Zed => {
                &["Servers that come with an extension are not covered."]
            }
            Self::Codex => &["Apps and connectors that run in OpenAI's cloud are not covered."],
            Self::Windsurf | Self::Hermes => &[],
        }
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::ClaudeDesktop => "Claude Desktop",
            Self::Cursor => "Cursor",
            Self::ClaudeCode => "Claude Code",
            Self::Vscode => "VS Code",
            Self::Windsurf => "Windsurf",
            Self::Codex => "Codex CLI",
            Self::Gemini => "Gemini CLI",
            Self::Hermes => "Hermes Agent",
            Self::Zed => "Zed",
        })
    }
}

impl FromStr for Host {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|host| host.id().eq_ignore_ascii_case(id));
        found.ok_or_else(|| format!("use one of {}", Self::ALL.map(Self::id).join(", ")))
    }
}
