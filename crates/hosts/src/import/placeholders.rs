//! Rewrites a host's placeholders as a profile's, and keeps as text what that host keeps as text.

use std::collections::BTreeSet;
use std::env;
use std::path::{MAIN_SEPARATOR_STR, Path};

use askfirst_core::names::SecretName;
use askfirst_core::text;

use super::values::Result;
use crate::Host;
use crate::hosts::dialect::{self, Form};

enum Piece {
    Text(String),
    /// What stands between a profile's `${` and `}`.
    Reference(String),
}

pub(super) struct Placeholders<'a> {
    host: Option<Host>,
    project: Option<&'a Path>,
    /// The variables that the server now takes from whoever starts it.
    variables: BTreeSet<String>,
    /// The names made up for values that only the host has.
    unknown: BTreeSet<String>,
    /// What looks like a placeholder, and is none to this host.
    unfilled: BTreeSet<String>,
}

impl<'a> Placeholders<'a> {
    pub fn new(host: Option<Host>, project: Option<&'a Path>) -> Self {
        let (variables, unknown, unfilled) = Default::default();
        Self { host, project, variables, unknown, unfilled }
    }

    /// What the host fills in.
    pub fn filled(&self) -> &'static dialect::Placeholders {
        self.host.map_or(&dialect::Placeholders::OF_UNKNOWN_HOST, |host| &host.facts().placeholders)
    }

    pub fn translate(&mut self, mut rest: &str) -> Result<String> {
        if rest.contains('\0') {
            return Err("holds a NUL character, which no server can be given".into());
        }
        let (mut written, mut text) = (String::new(), String::new());
        while let Some(at) = rest.find('$') {
            text += &rest[..at];
            let (spelt, after) = split_placeholder(&rest[at..]);
            match self.piece(spelt, text.ends_with(char::is_alphanumeric)) {
                Piece::Text(more) => text += &more,
                Piece::Reference(_) if text.ends_with('$') => {
                    return Err("has a $ just before a variable, which a profile cannot say".into());
                }
                Piece::Reference(inner) => {
                    written += &format!("{}${{{inner}}}", literal(&std::mem::take(&mut text)));
                }
            }
            rest = after;
        }
        Ok(written + &literal(&(text + rest)))
    }

    /// The same for a value of `env`, where a host on Windows may also fill in `%NAME%`.
    pub fn translate_variable(&mut self, value: &str) -> Result<String> {
        if !(cfg!(windows) && self.filled().expands_percent) {
            return self.translate(value);
        }
        let (mut braced, mut rest) = (String::new(), value);
        while let Some((before, after)) = rest.split_once('%') {
            braced += before;
            let named = after.split_once('%').filter(|(name, _)| is_name(name));
            braced += &named.map_or("%".to_owned(), |(name, _)| format!("${{{name}}}"));
            rest = named.map_or(after, |(_, after)| after);
        }
        self.translate(&(braced + rest))
    }

    /// For a variable that an entry names, as Codex's do. An optional one may be unset.
    pub fn variable(&mut self, name: &str, is_optional: bool) -> Result<String> {
        if !is_name(name) {
            return Err("must name a variable".into());
        }
        self.variables.insert(name.to_owned());
        Ok(if is_optional { format!("${{{name}:-}}") } else { format!("${{{name}}}") })
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.variables.is_empty() {
            let names = text::names(&self.variables, 20);
            let unread = if self.filled().reads_dot_env { ", and not from .env" } else { "" };
            notes.push(format!(
                "It takes {names} from the profile's secrets, else from the variables of the host \
                 that starts it{unread}."
            ));
        }
        notes.extend(self.unknown.iter().map(|name| {
            format!(
                "It needs a value for {name}. Write that in the profile, or if it is a key, run \
                 `askfirst secret set {name}`."
            )
        }));
        if !self.unfilled.is_empty() {
            let spelt = text::names(&self.unfilled, 20);
            notes.push(match self.host {
                Some(host) => format!("{spelt} stays as it is written, as it does in {host}."),
                None => format!(
                    "{spelt} stays as it is written. If the file is Gemini CLI's, which fills that \
                     in, import it with `--host gemini`."
                ),
            });
        }
        notes
    }

    fn piece(&mut self, spelt: &str, follows_word: bool) -> Piece {
        let filled = self.filled();
        let has = |form| filled.forms.contains(&form);
        let Some(inner) = spelt.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')) else {
            let name = &spelt[1..];
            let is_usual = is_name(name) && !name.contains(|c: char| c.is_ascii_lowercase());
            if has(Form::Bare) && is_usual {
                return self.reference(name, None);
            } else if has(Form::Bare) && is_name(name) {
                // More likely part of a text than a variable. Unset, it stays as it is.
                return Piece::Reference(format!("{name}:-{spelt}"));
            } else if is_usual && !follows_word {
                self.unfilled.insert(spelt.to_owned());
            }
            return Piece::Text(spelt.to_owned());
        };
        let (name, default) = inner.split_once(":-").map_or((inner, None), |(n, d)| (n, Some(d)));
        let (form, name) = match name.strip_prefix("env:") {
            Some(name) if is_name(name) => (Form::Env, name),
            _ if is_editors(name) || (filled.has_more_editor_names && is_camel(name)) => {
                (Form::Editor, name)
            }
            _ if is_name(name) => (Form::Braced, name),
            _ => (Form::Lookup, name),
        };
        if !has(form) || (default.is_some() && !has(Form::Defaulted)) {
            // A default may be a key, so it is not repeated.
            let (name, more) = (text::line(name, 64), if default.is_some() { ":-…" } else { "" });
            let prefix = if form == Form::Env { "env:" } else { "" };
            self.unfilled.insert(format!("${{{prefix}{name}{more}}}"));
            return Piece::Text(spelt.to_owned());
        }
        match (form, self.known_value(form, name)) {
            (_, Some(value)) => Piece::Text(value),
            (Form::Editor | Form::Lookup, None) => {
                let name = variable_name(name.strip_prefix("input:").unwrap_or(name));
                self.unknown.insert(name.clone());
                Piece::Reference(name)
            }
            (Form::Bare | Form::Braced | Form::Defaulted | Form::Env, None) => {
                self.reference(name, default)
            }
        }
    }

    fn reference(&mut self, name: &str, default: Option<&str>) -> Piece {
        self.variables.insert(name.to_owned());
        Piece::Reference(default.map_or(name.to_owned(), |default| format!("{name}:-{default}")))
    }

    fn known_value(&self, form: Form, name: &str) -> Option<String> {
        let path = match (form, name) {
            (Form::Editor, "userHome") => env::home_dir()?,
            (Form::Editor, "pathSeparator" | "/") => MAIN_SEPARATOR_STR.into(),
            (Form::Editor, "workspaceFolder") => self.project?.to_owned(),
            (Form::Editor, "workspaceFolderBasename") => self.project?.file_name()?.into(),
            (Form::Braced, _) if self.filled().project_variable == Some(name) => {
                self.project?.to_owned()
            }
            _ => return None,
        };
        path.into_os_string().into_string().ok()
    }
}

/// Text that a profile takes as it is.
pub(super) fn literal(text: &str) -> String {
    text.replace("${", "$${")
}

/// Splits a text that starts with `$` after its `${…}`, its `$NAME`, or else that sign.
fn split_placeholder(text: &str) -> (&str, &str) {
    let length = match text.strip_prefix("${") {
        // Stopping at the next opening keeps the time linear.
        Some(rest) => {
            rest.find(['}', '{']).filter(|at| rest[*at..].starts_with('}')).map(|at| at + 3)
        }
        None => {
            let rest =
                text[1..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            Some(text.len() - rest.len())
        }
    };
    text.split_at(length.unwrap_or(1))
}

fn is_name(name: &str) -> bool {
    name.parse::<SecretName>().is_ok()
}

fn is_editors(name: &str) -> bool {
    ["userHome", "pathSeparator", "/", "workspaceFolder", "workspaceFolderBasename"].contains(&name)
}

fn is_camel(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(char::is_alphabetic)
}

fn variable_name(text: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
    let name: String = text.chars().map(plain).take(100).collect();
    if is_name(&name) { name } else { format!("_{name}") }
}
