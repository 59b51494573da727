//! Profile files: `profiles/NAME.toml` in the home.

pub mod edit;
mod parse;
pub mod secrets;
pub mod strays;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use askfirst_core::names::ProfileName;
use askfirst_core::profile::Profile;
use askfirst_disk::Replacement;

pub use self::parse::parse;
pub use crate::files::Stamp;
use crate::{Home, Result, StoreError, files};

const MOST_MIB: u64 = 1;

/// The file's text, without a BOM or CRLF. The default profile needs no file.
pub fn read(home: &Home, name: &ProfileName) -> Result<String> {
    let path = home.profile_file(name);
    if files::is_missing(&path) {
        return match misnamed(home, name) {
            Some(other) => {
                let problem = format!("there is only {other}. Rename that to {name}.toml.");
                Err(StoreError::profile(&path, None, problem))
            }
            None if name.is_default() => Ok(String::new()),
            None => Err(no_profile(home, name)),
        };
    }
    // Opening a named pipe would wait for ever.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(StoreError::profile(&path, None, "it is not a file. Move it away."));
    }
    files::read_text(&path, MOST_MIB).map_err(as_profile_error)
}

/// Reads and parses.
pub fn load(home: &Home, name: &ProfileName) -> Result<Profile> {
    parse(&home.profile_file(name), &read(home, name)?)
}

/// Sorted by name, and always with the default profile.
pub fn list(home: &Home) -> Result<Vec<ProfileName>> {
    let files = file_names(home)?;
    let named = files.iter().filter_map(|file| file.strip_suffix(".toml")?.parse().ok());
    Ok(named.chain([ProfileName::default()]).collect::<BTreeSet<_>>().into_iter().collect())
}

/// Replaces the file atomically. Its permissions, its line endings and a link to it stay.
pub fn write(home: &Home, name: &ProfileName, text: &str) -> Result<()> {
    let path = home.profile_file(name);
    if text.len() as u64 > MOST_MIB << 20 {
        return Err(StoreError::profile(&path, None, "it would grow past 1 MiB. Split it."));
    }
    let old = fs::read(&path).ok().and_then(|bytes| askfirst_disk::decode(&bytes).ok());
    let ending = if old.is_some_and(|(old, _)| old.contains("\r\n")) { "\r\n" } else { "\n" };
    replace(&path, text.replace("\r\n", "\n").replace('\n', ending).as_bytes())
}

fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let written = match target.metadata() {
        Ok(old) => Replacement::stage(&target, bytes, Some(&old)).and_then(Replacement::commit),
        Err(_) => askfirst_disk::write_private(&target, bytes),
    };
    written.map_err(|error| as_profile_error(StoreError::unwritable(path, &error)))
}

/// A profile's file byte for byte, or its absence, to put back if an edit is abandoned.
pub struct Backup {
    home: Home,
    name: ProfileName,
    bytes: Option<Vec<u8>>,
}

impl Backup {
    pub fn take(home: &Home, name: &ProfileName) -> Result<Self> {
        let path = home.profile_file(name);
        let bytes = (!files::is_missing(&path)).then(|| fs::read(&path)).transpose();
        let bytes =
            bytes.map_err(|error| as_profile_error(StoreError::unreadable(&path, &error)))?;
        Ok(Self::of_bytes(home, name, bytes))
    }

    /// `None` stands for a file that was absent.
    pub fn of_bytes(home: &Home, name: &ProfileName, bytes: Option<Vec<u8>>) -> Self {
        Self { home: home.clone(), name: name.clone(), bytes }
    }

    pub fn into_bytes(self) -> Option<Vec<u8>> {
        self.bytes
    }

    /// A file that was never written is left alone, as it may be one that cannot be.
    pub fn restore(self) -> Result<()> {
        if Self::take(&self.home, &self.name).is_ok_and(|now| now.bytes == self.bytes) {
            return Ok(());
        }
        match self.bytes {
            Some(bytes) => replace(&self.home.profile_file(&self.name), &bytes),
            None => delete(&self.home, &self.name),
        }
    }
}

/// Starts a profile that does not exist yet.
pub fn create(home: &Home, name: &ProfileName, text: &str) -> Result<()> {
    let path = home.profile_file(name);
    if !files::is_missing(&path) || misnamed(home, name).is_some() {
        return Err(StoreError::profile(&path, None, "it exists already. Choose another name."));
    }
    write(home, name, text)
}

/// Succeeds for a default profile that has no file.
pub fn delete(home: &Home, name: &ProfileName) -> Result<()> {
    let path = home.profile_file(name);
    match fs::remove_file(&path) {
        Ok(()) => Ok(()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(as_profile_error(StoreError::unwritable(&path, &error)))
        }
        Err(_) if name.is_default() => Ok(()),
        Err(_) => Err(no_profile(home, name)),
    }
}

/// Costs one `stat`.
pub fn stamp(home: &Home, name: &ProfileName) -> Stamp {
    Stamp::of(&home.profile_file(name))
}

fn file_names(home: &Home) -> Result<Vec<String>> {
    let directory = home.profiles_dir();
    match fs::read_dir(&directory) {
        Ok(entries) => {
            Ok(entries.flatten().filter_map(|e| e.file_name().into_string().ok()).collect())
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => Err(as_profile_error(StoreError::unreadable(&directory, &error))),
    }
}

/// A file that was meant to be this profile's. Ignoring it would ignore its rules.
fn misnamed(home: &Home, name: &ProfileName) -> Option<String> {
    let wanted = format!("{name}.toml").to_lowercase();
    let meant = |file: &String| file.to_lowercase().trim_end_matches(".txt") == wanted;
    file_names(home).ok()?.into_iter().find(meant)
}

fn no_profile(home: &Home, name: &ProfileName) -> StoreError {
    let known: Vec<String> = list(home).iter().flatten().map(ToString::to_string).collect();
    StoreError::NoProfile { name: name.to_string(), known: known.join(", ") }
}

fn as_profile_error(error: StoreError) -> StoreError {
    let StoreError::File { path, problem } = error else { return error };
    StoreError::Profile { path, line: None, problem: format!("it {problem}") }
}
