//! What a gate leaves for the next one, and for the shim that starts it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Home, Result, files};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct HomeState {
    pub strict: bool,
    pub paused: bool,
    pub tray_used: bool,
    pub welcomed: bool,
    /// Whether the app may read projects in the folders that macOS asks the person about.
    pub looks_in_private_folders: bool,
    /// The variables that lead to the desktop, which a host may withhold from the shim.
    pub desktop: BTreeMap<String, String>,
    /// For each profile, the version of its rules that the audit log last noted.
    pub rules: BTreeMap<askfirst_core::names::ProfileName, String>,
}

impl HomeState {
    pub fn load(home: &Home) -> Result<Self> {
        Ok(files::read_versioned(&path(home))?.unwrap_or_default())
    }

    /// Fails, and leaves the file alone, if it is damaged or from a newer version.
    pub fn save(&self, home: &Home) -> Result<()> {
        if Self::load(home)? == *self {
            return Ok(());
        }
        files::write_private(&path(home), files::to_versioned(self))
    }
}

fn path(home: &Home) -> PathBuf {
    home.path().join("state.json")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn state_survives_and_a_newer_file_is_never_overwritten() {
        let (_dir, home) = crate::temporary_home();
        let state = HomeState { strict: true, ..HomeState::load(&home).unwrap() };
        state.save(&home).unwrap();
        assert_eq!(HomeState::load(&home).unwrap(), state);

        std::fs::write(path(&home), r#"{"version":2}"#).unwrap();
        assert!(state.save(&home).unwrap_err().to_string().contains("newer Askfirst"));
        assert_eq!(std::fs::read_to_string(path(&home)).unwrap(), r#"{"version":2}"#);
    }
}
