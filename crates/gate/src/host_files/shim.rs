//! Finds a path to the shim that will still be right after an upgrade.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use askfirst_api::programs;
use askfirst_core::names::ProfileName;
use askfirst_hosts::{Route, Shim};
use askfirst_store::Home;

use crate::error::HostError;

const NAME: &str = if cfg!(windows) { "askfirst.exe" } else { "askfirst" };

pub fn of(home: &Home, profile: &ProfileName) -> Result<Shim, HostError> {
    let beside = beside_this_program()?;
    let program =
        if app_image().is_some() { copy_in(home) } else { link_to(&beside).unwrap_or(beside) };
    let home = (!home.is_default()).then(|| home.path().to_owned());
    Ok(Shim { program, home, profile: profile.clone() })
}

/// The same, made ready for an entry that is about to name it.
pub fn installed_shim(home: &Home, profile: &ProfileName) -> Result<Shim, HostError> {
    install(home).and_then(|()| of(home, profile))
}

/// Whether an entry reaches this home's gate.
pub fn leads_to(route: &Route, home: &Home) -> bool {
    route.home.as_ref().map_or_else(|| home.is_default(), |path| is_same(path, home.path()))
}

fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

fn beside_this_program() -> Result<PathBuf, HostError> {
    let path = programs::command().unwrap_or_default();
    if programs::is_passing(&path) {
        return Err(HostError::NotInstalled);
    }
    if !path.is_file() {
        return Err(HostError::ShimMissing(path));
    }
    Ok(path)
}

/// Homebrew, Nix and their like keep each release in its own folder, behind a link that stays.
/// An app stays where it is, and the link that its settings offer can be taken away again.
fn link_to(program: &Path) -> Option<PathBuf> {
    if programs::bundle_of(program).is_some() {
        return None;
    }
    let called_as = env::args_os().next().map(|own| Path::new(&own).with_file_name(NAME));
    let search_path = env::var_os("PATH").unwrap_or_default();
    let mut paths =
        called_as.into_iter().chain(env::split_paths(&search_path).map(|f| f.join(NAME)));
    paths.find(|path| path.is_absolute() && path.is_symlink() && is_same(path, program))
}

/// The variables are inherited, so they may be those of another program's image.
fn app_image() -> Option<PathBuf> {
    let is_ours = env::current_exe().ok()?.starts_with(env::var_os("APPDIR")?);
    env::var_os("APPIMAGE").filter(|_| is_ours).map(PathBuf::from)
}

fn copy_in(home: &Home) -> PathBuf {
    home.path().join("bin").join(NAME)
}

/// An AppImage is mounted somewhere else each time, so `askfirst` and its shim are copied into the
/// home, beside a link through which they start the image.
pub fn install(home: &Home) -> Result<(), HostError> {
    let Some(image) = app_image() else { return Ok(()) };
    let (source, copy) = (beside_this_program()?, copy_in(home));
    let (staged, tray) = (copy.with_extension("new"), copy.with_file_name("askfirst-tray"));
    let write = || -> io::Result<()> {
        fs::create_dir_all(home.path().join("bin"))?;
        for name in ["askfirst-shim", NAME] {
            fs::copy(source.with_file_name(name), &staged)?;
            fs::rename(&staged, copy.with_file_name(name))?;
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink(&image, &staged)?;
        #[cfg(not(unix))]
        fs::copy(&image, &staged)?;
        fs::rename(&staged, &tray)
    };
    write()
        .map_err(|error| HostError::ShimUnwritable { path: copy.clone(), cause: error.to_string() })
}
