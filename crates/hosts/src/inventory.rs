//! What the hosts' files hold, for the decisions about a profile that depend on them.

use askfirst_core::names::ProfileName;
use askfirst_core::profile::Aliases;

use crate::backups::Backups;
use crate::protected::Protected;
use crate::{Config, Editor, Place, Result, Server};

/// An entry, and the file that it is in.
pub struct Located {
    pub place: Place,
    pub server: Server,
    pub file: FileState,
}

/// The entries of a file that cannot be read are those that Askfirst last wrote there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileState {
    Read,
    Unreadable,
    /// Deleted, or moved with its project, or on a disk that is not there now.
    Missing,
}

impl Editor<'_> {
    /// Every entry of every host.
    pub fn entries(&self) -> Result<Vec<Located>> {
        let remembered = Protected::load(&self.directory)?.places;
        let missing = remembered.iter().filter(|place| !place.path.exists()).cloned();
        let mut places = self.machine.places(None, &remembered);
        places.retain(|place| place.path.exists());
        let mut entries = Vec::new();
        for place in places.into_iter().chain(missing) {
            let last_written = || Some(Backups::new(&self.directory, &place).pair()?.protected);
            let (config, file) = match Config::read(&place) {
                Ok(config) => (Some(config), FileState::Read),
                Err(_) if place.path.exists() => (last_written(), FileState::Unreadable),
                Err(_) => (last_written(), FileState::Missing),
            };
            let servers = config.iter().flat_map(Config::servers);
            entries.extend(servers.map(|server| Located { place: place.clone(), server, file }));
        }
        Ok(entries)
    }

    /// Where the list of what is protected is lost, the entries themselves tell.
    pub fn aliases(&self, profile: &ProfileName) -> Result<Aliases> {
        let mut protected = Protected::load(&self.directory)?;
        if !Protected::exists(&self.directory) {
            for config in self.machine.places(None, &[]).iter().flat_map(Config::read) {
                protected.learn(&config);
            }
        }
        Ok(protected.aliases(profile))
    }
}
