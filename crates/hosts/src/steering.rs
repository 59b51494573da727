//! The files that tell a host which servers to start and which hooks to run. Whoever can change one
//! can run code, or take Askfirst out of the way.

use std::path::{Path, PathBuf};

use crate::protected::Protected;
use crate::{Host, Machine};

/// Such files and folders, wherever they are: in the user's folder or in any project.
pub fn steering_names() -> impl Iterator<Item = &'static str> {
    Host::ALL.into_iter().flat_map(|host| host.facts().steering.anywhere).copied()
}

/// The configs that have been protected, which may lie anywhere. `directory` is the [`Editor`]'s.
///
/// [`Editor`]: crate::Editor
pub fn remembered_files(directory: &Path) -> Vec<PathBuf> {
    let places = Protected::load(directory).map(|it| it.places).unwrap_or_default();
    places.into_iter().map(|place| place.path).collect()
}

impl Machine {
    /// Those outside projects, whether or not they exist, and wherever a variable has moved them.
    pub fn steering_files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = steering_names().map(|name| self.user.join(name)).collect();
        let managed = Host::ALL.into_iter().flat_map(|host| host.facts().steering.managed);
        files.extend(managed.map(|file| self.root.join(file)));
        for place in self.fixed_places() {
            let beside = (place.host.facts().steering.beside)(self, &place.path, &place.scope);
            files.extend(beside.map(|name| place.path.with_file_name(name)));
            files.push(place.path);
        }
        files
    }
}
