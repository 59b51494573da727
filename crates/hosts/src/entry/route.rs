//! The shim's command line: writing it, and reading it back.

use std::path::PathBuf;

use askfirst_core::names::{ProfileName, ServerName};
use serde_json::{Map, Value, json};

use super::{Entry, local};
use crate::Host;

/// How an entry reaches this installation.
#[derive(Debug, Clone)]
pub struct Shim {
    /// Absolute, as a host may give it a bare `PATH`.
    pub program: PathBuf,
    /// `None` for the default home.
    pub home: Option<PathBuf>,
    pub profile: ProfileName,
}

impl Shim {
    /// The JSON that has a host reach these servers, which the profile defines.
    pub fn config_for(&self, servers: &[ServerName]) -> Value {
        let entry = |name: &ServerName| {
            (name.to_string(), json!({ "command": self.command(), "args": self.connect(name) }))
        };
        json!({ "mcpServers": servers.iter().map(entry).collect::<Map<_, _>>() })
    }

    pub(crate) fn command(&self) -> String {
        self.program.to_string_lossy().into_owned()
    }

    fn connect(&self, name: &ServerName) -> Vec<String> {
        [self.options(), vec!["connect".to_owned(), name.to_string()]].concat()
    }

    /// The same for this host's config.
    pub(super) fn connect_for(&self, host: Host, name: &ServerName) -> Vec<String> {
        [self.connect(name), naming(host)].concat()
    }

    /// What comes before any command.
    pub(crate) fn options(&self) -> Vec<String> {
        let mut args = Vec::new();
        if let Some(home) = &self.home {
            args.extend(["--home".to_owned(), home.to_string_lossy().into_owned()]);
        }
        if !self.profile.is_default() {
            args.extend(["-p".to_owned(), self.profile.to_string()]);
        }
        args
    }
}

/// The words with which an entry says whose it is, if that tells the gate anything.
pub(super) fn naming(host: Host) -> Vec<String> {
    let words = host.dialect().entry_patience.map(|_| ["--host", host.id()].map(str::to_owned));
    words.map(Vec::from).unwrap_or_default()
}

pub(crate) fn is_askfirst(program: &str) -> bool {
    let file = program.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    file.strip_suffix(".exe").unwrap_or(&file) == "askfirst"
}

/// What a protected entry asks of Askfirst.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Route {
    pub shim: PathBuf,
    pub home: Option<PathBuf>,
    pub profile: ProfileName,
    /// The server's name on Askfirst's side.
    pub name: ServerName,
    pub(super) target: Target,
    /// How many words there are up to the name, unless the entry says whose it is.
    pub(super) unnamed: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Target {
    Defined,
    /// The server's own arguments come after the first `skip`.
    Command {
        program: String,
        skip: usize,
    },
    Remote(Remote),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Remote {
    pub url: Option<String>,
    pub url_env: Option<String>,
    pub bearer_env: Option<String>,
    pub headers: Vec<(String, String)>,
    pub header_env: Vec<(String, String)>,
}

impl Route {
    /// The server's own program, if it is a command.
    pub fn program(&self) -> Option<&str> {
        if let Target::Command { program, .. } = &self.target { Some(program) } else { None }
    }

    /// Whether the profile says how the server is reached.
    pub fn is_defined(&self) -> bool {
        self.target == Target::Defined
    }

    pub fn is_remote(&self) -> bool {
        matches!(self.target, Target::Remote(_))
    }

    /// Whether the shim is no longer where the entry says.
    pub fn is_stranded(&self) -> bool {
        self.shim.is_absolute() && !self.shim.exists()
    }

    pub(super) fn of(entry: Entry<'_>) -> Option<Self> {
        let command = entry.command().filter(|command| is_askfirst(command))?;
        let args = local::arguments(entry)?;
        let mut rest = args.iter().map(String::as_str).enumerate();
        let (mut home, mut profile, mut words) = (None, ProfileName::default(), Vec::new());
        let (mut remote, mut target) = (Remote::default(), Target::Defined);
        let mut is_named = false;
        while let Some((index, word)) = rest.next() {
            if word == "--" {
                target = Target::Command { program: rest.next()?.1.to_owned(), skip: index + 2 };
                break;
            }
            if !word.starts_with('-') {
                words.push((word, index));
                continue;
            }
            let (flag, value) = word.split_once('=').or_else(|| Some((word, rest.next()?.1)))?;
            let pair = |mark| value.split_once(mark).map(|(k, v)| (k.into(), v.trim().into()));
            match flag {
                "--home" => home = Some(value.into()),
                "-p" | "--profile" => profile = value.parse().ok()?,
                "--host" => is_named = true,
                "--url" => remote.url = Some(value.to_owned()),
                "--url-env" => remote.url_env = Some(value.to_owned()),
                "--bearer-env" => remote.bearer_env = Some(value.to_owned()),
                "--header" => remote.headers.push(pair(':')?),
                "--header-env" | "--optional-header-env" => remote.header_env.push(pair('=')?),
                _ => return None,
            }
        }
        if remote.url.is_some() || remote.url_env.is_some() {
            target = Target::Remote(remote);
        }
        let [("connect", _), (name, index)] = words[..] else { return None };
        let unnamed = (!is_named).then_some(index + 1);
        Some(Self {
            shim: command.into(),
            home,
            profile,
            name: name.parse().ok()?,
            target,
            unnamed,
        })
    }
}
