//! The directory that holds everything of one installation.

use std::env;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use askfirst_core::digest::Digest;
use askfirst_core::names::ProfileName;

/// Under the user's directory. `XDG_DATA_HOME` and `LOCALAPPDATA` are ignored, as some hosts
/// withhold them.
const DEFAULT_HOME: &str = if cfg!(windows) {
    r"AppData\Local\Askfirst"
} else if cfg!(target_os = "macos") {
    "Library/Application Support/Askfirst"
} else {
    ".local/share/askfirst"
};

#[derive(Debug, thiserror::Error)]
pub enum HomeError {
    #[error("Askfirst's home cannot be used: this user has no home directory. {CHOOSE}")]
    NoUserDirectory,
    #[error("Askfirst's home cannot be used: the directory {} cannot be made: {cause}. {CHOOSE}", path.display())]
    NotMade { path: PathBuf, cause: io::Error },
}

const CHOOSE: &str = "Choose another with --home or ASKFIRST_HOME.";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Home(Arc<Path>);

impl Home {
    /// The given directory, else `ASKFIRST_HOME`, else the platform's place. Creates it.
    pub fn locate(explicit: Option<PathBuf>) -> Result<Self, HomeError> {
        let from_env = || env::var_os("ASKFIRST_HOME").filter(|path| !path.is_empty());
        let path = explicit
            .or_else(|| from_env().map(PathBuf::from))
            .map(expand_tilde)
            .or_else(default_path)
            .ok_or(HomeError::NoUserDirectory)?;
        askfirst_disk::create_private_dir(&path)
            .and_then(|()| canonical(&path))
            .map(|path| Self(path.into()))
            .map_err(|cause| HomeError::NotMade { path, cause })
    }

    /// A place where a home was. Nothing is made.
    pub fn former(path: &str) -> Self {
        Self(Path::new(path).into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The platform's place, whether or not a home is there.
    pub fn usual_path() -> Option<PathBuf> {
        default_path()
    }

    /// Whether a program finds this home without being told.
    pub fn is_default(&self) -> bool {
        default_path().and_then(|path| canonical(&path).ok()).as_deref() == Some(self.path())
    }

    /// Sixteen digits that stand for this home in the keyring and in the socket's name.
    pub fn id(&self) -> String {
        Digest::of(self.0.as_os_str().as_encoded_bytes()).short()
    }

    /// Opens an owner-only file in the home for writing, and makes it if need be.
    pub fn open_file(&self, name: &str) -> io::Result<File> {
        askfirst_disk::open_private(&self.0.join(name))
    }

    pub fn create_profiles_dir(&self) -> io::Result<()> {
        askfirst_disk::create_private_dir(&self.profiles_dir())
    }

    pub fn profiles_dir(&self) -> PathBuf {
        self.0.join("profiles")
    }

    pub fn profile_file(&self, name: &ProfileName) -> PathBuf {
        self.profiles_dir().join(format!("{name}.toml"))
    }
}

/// Without the `\\?\` that Windows puts before a drive letter, which hosts' configs and people do not expect.
fn canonical(path: &Path) -> io::Result<PathBuf> {
    let path = path.canonicalize()?;
    let plain = path.to_str().and_then(|text| text.strip_prefix(r"\\?\"));
    let plain = plain.filter(|text| text.get(1..2) == Some(":"));
    Ok(plain.map_or_else(|| path.clone(), |text| outside_package(text).into()))
}

/// An app from the Microsoft Store, and each program that it starts, may be shown its private
/// copy of a folder under `AppData`. The shim must name the home as the gate does.
fn outside_package(path: &str) -> String {
    let unpacked = path.split_once(r"\AppData\Local\Packages\").and_then(|(user, rest)| {
        let rest = rest.split_once('\\')?.1.strip_prefix(r"LocalCache\Local\")?;
        Some(format!(r"{user}\AppData\Local\{rest}"))
    });
    unpacked.unwrap_or_else(|| path.to_owned())
}

fn default_path() -> Option<PathBuf> {
    env::home_dir().map(|user| user.join(DEFAULT_HOME))
}

/// A host's config or a profile passes `~/x` on as written, with no shell to expand it.
pub fn expand_tilde(path: impl Into<PathBuf>) -> PathBuf {
    let path = path.into();
    let expanded = path.strip_prefix("~").ok().and_then(|rest| Some(env::home_dir()?.join(rest)));
    expanded.unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn temporary() -> (tempfile::TempDir, Home) {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::locate(Some(dir.path().join("home"))).unwrap();
        (dir, home)
    }

    #[test]
    fn two_spellings_of_a_path_are_one_home() {
        let (dir, home) = temporary();
        let again = Home::locate(Some(dir.path().join("home/../home/"))).unwrap();
        assert_eq!(again.id(), home.id());
        assert_ne!(temporary().1.id(), home.id());
        assert!(!home.is_default());
    }

    #[test]
    fn a_store_apps_copy_of_the_home_is_the_home() {
        let local = |rest: &str| format!(r"C:\Users\Jo\AppData\Local\{rest}");
        let copy = local(r"Packages\Claude_pzs8sxrjxfjjc\LocalCache\Local\Askfirst");
        assert_eq!(outside_package(&copy), local("Askfirst"));
        let other = local(r"Packages\Notes\LocalState\Askfirst");
        assert_eq!(outside_package(&other), other);
    }

    #[cfg(unix)]
    #[test]
    fn the_home_and_its_files_are_owner_only() {
        use std::os::unix::fs::PermissionsExt;
        let (_dir, home) = temporary();
        askfirst_disk::write_private(&home.path().join("file"), b"x").unwrap();
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!((mode(home.path()), mode(&home.path().join("file"))), (0o700, 0o600));
    }
}
