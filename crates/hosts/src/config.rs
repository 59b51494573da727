//! One host's config file, read: its text and its servers.

use std::io;
use std::path::PathBuf;

use askfirst_core::text;
use askfirst_disk::Encoding;
use serde_json::Value;

use crate::entry::Entry;
use crate::file;
use crate::format::{Draft, Format, at, plain_key};
use crate::{Host, HostsError, Place, Result, Scope, State};

/// Holds the id of the extension that an entry stands in for, so that the entry alone tells.
pub(crate) const EXTENSION_VARIABLE: &str = "ASKFIRST_EXTENSION";

#[derive(Clone)]
pub struct Config {
    pub place: Place,
    pub(crate) text: String,
    pub(crate) encoding: Encoding,
    pub(crate) value: Value,
}

/// One entry of a config.
#[derive(Clone)]
pub struct Server {
    /// The host's own name for it.
    pub name: String,
    pub project: Option<PathBuf>,
    pub state: State,
    pub is_remote: bool,
    /// The server's own program, if it is a command.
    pub program: Option<String>,
    /// The text values of its `env`, which may be secret.
    pub env: Vec<(String, String)>,
    pub(crate) path: Vec<String>,
}

impl Server {
    /// The id of the extension that it stands in for.
    pub fn extension(&self) -> Option<&str> {
        self.env.iter().find(|(name, _)| name == EXTENSION_VARIABLE).map(|(_, id)| id.as_str())
    }
}

impl Config {
    /// A file that cannot be read or parsed is an error, never an empty config.
    pub fn read(place: &Place) -> Result<Self> {
        let (text, encoding) = file::read(&place.path)?;
        Self::parse(place, text, encoding)
    }

    /// For a file that Askfirst may have to make.
    pub(crate) fn read_or_empty(place: &Place) -> Result<Self> {
        match place.path.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Self::parse(place, String::new(), Encoding::UTF8)
            }
            Ok(_) | Err(_) => Self::read(place),
        }
    }

    pub(crate) fn parse(place: &Place, text: String, encoding: Encoding) -> Result<Self> {
        let (format, section) = place.syntax();
        let value = format.parse(&text, section);
        let value = value.map_err(|problem| HostsError::new(&place.path, problem))?;
        Self::new(place, text, encoding, value)
    }

    pub(crate) fn new(
        place: &Place,
        text: String,
        encoding: Encoding,
        value: Value,
    ) -> Result<Self> {
        let problem = |problem: String| HostsError::new(&place.path, problem);
        let dialect = place.host.dialect();
        let is_table = |value: &Value| value.is_object() || value.is_null();
        let section = &value[dialect.section];
        if !is_table(&value) || !(is_table(section) || *section == Value::Array(Vec::new())) {
            let (key, host) = (dialect.section, place.host);
            let line = text.lines().position(|line| line.contains(key)).unwrap_or(0) + 1;
            return Err(problem(format!(
                "does not list servers by name under `{key}`, on line {line}, as {host} expects."
            )));
        }
        Ok(Self { place: place.clone(), text, encoding, value })
    }

    pub fn servers(&self) -> Vec<Server> {
        let section = self.place.host.dialect().section.to_owned();
        let project = match &self.place.scope {
            Scope::Project(project) => Some(project.clone()),
            Scope::User | Scope::Managed | Scope::Other => None,
        };
        let mut sections = vec![(vec![section.clone()], project)];
        if self.place.host.dialect().has_project_sections {
            sections.extend(keys(&self.value["projects"]).map(|project| {
                (vec!["projects".into(), project.clone(), section.clone()], Some(project.into()))
            }));
        }
        let mut servers = Vec::new();
        for (path, project) in sections {
            for name in keys(at(&self.value, &path)) {
                let path = [&path[..], std::slice::from_ref(name)].concat();
                servers.push(self.server(name, path, project.clone()));
            }
        }
        servers
    }

    fn server(&self, name: &str, path: Vec<String>, project: Option<PathBuf>) -> Server {
        let entry = self.entry(&path);
        let state = entry.state();
        let (is_remote, program) = match &state {
            State::Protected(route) => (route.is_remote(), route.program().map(str::to_owned)),
            State::Unprotected | State::Uncoverable(_) => (entry.url().is_some(), entry.program()),
        };
        let env = entry.get("env").as_object().into_iter().flatten();
        let env = env.filter_map(|(name, value)| Some((name.clone(), value.as_str()?.into())));
        Server { name: name.into(), project, state, is_remote, program, env: env.collect(), path }
    }

    /// What is wrong with the file from its host's side, as whole sentences.
    pub fn warnings(&self) -> Vec<String> {
        let (host, mut warnings) = (self.place.host, Vec::from_iter(self.encoding_warning()));
        let section = host.dialect().section;
        for key in keys(&self.value).filter(|key| *key != section && is_section(key)) {
            let key = text::line(key, 64);
            warnings.push(format!("{host} reads `{section}`, so `{key}` is not looked at."));
        }
        warnings
    }

    pub(crate) fn encoding_warning(&self) -> Option<String> {
        let host = self.place.host;
        (self.encoding != Encoding::UTF8 && host.dialect().may_refuse_bom).then(|| {
            format!(
                "It starts with a byte order mark, which {host} may refuse. Save it as plain UTF-8."
            )
        })
    }

    /// All that the file says, which may be secret.
    pub fn value(&self) -> &Value {
        &self.value
    }

    pub(crate) fn entry(&self, path: &[String]) -> Entry<'_> {
        Entry { host: self.place.host, value: at(&self.value, path) }
    }

    /// The config after the drafts, and the paths of those that could not be carried out.
    pub(crate) fn edited(&self, drafts: &[Draft]) -> Result<(Self, Vec<Vec<String>>)> {
        let (format, section) = self.place.syntax();
        let edit = |text: &str, drafts: &[&Draft]| format.edit(text, section, drafts);
        let mut failed = Vec::new();
        let text = edit(&self.text, &drafts.iter().collect::<Vec<_>>()).unwrap_or_else(|| {
            drafts.iter().fold(self.text.clone(), |text, draft| {
                edit(&text, &[draft]).unwrap_or_else(|| {
                    failed.push(draft.path.clone());
                    text
                })
            })
        });
        Ok((self.with_text(text)?, failed))
    }

    /// The config after a draft that has to be carried out.
    pub(crate) fn changed(&self, draft: Draft) -> Result<Self> {
        match self.edited(&[draft])? {
            (edited, failed) if failed.is_empty() => Ok(edited),
            _ => Err(HostsError::new(
                &self.place.path,
                "cannot be edited without changing something else in it. Make this edit by hand.",
            )),
        }
    }

    /// The config with a table that `section` can be put into, where editing could not make one.
    pub(crate) fn started(&self, section: &str) -> Result<Self> {
        let Self { text, value, .. } = self;
        let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let start = if text.is_empty() || text.ends_with('\n') { "" } else { end };
        self.with_text(match self.place.syntax().0 {
            Format::Json if value.is_null() => format!("{text}{start}{{{end}}}{end}"),
            Format::Toml if value.get(section).is_none() => {
                format!("{text}{start}[{section}]{end}")
            }
            Format::Yaml if value.is_null() => format!("{text}{start}{section}: {{}}{end}"),
            Format::Json | Format::Toml | Format::Yaml => text.clone(),
        })
    }

    pub(crate) fn with_text(&self, text: String) -> Result<Self> {
        if text == self.text {
            Ok(self.clone())
        } else {
            Self::parse(&self.place, text, self.encoding)
        }
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.text)
    }
}

/// Whether some host lists its servers under a key like this.
pub(crate) fn is_section(key: &str) -> bool {
    let key = plain_key(key);
    Host::ALL.into_iter().any(|host| plain_key(host.dialect().section) == key)
}

fn keys(table: &Value) -> impl Iterator<Item = &String> {
    table.as_object().into_iter().flat_map(|table| table.keys())
}
