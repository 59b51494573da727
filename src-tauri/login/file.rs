//! An entry that is a file in the user's folder.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

pub fn in_user_folder(path: &str) -> io::Result<PathBuf> {
    Ok(env::home_dir().ok_or_else(|| io::Error::other("HOME is not set"))?.join(path))
}

pub fn write(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text)
}
