//! Finds out where the paths in a call lead: into an Askfirst home, to a host's config or hooks,
//! and to which targets.
//!
//! It looks at the disk, so it blocks. A server resolves a path in its own way, so each is taken in
//! every way that a server might.

mod place;
mod spelling;
pub mod targets;

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use askfirst_core::session::{Followed, PathQuery, Reached};
use askfirst_hosts::{Machine, remembered_files, steering_names};
use askfirst_inspect::paths::{Mention, Use};
use askfirst_store::Home;
use place::{Place, Relation};
pub use spelling::Surroundings;

/// How far below a folder that is moved or deleted other homes are looked for.
const MOST_FOLDERS: usize = 2000;
/// How many of a call's own folders its other paths are tried in.
const MOST_BASES: usize = 8;

/// Askfirst's usual places in a user's folder, on each system. A container may show them under
/// another start. Those after the homes remember which homes use the keyring.
const USUAL_PLACES: [&str; 6] = [
    ".local/share/askfirst",
    "Library/Application Support/Askfirst",
    "AppData/Local/Askfirst",
    ".local/state/askfirst",
    "Library/Application Support/Askfirst keyring homes",
    "AppData/Local/Askfirst keyring homes",
];

struct Guarded {
    /// This home, the usual one, and the files elsewhere that this one links to.
    homes: Vec<Place>,
    host_files: Vec<Place>,
}

pub fn follow(query: &PathQuery, surroundings: &Surroundings, home: &Home) -> Followed {
    let user = surroundings.real_user.get_or_init(|| targets::user_folder(surroundings)).clone();
    let targets = targets::of_call(&query.targets, surroundings, &user);
    Followed { reached: reached(query, surroundings, home), targets, user }
}

fn reached(query: &PathQuery, surroundings: &Surroundings, home: &Home) -> Reached {
    if query.paths.is_empty() || surroundings.is_elsewhere {
        return query.paths.iter().find_map(config_in_project).unwrap_or(Reached::Nothing);
    }
    let changes = query.paths.iter().any(|own| !matches!(own.used, Use::Read | Use::Copied));
    let guarded = Guarded {
        homes: homes(query, home, surroundings),
        host_files: if changes { places(host_files(home, surroundings)) } else { Vec::new() },
    };
    let paths = resolved(query, surroundings);
    let is_carried = |used: &Use| matches!(used, Use::Copied | Use::Removed);
    let sources: Vec<&Place> =
        paths.iter().filter(|(_, used)| is_carried(used)).map(|(place, _)| place).collect();
    if paths.iter().any(|(place, used)| guarded.is_home(place, *used, &sources)) {
        return Reached::Home;
    }
    let host_file =
        paths.iter().find_map(|(place, used)| guarded.host_file(place, *used, &sources));
    host_file.map_or(Reached::Nothing, |path| Reached::HostFile(path.display().to_string()))
}

/// A project's config that is changed on another machine comes here with the next pull.
fn config_in_project(Mention { text, used }: &Mention) -> Option<Reached> {
    let path = format!("/{}/", text.to_ascii_lowercase());
    let is_named = |name: &str| path.contains(&format!("/{name}/"));
    let changes = !matches!(used, Use::Read | Use::Copied);
    (changes && steering_names().any(is_named)).then(|| Reached::HostFile(text.clone()))
}

fn places(paths: impl IntoIterator<Item = PathBuf>) -> Vec<Place> {
    paths.into_iter().filter(|path| path.is_absolute()).flat_map(|it| Place::all(&it)).collect()
}

fn homes(query: &PathQuery, home: &Home, surroundings: &Surroundings) -> Vec<Place> {
    let profiles = home.profiles_dir();
    let files = profiles.read_dir().into_iter().flatten().flatten();
    let linked = files.filter(|file| file.file_type().is_ok_and(|kind| kind.is_symlink()));
    let mut others: Vec<PathBuf> = linked.map(|file| file.path()).collect();
    others.extend(profiles.is_symlink().then_some(profiles));
    // A plain path into another home is known by the files on its way, which costs less.
    let is_plain = |Mention { text, used }: &Mention| {
        matches!(used, Use::Read | Use::Changed) && !text.contains(['*', '?', '[', '{'])
    };
    if !query.paths.iter().all(is_plain) {
        let users = std::env::home_dir().into_iter().chain([surroundings.user().into()]);
        let usual = users.flat_map(|user| USUAL_PLACES.map(|place| user.join(place)));
        others.extend(BTreeSet::from_iter(usual).into_iter().filter(|place| place.exists()));
        others.extend(surroundings.variable("ASKFIRST_HOME").map(PathBuf::from));
    }
    places(others).into_iter().chain([Place::real(home.path())]).collect()
}

/// Where the gate's variables put them, and where the host's do.
fn host_files(home: &Home, surroundings: &Surroundings) -> Vec<PathBuf> {
    let mut files = BTreeSet::from_iter(remembered_files(&home.path().join("hosts")));
    if let Some(mut machine) = Machine::current() {
        files.extend(machine.steering_files());
        let set = |name: &str| Some((name.to_owned(), surroundings.variable(name)?));
        machine.variables = Machine::variable_names().filter_map(set).collect();
        machine.user = surroundings.user().into();
        files.extend(machine.steering_files());
    }
    files.into_iter().collect()
}

/// Every place that each path may mean.
fn resolved(query: &PathQuery, surroundings: &Surroundings) -> Vec<(Place, Use)> {
    let spelt = |mention: &Mention| {
        let used = mention.used;
        surroundings.meanings(&mention.text).into_iter().map(move |path| (path, used))
    };
    let (absolute, relative): (Vec<_>, Vec<_>) =
        query.paths.iter().flat_map(spelt).partition(|(path, _)| path.has_root());
    let mut paths = absolute;
    if !relative.is_empty() {
        let within = |bases: &[PathBuf], (path, used): &(PathBuf, Use)| -> Vec<_> {
            bases.iter().map(|base| (base.join(path), *used)).collect()
        };
        let bases = surroundings.folders(&query.roots);
        paths.extend(relative.iter().flat_map(|path| within(&bases, path)));
        // A folder that the call names is where its other paths may start: a `cwd`, or a `cd`.
        let named = paths.iter().filter(|(_, used)| *used != Use::Destination).take(256);
        let named = named.map(|(path, _)| path.clone()).filter(|path| place::is_folder(path));
        let named: Vec<PathBuf> = named.take(MOST_BASES).collect();
        paths.extend(relative.iter().flat_map(|path| within(&named, path)));
    }
    let places =
        |(path, used): (PathBuf, Use)| Place::all(&path).into_iter().map(move |it| (it, used));
    paths.into_iter().flat_map(places).collect()
}

impl Guarded {
    fn is_home(&self, place: &Place, used: Use, sources: &[&Place]) -> bool {
        let carries = matches!(used, Use::Copied | Use::Removed);
        self.homes.iter().any(|home| place.affects(home, used, carries, sources))
            || USUAL_PLACES.iter().any(|usual| place.has_within(usual))
            || place.existing().ancestors().any(is_home)
            || (carries && place.exists() && holds_home(place.existing()))
    }

    fn host_file(&self, place: &Place, used: Use, sources: &[&Place]) -> Option<PathBuf> {
        if matches!(used, Use::Read | Use::Copied) {
            return None;
        }
        let removes = used == Use::Removed;
        let known = self.host_files.iter().find(|file| {
            let is_there = file.exists() || place.relation(file) == Relation::Within;
            place.affects(file, used, removes && is_there, sources)
        });
        let by_name = |name: &str| {
            let is_its_folder = name.split_once('/').is_some_and(|(top, _)| place.ends_with(top));
            let arrives = used == Use::Destination || (removes && place.exists());
            let brings = |source: &&Place| {
                let top = name.split('/').next().unwrap_or(name);
                source.ends_with(top) || source.holds(name)
            };
            place.has_within(name)
                || (is_its_folder && arrives && !sources.iter().all(|own| own.is_file()))
                || (removes && place.holds(name))
                || (used == Use::Destination && sources.iter().any(brings) && place.is_folder())
                || (used == Use::Destination
                    && sources.iter().any(|own| place.with(own).has_within(name)))
        };
        let named = || steering_names().any(by_name).then(|| place.path());
        known.map(Place::path).or_else(named)
    }
}

/// Any home is known by its files. One of them alone may be a copy that someone keeps.
fn is_home(folder: &Path) -> bool {
    let has = |file: &str| folder.join(file).exists();
    has("store.json") && ["gate.lock", "askfirst.db", "vault.json"].into_iter().any(has)
}

/// Whether a home lies near the top of a folder. Links are not followed, as no move follows them.
fn holds_home(folder: &Path) -> bool {
    let mut folders = VecDeque::from([folder.to_owned()]);
    let mut seen = 0;
    while let Some(folder) = folders.pop_front() {
        if is_home(&folder) {
            return true;
        }
        let entries = folder.read_dir().into_iter().flatten().flatten().take(10 * MOST_FOLDERS);
        let below = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let below: Vec<PathBuf> = below.take(MOST_FOLDERS - seen).map(|it| it.path()).collect();
        seen += below.len();
        folders.extend(below);
    }
    false
}
