//! Finds a command as its host would have: on the server's own PATH, from its own directory.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::environment::variable;
use super::{Program, StartError, os, shown};

pub fn find(program: &Program) -> Result<PathBuf, StartError> {
    if !program.directory.is_dir() {
        return Err(StartError::NoDirectory(shown(&program.directory)));
    }
    if program.command.is_empty() {
        return Err(StartError::Empty);
    }
    let command = Path::new(&program.command);
    let bare = command.file_name() == Some(command.as_os_str());
    let folders: Vec<PathBuf> = if bare {
        let path = variable(&program.env, "PATH").unwrap_or(OsStr::new(os::DEFAULT_PATH));
        // An empty entry would mean the working directory, which nobody intends.
        std::env::split_paths(path).filter(|folder| !folder.as_os_str().is_empty()).collect()
    } else {
        vec![PathBuf::new()]
    };

    let mut unusable = None;
    for folder in folders {
        let path = program.directory.join(folder).join(command);
        for candidate in os::spellings(path, &program.env) {
            if candidate.is_file() {
                if os::is_executable(&candidate) {
                    return Ok(std::path::absolute(&candidate).unwrap_or(candidate));
                }
                unusable.get_or_insert(StartError::NotExecutable(shown(&command)));
            } else if !bare && candidate.is_dir() {
                unusable.get_or_insert(StartError::Folder(shown(&command)));
            }
        }
    }
    Err(unusable.unwrap_or_else(|| match program.command.to_string_lossy().split_once(' ') {
        // What follows the space may be arguments, and so may be a secret.
        Some((first, _)) => StartError::HasArguments(shown(&first)),
        None if bare => StartError::NotOnPath(shown(&command)),
        None => StartError::NoSuchFile(shown(&command)),
    }))
}
