//! The edits of a profile that the control API makes, and what it shows of one server.

use askfirst_core::digest::Digest;
use askfirst_core::names::{ServerName, ToolName};
use askfirst_core::profile::Mode;
use askfirst_core::rules::Ruling;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Not `Debug`, as some hold secrets.
#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ProfileEdit {
    Mode {
        mode: Mode,
    },
    Strict {
        strict: bool,
    },
    Enabled {
        server: ServerName,
        enabled: bool,
    },
    Tool {
        server: ServerName,
        tool: ToolName,
        choice: ToolChoice,
    },
    /// Acknowledges the visible tools of a server's first listing, or just one of them.
    Acknowledge {
        server: ServerName,
        tool: Option<ToolName>,
    },
    Add(TypedServer),
    /// Replaces how a server that the profile defines is reached. Its rules stay.
    Change(TypedServer),
    /// Keeps a local server's files to one folder, or with none given lifts its sandbox.
    Confine {
        server: ServerName,
        folder: Option<String>,
    },
    /// Adds the servers in the text of another program's config.
    Import {
        text: String,
        /// Their names there. With none, every server.
        #[serde(default)]
        only: Vec<String>,
    },
}

/// A new server, as the person typed it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct TypedServer {
    pub server: String,
    /// A command line, or an address.
    pub launch: String,
    /// One a line: `NAME=value` for a command, `Name: value` for an address.
    pub variables: String,
    /// Seconds that a call may run. Empty for the default.
    pub timeout: String,
    /// Seconds that the server may take to start. Empty for the default.
    pub connect_timeout: String,
    /// For an address, a file of PEM certificates to trust. Empty for none.
    pub ca_file: String,
    /// For an address, whether plain http may go to another machine.
    pub allow_http: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ToolChoice {
    /// Runs without asking.
    Allow,
    /// Asks until it is approved.
    Ask,
    /// Asks on every call.
    AskAlways,
    Hide,
}

impl ToolChoice {
    pub fn of(ruling: Ruling) -> Self {
        if ruling.hidden_by.is_some() {
            Self::Hide
        } else if ruling.consent_required {
            Self::AskAlways
        } else if ruling.allowed {
            Self::Allow
        } else {
            Self::Ask
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct EditPlan {
    pub id: Digest,
    /// Each way in which it widens access, as a sentence. With none, it needs no confirming.
    pub widens: Vec<String>,
    /// What else there is to know, each as a sentence.
    pub notes: Vec<String>,
    /// The servers that it defines.
    pub added: Vec<ServerName>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ServerDetail {
    /// Its command line or address, masked. Raw text.
    pub launch: Option<String>,
    /// For a server that the profile defines, the JSON to give a host.
    pub host_entry: Option<String>,
    /// False for a server that a host's entry wraps.
    pub defined: bool,
    /// For a server that the profile defines, its settings as they would be typed, masked.
    pub typed: Option<TypedServer>,
    /// The folders that its sandbox opens, if it has one.
    pub folders: Option<Vec<String>>,
    /// That one of its warnings which pinning its version would end.
    pub unpinned: Option<String>,
    /// What the profile's rules make of each tool.
    pub choices: Vec<(ToolName, ToolChoice)>,
}
