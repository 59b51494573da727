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
    /// Whether a server inherits the host's own variables.
    pub passes_environment: bool,
    /// Whether, with no time-out given, a call may run for more than two minutes.
    pub waits_long: bool,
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
    passes_environment: false,
    waits_long: false,
};

const TEN_MINUTES: &[Timeout] = &[Timeout { key: "timeout", least: 600, add: true }];

impl Host {
    pub(crate) fn dialect(self) -> Dialect {
        match self {
            Self::ClaudeDesktop => USUAL,
            Self::Cursor => Dialect { splits_command: true, ..USUAL },
            Self::ClaudeCode => Dialect {
                timeouts: &[Timeout { key: "timeout", least: 600_000, add: false }],
                passes_environment: true,
                waits_long: true,
                ..USUAL
            },
            Self::Vscode => {
                Dialect { section: "servers", passes_environment: true, waits_long: true, ..USUAL }
            }
            Self::Windsurf => Dialect { urls: &["serverUrl", "url"], ..USUAL },
            Self::Codex => Dialect {
                format: Format::Toml,
                section: "mcp_servers",
                headers: "http_headers",
                timeouts: &[
                    Timeout { key: "startup_timeout_sec", least: 90, add: true },
                    Timeout { key: "tool_timeout_sec", least: 600, add: true },
                ],
                waits_long: true,
                ..USUAL
            },
            Self::Gemini => Dialect {
                urls: &["httpUrl", "url"],
                timeouts: &[Timeout { key: "timeout", least: 900_000, add: true }],
                passes_environment: true,
                waits_long: true,
                ..USUAL
            },
            Self::Hermes => Dialect {
                format: Format::Yaml,
                section: "mcp_servers",
                timeouts: TEN_MINUTES,
                waits_long: true,
                ..USUAL
            },
            Self::Zed => Dialect {
                section: "context_servers",
                timeouts: TEN_MINUTES,
                splits_command: true,
                passes_environment: true,
                ..USUAL
            },
        }
    }
}
