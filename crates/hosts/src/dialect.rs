//! How each host spells its entries.

use crate::Host;
use crate::format::Format;

pub(crate) struct Dialect {
    pub format: Format,
    /// The key that holds the servers.
    pub section: &'static str,
    /// The keys of an address: the usual one first.
    pub urls: &'static [&'static str],
    pub headers: &'static str,
    pub timeouts: &'static [Timeout],
    /// Whether `command` may be a whole command line.
    pub splits_command: bool,
}

/// A time-out that has to leave a person the time to answer.
pub(crate) struct Timeout {
    pub key: &'static str,
    pub least: u64,
    /// Whether the host's own default is shorter than `least`.
    pub add: bool,
}

const USUAL: Dialect = Dialect {
    format: Format::Json,
    section: "mcpServers",
    urls: &["url"],
    headers: "headers",
    timeouts: &[],
    splits_command: false,
};

const TEN_MINUTES: &[Timeout] = &[Timeout { key: "timeout", least: 600, add: true }];

impl Host {
    pub(crate) fn dialect(self) -> Dialect {
        match self {
            Self::ClaudeDesktop => USUAL,
            Self::Cursor => Dialect { splits_command: true, ..USUAL },
            Self::ClaudeCode => Dialect {
                timeouts: &[Timeout { key: "timeout", least: 600_000, add: false }],
                ..USUAL
            },
            Self::Vscode => Dialect { section: "servers", ..USUAL },
            Self::Windsurf => Dialect { urls: &["serverUrl", "url"], ..USUAL },
            Self::Codex => Dialect {
                format: Format::Toml,
                section: "mcp_servers",
                headers: "http_headers",
                timeouts: &[
                    Timeout { key: "startup_timeout_sec", least: 90, add: true },
                    Timeout { key: "tool_timeout_sec", least: 600, add: true },
                ],
                ..USUAL
            },
            Self::Gemini => Dialect {
                urls: &["httpUrl", "url"],
                timeouts: &[Timeout { key: "timeout", least: 900_000, add: true }],
                ..USUAL
            },
            Self::Hermes => Dialect {
                format: Format::Yaml,
                section: "mcp_servers",
                timeouts: TEN_MINUTES,
                ..USUAL
            },
            Self::Zed => Dialect {
                section: "context_servers",
                timeouts: TEN_MINUTES,
                splits_command: true,
                ..USUAL
            },
        }
    }
}
