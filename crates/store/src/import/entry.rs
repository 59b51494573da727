//! Turns one server's entry in another program's config into a profile's settings. An entry
//! whose filter cannot be read is refused, never imported without it.

use std::collections::BTreeMap;
use std::env;
use std::path::{MAIN_SEPARATOR_STR, Path};

use askfirst_core::names::{SecretName, ServerName};
use askfirst_core::profile::{Pattern, Seconds, Server};
use askfirst_core::text;
use serde_json::Value;

use super::{Imported, plain};
use crate::profiles::secrets::variable_name;

type Result<T> = std::result::Result<T, String>;

/// Keys that restrict a server. One that is nearly spelt like these is a slip.
const FILTERS: [&str; 7] =
    ["tools", "include", "exclude", "includetools", "excludetools", "enabled", "disabled"];

pub(super) fn read(name: &str, entry: &Value, is_json: bool) -> Result<Imported> {
    let name = name.trim().parse::<ServerName>().map_err(|error| error.to_string())?;
    let mut reader = Reader { server: Server::default(), notes: Vec::new(), is_json };
    for (key, value) in entry.as_object().ok_or("its entry is not a set of keys")? {
        if !value.is_null() {
            reader
                .key(key, value)
                .map_err(|problem| format!("`{}` {problem}", text::line(key, 64)))?;
        }
    }
    let Reader { server, mut notes, .. } = reader;
    match (&server.command, &server.url) {
        (None, None) => return Err("it has neither `command` nor `url`".into()),
        (Some(_), Some(_)) => return Err("it has both `command` and `url`".into()),
        (Some(command), None)
            if Path::new(command).file_stem().is_some_and(|s| s == "askfirst") =>
        {
            return Err("it goes through Askfirst already".into());
        }
        _ => {}
    }
    match &server.tools.include {
        Some(include) if include.is_empty() => {
            notes.push("Its empty `include` hides every tool.".into())
        }
        Some(_) if !server.tools.exclude.is_empty() => {
            notes.push("It has both filters. Here `exclude` beats `include`.".into());
        }
        _ => {}
    }
    Ok(Imported { name, settings: server, notes })
}

struct Reader {
    server: Server,
    notes: Vec<String>,
    is_json: bool,
}

impl Reader {
    fn key(&mut self, key: &str, value: &Value) -> Result<()> {
        match plain(key).as_str() {
            "command" => self.server.command = self.place(value)?,
            "url" | "serverurl" | "httpurl" => self.server.url = self.place(value)?,
            "args" => {
                let args = arguments(value)?;
                self.server.args = args.iter().map(|argument| self.translate(argument)).collect();
            }
            "env" => self.server.env = self.table(value)?,
            "headers" => self.server.headers = self.table(value)?,
            "timeout" => self.server.timeout = Some(self.seconds(key, value)?),
            "connecttimeout" => self.server.connect_timeout = Some(self.seconds(key, value)?),
            "enabled" => self.server.enabled &= flag(value)?,
            "disabled" => self.server.enabled &= !flag(value)?,
            "tools" if value.is_object() => self.tools(value)?,
            "tools" | "include" | "includetools" | "enabledtools" => {
                self.server.tools.include = Some(patterns(value)?);
            }
            "exclude" | "excludetools" | "disabledtools" => {
                self.server.tools.exclude.extend(patterns(value)?);
            }
            "type" | "transport" | "transporttype" | "auth" | "description" => {}
            "oauth" | "sslverify" | "sandbox" => {
                self.notes.push(format!(
                    "`{key}` is left out: see `askfirst profile schema` for its counterpart."
                ));
            }
            "autoapprove" | "alwaysallow" | "trust" => {
                self.notes.push(format!("`{key}` is left out: approvals are given in Askfirst."));
            }
            other => match FILTERS.iter().find(|f| strsim::damerau_levenshtein(other, f) <= 1) {
                Some(meant) => return Err(format!("is unknown. Did you mean `{meant}`?")),
                None => self
                    .notes
                    .push(format!("`{}` has no counterpart and is left out.", text::line(key, 64))),
            },
        }
        Ok(())
    }

    fn tools(&mut self, tools: &Value) -> Result<()> {
        let rules = &mut self.server.tools;
        for (key, value) in tools.as_object().into_iter().flatten().filter(|(_, v)| !v.is_null()) {
            match plain(key).as_str() {
                "include" => rules.include = Some(patterns(value)?),
                "exclude" => rules.exclude.extend(patterns(value)?),
                "resources" => rules.resources = flag(value)?,
                "prompts" => rules.prompts = flag(value)?,
                _ => {
                    let known = "include, exclude, resources and prompts";
                    return Err(format!(
                        "has the unknown key `{}`: it takes {known}",
                        text::line(key, 64)
                    ));
                }
            }
        }
        Ok(())
    }

    fn place(&mut self, value: &Value) -> Result<Option<String>> {
        Ok(Some(self.translate(scalar(value)?.trim())).filter(|text| !text.is_empty()))
    }

    fn table(&mut self, value: &Value) -> Result<BTreeMap<String, String>> {
        let entries = value.as_object().ok_or("must be a set of names and values")?;
        let entries = entries.iter().filter(|(_, value)| !value.is_null());
        entries.map(|(key, value)| Ok((key.clone(), self.translate(&scalar(value)?)))).collect()
    }

    /// Hosts that use JSON disagree on the unit. None has a reason to wait under a second.
    fn seconds(&mut self, key: &str, value: &Value) -> Result<Seconds> {
        let mut number: f64 =
            scalar(value)?.trim().parse().map_err(|_| "must be a number of seconds")?;
        if self.is_json && number >= 1000.0 {
            number /= 1000.0;
            self.notes.push(format!("`{key}` is read as milliseconds: {number} seconds."));
        }
        number.try_into().map_err(|_| "must be above 0 and at most 604800 seconds".into())
    }

    /// Rewrites other hosts' placeholders as `${NAME}`.
    fn translate(&mut self, mut rest: &str) -> String {
        let mut text = String::new();
        while let Some((before, after)) = rest.split_once("${")
            && let Some((inner, after)) = after.split_once('}')
        {
            text += before;
            text += &self.placeholder(inner.strip_prefix("env:").unwrap_or(inner));
            rest = after;
        }
        text + rest
    }

    fn placeholder(&mut self, inner: &str) -> String {
        let name = match (inner, env::home_dir()) {
            ("userHome", Some(home)) => return home.display().to_string(),
            ("pathSeparator" | "/", _) => return MAIN_SEPARATOR_STR.to_owned(),
            _ if inner.parse::<SecretName>().is_ok() && !inner.starts_with("workspaceFolder") => {
                return format!("${{{inner}}}");
            }
            _ => match inner.split_once(":-") {
                Some((name, _default)) => name.to_owned(),
                None => variable_name(inner.strip_prefix("input:").unwrap_or(inner)),
            },
        };
        self.notes.push(format!("It needs a value for {name}: `askfirst secret set {name}`."));
        format!("${{{name}}}")
    }
}

fn scalar(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Bool(_) | Value::Number(_) => Ok(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => {
            Err("holds something that is not text".into())
        }
    }
}

fn flag(value: &Value) -> Result<bool> {
    match scalar(value)?.trim().to_lowercase().as_str() {
        "true" | "yes" | "y" | "on" | "1" => Ok(true),
        "false" | "no" | "n" | "off" | "0" => Ok(false),
        _ => Err("must be true or false".into()),
    }
}

/// A list, or as in older Hermes configs one string that holds a list or a shell line.
fn arguments(value: &Value) -> Result<Vec<String>> {
    if let Some(line) = value.as_str() {
        let words = if line.trim_start().starts_with('[') {
            serde_saphyr::from_str(line).ok()
        } else {
            // A backslash is a Windows path to one reader and an escape to another.
            shlex::split(line).filter(|_| !line.contains('\\'))
        };
        return words.ok_or_else(|| "must be written as a list".into());
    }
    value.as_array().ok_or("must be a list")?.iter().map(scalar).collect()
}

/// A list, or one string of names with commas between them.
fn patterns(value: &Value) -> Result<Vec<Pattern>> {
    let names: Vec<String> = match value.as_array() {
        Some(names) => names.iter().map(scalar).collect::<Result<_>>()?,
        None => scalar(value)?.split(',').map(str::to_owned).collect(),
    };
    let pattern =
        |name| Pattern::try_from(name).map_err(|error| format!("has a bad rule: {error}"));
    names.into_iter().map(pattern).collect()
}
