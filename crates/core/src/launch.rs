//! A launch line: what a server's name stands for.

use std::path::Path;

use askfirst_inspect::secrets::{Found, Mask, Secret, given};
use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::text;

/// One part of a launch line, such as `("argument", "-y")` or `("env NODE_OPTIONS", "…")`.
pub type Part = (String, String);

/// Holds no secret: the digests are of the true line, and `shown` is masked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Launch {
    /// Of the line with its relative paths resolved.
    pub digest: Digest,
    /// Of the line as written, with its directory. An argument counts as a path only once its
    /// file exists, and a server that creates the file has not changed.
    pub written: Digest,
    pub shown: Vec<Part>,
    /// The project that it is for. The one that a server was first used in has no name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<Project>,
}

/// A folder for which a host starts a server in its own way. It has its own lasting grants.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Project(pub String);

impl Project {
    pub fn folder(&self) -> &Path {
        Path::new(&self.0)
    }

    /// The folder's own name, safe to show.
    pub fn name(&self) -> String {
        text::line(self.folder().file_name().and_then(|name| name.to_str()).unwrap_or(&self.0), 64)
    }
}

impl Launch {
    /// All that is kept of a line for when the database is lost.
    pub fn without_text(&self) -> Self {
        Self { shown: Vec::new(), ..self.clone() }
    }

    /// Stands for lines that were lost altogether. Every real one differs from it.
    pub fn unknown() -> Self {
        Self { digest: Digest::of(""), written: Digest::of(""), shown: Vec::new(), project: None }
    }

    pub fn has_text(&self) -> bool {
        !self.shown.is_empty()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.digest == other.digest || self.written == other.written
    }

    /// The command and its arguments, or the address.
    pub fn words(&self) -> Vec<String> {
        let words = self.shown.iter().filter(|(label, _)| is_word(label) || label == "url");
        words.map(|(_, word)| word.clone()).collect()
    }

    /// The full path that a part's value is, alone or after `--flag=`.
    pub fn path_in(value: &str) -> Option<&Path> {
        let flagged = value.split_once('=').filter(|_| value.starts_with('-'));
        Some(Path::new(flagged.map_or(value, |(_, path)| path))).filter(|path| path.is_absolute())
    }

    /// The command or address, then each variable or header on a line of its own.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for (label, value) in &self.shown {
            match label.as_str() {
                "command" | "url" | "argument" => {
                    let quoted = value.is_empty() || value.contains([' ', '"', '\n']);
                    text += if text.is_empty() { "" } else { " " };
                    text += &if quoted { askfirst_wire::quote(value) } else { value.clone() };
                }
                _ => text += &format!("\n{label} = {value}"),
            }
        }
        text
    }

    /// Masks the credentials in `shown`. The digests stay, so it is still the same line.
    pub fn conceal(&mut self, mask: &Mask) {
        let found = self.credentials();
        for ((_, value), found) in self.shown.iter_mut().zip(found) {
            *value = mask.text(&given::masked(value, found)).into_owned();
        }
    }

    /// The secrets that `shown` still spells out.
    pub fn secrets(&self) -> Vec<Secret> {
        let parts = self.shown.iter().zip(self.credentials());
        parts.flat_map(|((_, value), found)| Secret::among("", value, found)).collect()
    }

    /// Those of each part.
    fn credentials(&self) -> Vec<Vec<Found>> {
        let mut words = given::in_command_line(&self.words()).into_iter();
        let found = |(label, value): &Part| match label.split_once(' ') {
            _ if is_word(label) => words.next().unwrap_or_default(),
            _ if label == "url" => given::in_address(value),
            named => given::in_setting(named.map_or(label, |(_, name)| name), value),
        };
        self.shown.iter().map(found).collect()
    }

    pub fn is_remote(&self) -> bool {
        self.shown.first().is_some_and(|(label, _)| label == "url")
    }
}

fn is_word(label: &str) -> bool {
    matches!(label, "command" | "argument")
}
