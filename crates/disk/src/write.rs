//! Replaces whole files. A crash leaves the old content or the new.

use std::fs::Metadata;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::os;

/// Writes a file for its owner alone, and the folders above it.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    os::create_private_dir(folder_of(&path)?)?;
    Replacement::stage(&path, bytes, None)?.commit()
}

/// A file's next content, written out beside it. Dropping it leaves the file as it was.
#[must_use]
pub struct Replacement {
    file: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    /// It takes the permissions and the owner in `old`, and without that is owner-only.
    pub fn stage(target: &Path, bytes: &[u8], old: Option<&Metadata>) -> io::Result<Self> {
        let folder = folder_of(target)?;
        let mut file = tempfile::Builder::new().prefix(".askfirst-").tempfile_in(folder)?;
        file.write_all(bytes)?;
        if let Some(old) = old {
            os::keep_owner(file.as_file(), old);
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file().sync_all()?;
        Ok(Self { file, target: target.to_owned() })
    }

    pub fn commit(self) -> io::Result<()> {
        self.file.persist(&self.target)?;
        os::sync_dir(folder_of(&self.target)?)
    }
}

fn folder_of(path: &Path) -> io::Result<&Path> {
    path.parent().ok_or(io::ErrorKind::IsADirectory.into())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_replacement_that_is_dropped_leaves_no_trace() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/file");
        write_private(&path, b"old").unwrap();
        drop(Replacement::stage(&path, b"new", None).unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
    }
}
