//! The profile file as types. Their doc comments become the descriptions in its JSON Schema.

pub mod moved;
mod namesakes;
mod pattern;
mod widening;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::bounds::TargetKind;
use crate::effects::Effects;
use crate::names::ServerName;
pub use namesakes::{Aliases, is_alike};
pub use pattern::{BadPattern, Pattern, ServerPattern};

/// An Askfirst profile: a set of servers and the rules for their tools.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    /// The version of this file's format. Absent means 1.
    #[schemars(range(min = 1, max = 1))]
    pub version: Option<u32>,
    /// What happens to a call that no grant or rule covers.
    pub mode: Mode,
    /// Makes each `consent_required` tool return a preview first, and run only when confirmed.
    pub strict: bool,
    /// Seconds that a call waits for an answer. Absent means a time that suits the host.
    pub ask_timeout: Option<Seconds>,
    /// `server/tool` patterns that are never listed or run. Beats every other rule.
    pub forbidden: Vec<ServerPattern>,
    /// False lets well-known key formats through in results. Your own secrets are always masked.
    pub mask_key_formats: Option<bool>,
    /// Servers defined here, and rules for servers that a host's entry wraps.
    pub mcp_servers: BTreeMap<ServerName, Server>,
}

impl Profile {
    pub fn masks_key_formats(&self) -> bool {
        self.mask_key_formats != Some(false)
    }

    pub fn server(&self, name: &ServerName) -> Option<&Server> {
        self.table(name).map(|(_, server)| server)
    }

    /// A table in another letter case still counts, or its rules would silently not apply.
    pub fn table(&self, name: &ServerName) -> Option<(&ServerName, &Server)> {
        self.mcp_servers.get_key_value(name).or_else(|| {
            self.mcp_servers
                .iter()
                .find(|(own, _)| own.as_str().eq_ignore_ascii_case(name.as_str()))
        })
    }

    /// The patterns of `forbidden` that hold for a server, under any of its names.
    pub fn forbidden_on(&self, name: &ServerName, aliases: &Aliases) -> Vec<Pattern> {
        let of_rule = |rule: &ServerPattern| {
            let mut patterns = aliases.names_of(name).map(|name| rule.for_server(name));
            patterns.find(|patterns| !patterns.is_empty()).unwrap_or_default()
        };
        self.forbidden.iter().flat_map(of_rule).collect()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// A tool asks until it is granted.
    #[default]
    Ask,
    /// An acknowledged tool runs. New and changed tools, and new effects, ask.
    Trust,
    /// Nothing asks. Acknowledged readers and allowed tools run; the rest is refused.
    Unattended,
}

/// One server. Give `command` or `url`, or neither for a server that a host's entry wraps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Server {
    /// The program to start.
    pub command: Option<String>,
    /// Its arguments. Other programs can see them, so keep secrets in `env`.
    pub args: Vec<String>,
    /// The folder that it starts in, as a full path. Absent means the host's.
    // Left out when absent, so that the digest of a profile without it stays the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// Its variables. `${NAME}` is the profile's secret, else the caller's variable.
    pub env: BTreeMap<String, String>,
    /// The address of a remote server.
    pub url: Option<String>,
    /// Headers sent to a remote server.
    pub headers: BTreeMap<String, String>,
    /// PEM certificates to trust for a remote server and its issuer, beside the system's.
    pub ca_file: Option<String>,
    /// Allows a remote server's address to be plain `http` beyond this machine.
    pub allow_http: bool,
    /// How to sign in to a remote server. Most need none of it.
    pub oauth: OAuth,
    /// Seconds that a call may run. Absent means 120, or no limit for a wrapped server.
    pub timeout: Option<Seconds>,
    /// Seconds that the server may take to start. Absent means 60.
    pub connect_timeout: Option<Seconds>,
    /// False stops the server and refuses its calls.
    pub enabled: bool,
    /// Rules for its tools.
    pub tools: Tools,
    /// For some kinds of target, the only ones that a call may reach without asking, whatever allows it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub within: BTreeMap<TargetKind, Vec<String>>,
    /// Confines a local server to these files, and to this network.
    pub sandbox: Option<Sandbox>,
}

impl Default for Server {
    fn default() -> Self {
        Self {
            command: None,
            args: Vec::new(),
            cwd: None,
            env: BTreeMap::new(),
            url: None,
            headers: BTreeMap::new(),
            ca_file: None,
            allow_http: false,
            oauth: OAuth::default(),
            timeout: None,
            connect_timeout: None,
            enabled: true,
            tools: Tools::default(),
            within: BTreeMap::new(),
            sandbox: None,
        }
    }
}

impl Server {
    /// Whether the profile says how to reach it.
    pub fn is_defined(&self) -> bool {
        self.command.is_some() || self.url.is_some()
    }
}

/// How to sign in to one remote server.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OAuth {
    /// A client that is already registered with the issuer.
    pub client_id: Option<String>,
    /// That client's secret. Write `${NAME}`, and store the value with `askfirst secret set`.
    pub client_secret: Option<String>,
    /// The https address of a client metadata document, used if the issuer takes one.
    pub client_metadata_url: Option<String>,
    /// The port of the loopback redirect. Absent means any free port.
    pub redirect_port: Option<u16>,
    /// The redirect address that the client was registered with. It must be on this machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redirect_uri: Option<String>,
    /// The only scopes to ask for. Absent means those that the server asks for.
    pub scopes: Option<Vec<String>>,
}

/// The variables in which a host's entry gives these settings for the server that it wraps.
impl OAuth {
    pub const CLIENT_ID: &str = "ASKFIRST_CLIENT_ID";
    pub const CLIENT_SECRET: &str = "ASKFIRST_CLIENT_SECRET";
    pub const REDIRECT_URI: &str = "ASKFIRST_REDIRECT_URI";
    pub const SCOPES: &str = "ASKFIRST_SCOPES";
    pub const VARIABLES: [&str; 4] =
        [Self::CLIENT_ID, Self::CLIENT_SECRET, Self::REDIRECT_URI, Self::SCOPES];
}

/// Rules for one server's tools. Each list holds names, globs or `effect:NAME`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tools {
    /// Only these tools are listed and callable. Absent means all; an empty list means none.
    pub include: Option<Vec<Pattern>>,
    /// These tools are hidden. Beats `include`.
    pub exclude: Vec<Pattern>,
    /// These tools run without asking, once acknowledged.
    pub allow: Vec<Pattern>,
    /// These tools ask on every call, whatever is granted or allowed.
    pub consent_required: Vec<Pattern>,
    /// False hides the server's resources.
    pub resources: bool,
    /// False hides the server's prompts.
    pub prompts: bool,
    /// Adds tools that list and read resources and prompts, for hosts that know only tools.
    pub utilities: bool,
    /// Replaces the effects worked out for a tool, by name or glob.
    pub effects: BTreeMap<Pattern, Effects>,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            include: None,
            exclude: Vec::new(),
            allow: Vec::new(),
            consent_required: Vec::new(),
            resources: true,
            prompts: true,
            utilities: false,
            effects: BTreeMap::new(),
        }
    }
}

/// All that a confined server may reach, beyond the files that it needs to run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sandbox {
    /// Files and folders that it may read. Each starts with `/` or `~`.
    pub read: Vec<String>,
    /// Files and folders that it may read and change.
    pub write: Vec<String>,
    /// True lets it use the network.
    pub network: bool,
}

/// A number of seconds, above zero and at most a week.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
pub struct Seconds(f64);

impl Seconds {
    pub fn duration(self) -> std::time::Duration {
        std::time::Duration::from_secs_f64(self.0)
    }
}

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        if seconds > 0.0 && seconds <= 604_800.0 {
            Ok(Self(seconds))
        } else {
            Err("a time-out is a number of seconds above 0 and at most 604800")
        }
    }
}
