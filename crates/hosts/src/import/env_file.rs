//! Reads the file of variables that an entry names as its `envFile`.

use std::path::Path;

use askfirst_core::text;

use super::values::Result;
use crate::file;

/// Hosts' parsers agree only on plain lines, so any other is refused. A library for such files
/// would fill in `$NAME` from this process, which these hosts do not.
pub(super) fn read(path: &Path) -> Result<Vec<(String, String)>> {
    let shown = text::line(&path.to_string_lossy(), 400);
    let (content, _) =
        file::read(path).map_err(|_| format!("names {shown}, which cannot be read"))?;
    let lines = content.lines().map(str::trim).zip(1..);
    let unclear = |number| format!("names {shown}, whose line {number} is not a plain NAME=value");
    lines
        .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
        .map(|(line, number): (&str, usize)| pair(line).ok_or_else(|| unclear(number)))
        .collect()
}

fn pair(line: &str) -> Option<(String, String)> {
    let (name, rest) = line.strip_prefix("export ").unwrap_or(line).split_once('=')?;
    let (name, rest) = (name.trim(), rest.trim_start());
    let (value, after) = match rest.chars().next() {
        Some('\'') => rest[1..].split_once('\'')?,
        Some('"') => rest[1..].split_once('"').filter(|(value, _)| !value.contains('\\'))?,
        _ => {
            let value = rest.split(" #").next()?.trim_end();
            (Some(value).filter(|value| !value.contains('#'))?, "")
        }
    };
    let is_plain = !name.is_empty()
        && !name.contains(char::is_whitespace)
        && (after.is_empty() || after.trim_start().starts_with('#'));
    is_plain.then(|| (name.to_owned(), value.to_owned()))
}
