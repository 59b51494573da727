//! Reads the files of hosts that Askfirst only takes facts from.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::format::Format;
use crate::{HostsError, Result, file};

pub(crate) fn try_read(path: &Path) -> Result<Value> {
    let is_toml = path.extension().is_some_and(|extension| extension == "toml");
    let format = if is_toml { Format::Toml } else { Format::Json };
    format.parse(&file::read(path)?.0, "").map_err(|problem| HostsError::new(path, problem))
}

/// Null if it is missing or broken, as the host then takes nothing from it either.
pub(crate) fn read(path: &Path) -> Value {
    try_read(path).unwrap_or_default()
}

pub(super) fn json_files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = paths.filter(|it| it.extension() == Some("json".as_ref())).collect();
    files.sort();
    files
}

/// Whether this is a list that holds the word.
pub(super) fn lists(list: &Value, word: &str) -> bool {
    list.as_array().is_some_and(|items| items.iter().any(|item| item == word))
}
