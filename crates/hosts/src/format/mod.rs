//! Reads JSON, TOML and YAML as one kind of value, and edits each without disturbing the rest.

mod draft;
mod json;
pub(crate) mod lines;
mod toml;
mod yaml;

use std::path::Path;

pub(crate) use draft::{Draft, at, is_empty};
use serde_json::Value;

/// A key without the differences between `connect_timeout` and `connectTimeout`.
pub(crate) fn plain_key(key: &str) -> String {
    key.trim().to_lowercase().replace(['_', '-', ' '], "")
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    /// With comments and trailing commas.
    Json,
    Toml,
    Yaml,
}

/// What becomes of a YAML word without quotes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scalars {
    Typed,
    /// Text, for copying: `1.10` and `True` are arguments, not a number and a boolean.
    AsSpelt,
}

/// Where and why a text cannot be read.
#[derive(Debug)]
pub(crate) struct Syntax {
    line: usize,
    cause: String,
}

impl Syntax {
    fn at(text: &str, offset: usize, cause: impl ToString) -> Self {
        Self { line: askfirst_disk::line_at(text.as_bytes(), offset), cause: cause.to_string() }
    }

    fn repeated(text: &str, offset: usize, key: &str) -> Self {
        let key = askfirst_core::text::line(key, 64);
        Self::at(text, offset, format!("\"{key}\" appears twice, so either could be meant"))
    }
}

/// Names what cannot be seen, or is easily missed, in text that was copied from a page.
fn fix(text: &str, line: usize) -> &'static str {
    let is_odd =
        |c: char| !c.is_ascii() && (c.is_whitespace() || askfirst_core::text::is_hidden(c));
    // YAML finds fault only with the line after a key that it did not take for one.
    let near = || text.lines().take(line).skip(line.saturating_sub(2));
    if near().any(|line| line.starts_with("```")) {
        "Delete the lines that start with ```."
    } else if near().any(|line| line.contains(['“', '”', '‘', '’'])) {
        "Use straight quotes (\"), not curly ones."
    } else if near().any(|line| line.contains(is_odd)) {
        "That line or the one above holds an invisible character or a no-break space: type it again."
    } else {
        "Mend it and try again."
    }
}

impl Format {
    /// For a file of no known host, or pasted text.
    pub fn of(text: &str, path: Option<&Path>) -> Self {
        let is_toml = |line: &str| {
            let rest = line.strip_prefix("mcp_servers").map(str::trim_start);
            rest.is_some_and(|rest| rest.starts_with(['=', '.']))
                || line.starts_with("[mcp_servers")
        };
        let extension = path.and_then(Path::extension).unwrap_or_default().to_ascii_lowercase();
        if extension == "json" || extension == "jsonc" || text.trim_start().starts_with(['{', '/'])
        {
            Self::Json
        } else if text.lines().map(str::trim_start).any(is_toml) {
            Self::Toml
        } else {
            Self::Yaml
        }
    }

    /// A key may be repeated only outside `section`, where nothing is edited.
    pub fn parse(self, text: &str, section: &str) -> Result<Value, String> {
        self.read(text, Some(section), Scalars::Typed)
    }

    /// With no `section`, no key may be repeated.
    pub fn read(
        self,
        text: &str,
        section: Option<&str>,
        scalars: Scalars,
    ) -> Result<Value, String> {
        let (name, parsed) = match self {
            Self::Json => ("JSON", json::parse(text, section)),
            Self::Toml => ("TOML", toml::parse(text)),
            Self::Yaml => ("YAML", yaml::parse(text, section, scalars)),
        };
        parsed.map_err(|Syntax { line, cause }| {
            let cause = askfirst_core::text::line(cause.trim_end_matches('.'), 160);
            format!("cannot be read as {name}, on line {line}: {cause}. {}", fix(text, line))
        })
    }

    /// The text with the drafts carried out, provided that it then says exactly what they mean.
    pub fn edit(self, text: &str, section: &str, drafts: &[&Draft]) -> Option<String> {
        if drafts.iter().all(|draft| !draft.is_changed()) {
            return Some(text.to_owned());
        }
        let mut meant = self.parse(text, section).ok()?;
        for draft in drafts {
            draft.put_into(&mut meant)?;
        }
        let edited = match self {
            Self::Json => json::edit(text, drafts),
            Self::Toml => toml::edit(text, drafts),
            Self::Yaml => yaml::edit(text, drafts),
        }?;
        let edited = lines::with_ends_of(text, &edited);
        (self.parse(&edited, section).ok()? == meant).then_some(edited)
    }
}
