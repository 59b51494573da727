//! What `protect` or `unprotect` would do, and doing it.

use std::fs::File;
use std::path::PathBuf;

use askfirst_core::digest::Digest;

use crate::backups::{Backups, Pair};
use crate::hosts::hooks::HOOKS;
use crate::protected::Protected;
use crate::{Config, Host, HostsError, Key, Keys, Machine, Place, Result, file};

/// Plans and applies edits for one installation.
pub struct Editor<'a> {
    pub machine: &'a Machine,
    /// Where the backups and the list of what is protected are kept.
    pub directory: PathBuf,
    pub keys: &'a dyn Keys,
}

pub struct Plan {
    pub changes: Vec<Change>,
    /// Servers that stay as they are.
    pub left: Vec<Left>,
    /// Project files that would change, but that git tracks.
    pub tracked: Vec<Place>,
    /// Files that cannot be read.
    pub errors: Vec<HostsError>,
    /// Files that their own host will not read as they were meant, each with a sentence.
    pub warnings: Vec<(PathBuf, String)>,
    pub(crate) protected: Protected,
}

pub struct Left {
    pub place: Place,
    pub server: String,
    /// A clause.
    pub reason: String,
    /// Whether this should have worked, as opposed to being out of Askfirst's reach.
    pub is_failure: bool,
}

/// The edit of one file.
pub struct Change {
    pub before: Config,
    pub after: Config,
    /// The host's names for the servers that change.
    pub servers: Vec<String>,
    /// Keys that leave the file, which the caller stores first; or that return to it.
    pub keys: Vec<Key>,
    /// The server whose extension this switches off, or on again.
    pub switched: Option<String>,
    /// The file that has to be written first, or this one is not.
    pub follows: Option<PathBuf>,
    /// Whether the file goes, as Askfirst made it and nothing else is in it.
    pub removes: bool,
    /// `before`, without the keys that leave.
    pub(crate) previous: Config,
    pub(crate) shown: String,
    pub(crate) pair: Option<Pair>,
}

impl Change {
    pub(crate) fn new(before: Config, after: Config) -> Self {
        let (previous, shown) = (before.clone(), after.text.clone());
        let (servers, keys, switched, follows, removes, pair) = Default::default();
        Self { before, after, servers, keys, switched, follows, removes, previous, shown, pair }
    }

    /// Whether Askfirst's hook comes, goes or is mended.
    pub fn has_hook(&self) -> bool {
        self.before.value[HOOKS] != self.after.value[HOOKS]
            || self.before.value["version"] != self.after.value["version"]
    }

    /// The file before and after, to be shown. A key that returns is still its placeholder.
    pub fn texts(&self) -> (&str, &str) {
        (&self.before.text, &self.shown)
    }
}

impl Plan {
    pub(crate) fn new(protected: Protected) -> Self {
        let (changes, left, tracked, errors, warnings) = Default::default();
        Self { changes, left, tracked, errors, warnings, protected }
    }

    /// Stands for the entries and hooks before and after. The rest of a file does not count, as some hosts
    /// rewrite theirs every few seconds.
    pub fn id(&self) -> Digest {
        let configs = self.changes.iter().flat_map(|change| [&change.before, &change.after]);
        Digest::of_parts(configs.flat_map(|config| {
            let entries = config.servers().into_iter().map(|server| {
                let entry = config.entry(&server.path).value;
                format!("{:?} {:?} {entry}", config.place.path, server.path)
            });
            entries.chain([format!("{:?} {}", config.place.path, config.value[HOOKS])])
        }))
    }

    pub(crate) fn leave(&mut self, config: &Config, path: &[String], reason: &str, failed: bool) {
        let (place, server) = (config.place.clone(), path.last().cloned().unwrap_or_default());
        self.left.push(Left { place, server, reason: reason.to_owned(), is_failure: failed });
    }

    /// Leaves the entries whose edit did not come out as meant, and names the others.
    pub(crate) fn settle(
        &mut self,
        before: &Config,
        after: &Config,
        failed: &[Vec<String>],
    ) -> Vec<String> {
        for path in failed {
            let reason = "its entry cannot be edited without changing another; write it out in \
                          full, without anchors";
            self.leave(before, path, reason, true);
        }
        let changed = before.servers().into_iter();
        changed
            .filter(|server| before.entry(&server.path).value != after.entry(&server.path).value)
            .map(|server| server.name)
            .collect()
    }
}

impl Editor<'_> {
    /// Every config on the machine, with those that were protected by name.
    pub fn places(&self) -> Result<Vec<Place>> {
        self.places_of(None)
    }

    pub fn places_of(&self, host: Option<Host>) -> Result<Vec<Place>> {
        Ok(self.machine.places(host, &Protected::load(&self.directory)?.places))
    }

    /// Whether the last thing that Askfirst did to the file was to protect it.
    pub fn has_protected(&self, place: &Place) -> bool {
        Backups::new(&self.directory, place).has_pair()
    }

    /// Keeps other Askfirst processes from planning and applying until the file is dropped.
    pub fn lock(&self) -> Result<File> {
        let path = self.directory.join("lock");
        askfirst_disk::create_private_dir(&self.directory)
            .and_then(|()| File::create(&path))
            .and_then(|file| file.lock().map(|()| file))
            .map_err(|error| file::unwritable(&path, &error))
    }

    /// Carries out one of a plan's changes, and says where the backup is. An error means that the
    /// file is as it was, so the caller may drop the keys that it stored for it.
    pub fn apply(&self, plan: &Plan, change: &Change) -> Result<PathBuf> {
        let place = &change.before.place;
        let backups = Backups::new(&self.directory, place);
        plan.protected.save(&self.directory)?;
        let backup = backups.save_previous(&change.previous)?;
        if change.before.text.is_empty() {
            backups.note_if_missing()?;
        }
        if change.removes {
            file::remove(&place.path, &change.before.bytes(), backups.missing_folders())?;
            backups.forget_missing();
        } else {
            file::replace(&place.path, &change.before.bytes(), &change.after.bytes())?;
        }
        // These only supply the old spelling, and unprotecting works without them.
        let _ = backups.save_pair(change.pair.as_ref());
        Ok(backup)
    }
}
