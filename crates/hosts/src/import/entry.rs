//! Turns one server's entry into a profile's settings.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use askfirst_core::address::exposed_host;
use askfirst_core::names::ServerName;
use askfirst_core::profile::{Seconds, Server};
use askfirst_core::text;
use serde_json::{Value, json};

use super::placeholders::{Placeholders, literal};
use super::values::{Result, pairs, scalar};
use super::{Imported, Source, env_file};
use crate::entry::{Entry, local, remote};
use crate::format::plain_key;
use crate::hosts::dialect::Unit;
use crate::{Host, State};

pub(super) fn read(source: &Source, found: &crate::Server) -> Result<Imported> {
    let name = found.name.trim().parse::<ServerName>().map_err(|error| error.to_string())?;
    if matches!(found.state, State::Protected(_)) {
        return Err("it goes through Askfirst already".into());
    }
    let (entry, project) = (source.config.entry(&found.path), found.project.as_deref());
    let keys = pairs(entry.value).map_err(|_| "its entry is not a set of keys")?;
    // Zed used to nest the command with its settings.
    let nested = pairs(&entry.value["command"]).into_iter().flatten();
    let mut reader = Reader {
        source,
        project,
        placeholders: Placeholders::new(source.host, project),
        server: Server::default(),
        fallback_env: BTreeMap::new(),
        notes: Vec::new(),
    };
    let launch = reader.launch(entry)?;
    for (key, value) in keys.chain(nested).filter(|(key, _)| !launch.contains(&key.as_str())) {
        reader.key(key, value).map_err(|problem| format!("`{}` {problem}", text::line(key, 64)))?;
    }
    reader.outside_filters(found);
    reader.finish(name)
}

pub(super) struct Reader<'a> {
    pub source: &'a Source,
    pub server: Server,
    project: Option<&'a Path>,
    placeholders: Placeholders<'a>,
    /// The variables from `envFile` and `env_vars`, which `env` overrides.
    fallback_env: BTreeMap<String, String>,
    notes: Vec<String>,
}

impl Reader<'_> {
    pub fn note(&mut self, sentence: impl Into<String>) {
        self.notes.push(sentence.into());
    }

    pub fn leave_out(&mut self, key: &str) {
        self.note(format!("`{}` has no counterpart and is left out.", text::line(key, 64)));
    }

    pub fn text(&mut self, value: &Value) -> Result<String> {
        self.placeholders.translate(&scalar(value)?)
    }

    /// Reads the command or the address, and says which keys that took.
    fn launch(&mut self, entry: Entry<'_>) -> Result<Vec<&'static str>> {
        match (entry.command(), entry.url().filter(|(_, url)| !url.trim().is_empty())) {
            (Some(_), Some(_)) => Err("it has both a command and an address".into()),
            (None, None) if entry.host.dialect().has_extension_entries => {
                Err("an extension starts it".into())
            }
            (None, None) => Err("it has neither `command` nor `url`".into()),
            (None, Some((key, url))) => {
                remote::other_transport(entry).map_or(Ok(()), Err)?;
                if exposed_host(url).is_some_and(|host| !host.contains('$')) {
                    self.note("Its address is unencrypted, so it needs `allow_http = true`.");
                }
                let url = self.placeholders.translate(url.trim());
                self.server.url = Some(url.map_err(|problem| format!("`{key}` {problem}"))?);
                Ok(vec![key])
            }
            (Some(_), None) => {
                let lenient =
                    Entry { host: self.source.host.unwrap_or(Host::MOST_LENIENT), ..entry };
                if entry.value["sandboxEnabled"] == true {
                    return Err("it would run without its sandbox. Turn `sandboxEnabled` off to \
                                import it, and give it a `sandbox` in the profile"
                        .into());
                }
                local::obstacle(lenient).map_or(Ok(()), Err)?;
                let arguments = local::arguments(lenient).unwrap_or_default();
                let mut words = local::command_words(entry).into_iter().chain(arguments);
                let mut word =
                    |word: &str| self.path(word).map_err(|it| format!("its command {it}"));
                let command = word(words.next().unwrap_or_default().trim())?;
                self.server.args = words.map(|it| word(&it)).collect::<Result<_>>()?;
                self.server.command = Some(command);
                Ok(vec!["command", "args", entry.command_key().1])
            }
        }
    }

    fn key(&mut self, key: &str, value: &Value) -> Result<()> {
        let (plain, host) = (plain_key(key), self.source.host);
        match plain.as_str() {
            "env" => self.variables(value)?,
            "envvars" => self.forwarded(value)?,
            "envfile" => self.env_file(value)?,
            "headers" | "httpheaders" => {
                for (name, value) in pairs(value)? {
                    let value = self.text(value)?;
                    self.server.headers.entry(name.clone()).or_insert(value);
                }
            }
            "envhttpheaders" => {
                for (name, variable) in pairs(value)? {
                    let value = self.placeholders.variable(&scalar(variable)?, true)?;
                    self.server.headers.insert(name.clone(), value);
                }
            }
            "bearertokenenvvar" => {
                let token = self.placeholders.variable(&scalar(value)?, false)?;
                self.server.headers.insert("Authorization".to_owned(), format!("Bearer {token}"));
            }
            "cwd" => match host {
                Some(host) if self.source.meaning().ignores_cwd => {
                    self.note(format!("`cwd` is left out, as {host} ignores it."));
                }
                _ => self.server.cwd = Some(self.path_in_project(value)?),
            },
            "timeout" => self.timeout(key, value)?,
            "tooltimeoutsec" => self.server.timeout = Some(seconds(number(value)?)?),
            "connecttimeout" => self.server.connect_timeout = Some(self.guess_unit(key, value)?),
            "startuptimeoutsec" => self.server.connect_timeout = Some(seconds(number(value)?)?),
            "startuptimeoutms" => {
                self.server.connect_timeout.get_or_insert(seconds(number(value)? / 1000.0)?);
            }
            "remote" | "environmentid" | "experimentalenvironment"
                if host.is_some_and(|it| (it.dialect().runs_elsewhere)(&json!({ key: value }))) =>
            {
                return Err("makes it run on another machine".into());
            }
            "type" | "transport" | "transporttype" | "description" | "source" => {}
            "autoapprove" | "alwaysallow" | "trust" | "defaulttoolsapprovalmode" => {
                self.note(format!("`{key}` is left out: approvals are given in Askfirst."));
            }
            _ if self.filter(&plain, value)? || self.sign_in(&plain, value)? => {}
            _ => self.leave_out(key),
        }
        Ok(())
    }

    fn finish(mut self, name: ServerName) -> Result<Imported> {
        let usual = &self.source.config.value()["context_server_timeout"];
        if self.server.timeout.is_none() && !usual.is_null() {
            let timeout = number(usual).and_then(seconds);
            self.server.timeout =
                Some(timeout.map_err(|it| format!("`context_server_timeout` {it}"))?);
        }
        self.fallback_env.append(&mut self.server.env);
        self.server.env = std::mem::take(&mut self.fallback_env);
        if let Some(project) = self.project.map(Path::to_string_lossy) {
            if self.server.command.is_some() {
                self.server.cwd.get_or_insert_with(|| literal(&project));
            }
            let project = text::line(&project, 400);
            self.note(format!("It belongs to the project {project}, whichever host starts it."));
        }
        self.notes.extend(self.placeholders.notes());
        Ok(Imported { name, settings: self.server, notes: self.notes })
    }

    fn path(&mut self, word: &str) -> Result<String> {
        let rest = word.strip_prefix('~').filter(|it| it.is_empty() || it.starts_with(['/', '\\']));
        match rest.filter(|_| self.placeholders.filled().expands_tilde).zip(env::home_dir()) {
            Some((rest, user)) => {
                Ok(literal(&user.to_string_lossy()) + &self.placeholders.translate(rest)?)
            }
            None => self.placeholders.translate(word),
        }
    }

    fn path_in_project(&mut self, value: &Value) -> Result<String> {
        let path = self.path(&scalar(value)?)?;
        Ok(match self.project.filter(|_| !path.starts_with(['$', '~'])) {
            Some(project) => {
                let project = PathBuf::from(literal(&project.to_string_lossy()));
                project.join(path).to_string_lossy().into_owned()
            }
            None => path,
        })
    }

    fn variables(&mut self, table: &Value) -> Result<()> {
        for (name, value) in pairs(table)? {
            let mut value = self.placeholders.translate_variable(&scalar(value)?)?;
            if self.source.host.is_some_and(Host::extends_path) && name.eq_ignore_ascii_case("PATH")
            {
                value = format!("${{PATH}}{}{value}", if cfg!(windows) { ';' } else { ':' });
            }
            self.server.env.insert(name.clone(), value);
        }
        let unset = table.as_object().into_iter().flatten().filter(|(_, value)| value.is_null());
        for (name, _) in unset {
            self.note(format!("{} has no value and is left out.", text::line(name, 64)));
        }
        Ok(())
    }

    /// Codex passes on the variables that `env_vars` names, if they are set.
    fn forwarded(&mut self, names: &Value) -> Result<()> {
        for item in names.as_array().ok_or("must be a list")? {
            let name = scalar(item.get("name").unwrap_or(item))?;
            let value = self.placeholders.variable(&name, true)?;
            self.fallback_env.insert(name, value);
        }
        Ok(())
    }

    fn env_file(&mut self, value: &Value) -> Result<()> {
        let path = self.path_in_project(value)?;
        if !self.source.is_file || path.contains("${") || Path::new(&path).is_relative() {
            return Err(
                "names a file that cannot be found from here. Copy its lines into `env`".into()
            );
        }
        let variables = env_file::read(Path::new(&path))?;
        self.fallback_env
            .extend(variables.into_iter().map(|(name, value)| (name, literal(&value))));
        let path = text::line(&path, 400);
        self.note(format!(
            "The variables of {path} are copied, and later edits of it do not count."
        ));
        Ok(())
    }

    fn timeout(&mut self, key: &str, value: &Value) -> Result<()> {
        let timeout = match self.source.meaning().unit {
            Some(Unit::Milliseconds) => seconds(number(value)? / 1000.0)?,
            Some(Unit::Seconds) | None => self.guess_unit(key, value)?,
        };
        self.server.timeout = Some(timeout);
        if self.source.meaning().timeout_covers_start {
            self.server.connect_timeout = Some(timeout);
        }
        Ok(())
    }

    /// Hosts that use JSON disagree on the unit. None has a reason to wait under a second.
    fn guess_unit(&mut self, key: &str, value: &Value) -> Result<Seconds> {
        let number = number(value)?;
        if self.source.meaning().unit == Some(Unit::Seconds) {
            return seconds(number);
        }
        let guess = if number >= 1000.0 { number / 1000.0 } else { number };
        let unit = if number >= 1000.0 { "milliseconds" } else { "seconds" };
        self.note(format!(
            "`{key}` has no unit, and is read as {unit}: {guess} seconds. Correct it in the profile \
             if that is wrong."
        ));
        seconds(guess)
    }
}

fn number(value: &Value) -> Result<f64> {
    scalar(value)?.trim().parse().map_err(|_| "must be a number".into())
}

fn seconds(number: f64) -> Result<Seconds> {
    number.try_into().map_err(|_| "must be above 0 and at most a week".into())
}
