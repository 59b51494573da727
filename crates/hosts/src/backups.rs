//! The copies that Askfirst keeps of each file that it edits.

use std::fs;
use std::path::{Path, PathBuf};

use askfirst_core::digest::Digest;

use crate::machine::real;
use crate::{Config, Place, Result, file};

/// A file without any protection, and as Askfirst last wrote it.
pub(crate) struct Pair {
    pub unprotected: Config,
    pub protected: Config,
}

pub(crate) struct Backups<'a> {
    place: &'a Place,
    folder: PathBuf,
}

impl<'a> Backups<'a> {
    pub fn new(directory: &Path, place: &'a Place) -> Self {
        let id = Digest::of(real(&place.path).as_os_str().as_encoded_bytes()).short();
        Self { place, folder: directory.join("backups").join(id) }
    }

    /// `None` if either is gone or damaged, which leaves the entries to speak for themselves.
    pub fn pair(&self) -> Option<Pair> {
        let read = |stage| {
            let (text, encoding) = file::read(&self.path(stage)).ok()?;
            Config::parse(self.place, text, encoding).ok()
        };
        Some(Pair { unprotected: read("unprotected")?, protected: read("protected")? })
    }

    pub fn has_pair(&self) -> bool {
        self.path("protected").exists()
    }

    pub fn save_pair(&self, pair: Option<&Pair>) -> Result<()> {
        // With one of the two gone, a crash in between cannot leave a pair that does not match.
        for stage in ["protected", "unprotected"] {
            let _ = fs::remove_file(self.path(stage));
        }
        let Some(pair) = pair else { return Ok(()) };
        file::write_private(&self.path("unprotected"), &pair.unprotected.bytes())?;
        file::write_private(&self.path("protected"), &pair.protected.bytes())
    }

    /// Keeps the file as it is just before an edit, and says where.
    pub fn save_previous(&self, config: &Config) -> Result<PathBuf> {
        let path = self.path("previous");
        file::write_private(&path, &config.bytes()).map(|()| path)
    }

    /// Notes that Askfirst is about to make the file, and how many of the folders above it.
    pub fn note_if_missing(&self) -> Result<()> {
        let missing = self.place.path.ancestors().take_while(|it| it.symlink_metadata().is_err());
        match missing.count().checked_sub(1) {
            Some(folders) => {
                file::write_private(&self.path("made"), folders.to_string().as_bytes())
            }
            None => Ok(()),
        }
    }

    pub fn was_missing(&self) -> bool {
        self.path("made").exists()
    }

    pub fn missing_folders(&self) -> usize {
        fs::read_to_string(self.path("made")).ok().and_then(|it| it.parse().ok()).unwrap_or(0)
    }

    pub fn forget_missing(&self) {
        let _ = fs::remove_file(self.path("made"));
    }

    fn path(&self, stage: &str) -> PathBuf {
        let name = self.place.path.file_name().unwrap_or_default().to_string_lossy();
        self.folder.join(format!("{stage}-{name}"))
    }
}
