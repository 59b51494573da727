//! Reads JSON, TOML and YAML as one kind of value, and edits each without disturbing the rest.

mod draft;
mod json;
pub(crate) mod lines;
mod toml;
mod yaml;

pub(crate) use draft::{Draft, at};
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    /// With comments and trailing commas.
    Json,
    Toml,
    Yaml,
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

impl Format {
    /// A key may be repeated only outside `section`, where nothing is edited.
    pub fn parse(self, text: &str, section: &str) -> Result<Value, String> {
        let (name, parsed) = match self {
            Self::Json => ("JSON", json::parse(text, section)),
            Self::Toml => ("TOML", toml::parse(text)),
            Self::Yaml => ("YAML", yaml::parse(text, section)),
        };
        parsed.map_err(|Syntax { line, cause }| {
            let cause = askfirst_core::text::line(cause.trim_end_matches('.'), 160);
            format!("cannot be read as {name}, on line {line}: {cause}. Mend it and try again.")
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
