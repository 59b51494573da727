//! Signs that a home uses the keyring, for when the keyring cannot be asked.
//!
//! They are empty folders, so no edit of a file reaches them. The one in the home moves with it.
//! The one outside stays when all that is in the home is replaced.

use std::path::PathBuf;
use std::{env, fs};

use crate::{Home, files, os};

fn inside(home: &Home) -> PathBuf {
    home.path().join("uses-keyring")
}

fn outside(home: &Home) -> Option<PathBuf> {
    env::home_dir().map(|user| user.join(os::KEYRING_HOMES).join(home.id()))
}

pub(super) fn found(home: &Home) -> bool {
    !files::is_missing(&inside(home)) || outside(home).is_some_and(|mark| mark.is_dir())
}

/// A mark that cannot be made stops nothing: the keyring itself still knows the home.
pub(super) fn make_inside(home: &Home) {
    let _ = askfirst_disk::create_private_dir(&inside(home));
}

/// It outlives the home, so it is made only once the keyring has answered.
pub(super) fn make_outside(home: &Home) {
    if let Some(mark) = outside(home) {
        let _ = askfirst_disk::create_private_dir(&mark);
    }
}

pub(super) fn remove_outside(home: &Home) {
    if let Some(mark) = outside(home) {
        let _ = fs::remove_dir(mark);
    }
}
