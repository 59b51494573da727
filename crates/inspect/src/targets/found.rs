//! What was found in a call, and the collecting of it.

use indexmap::IndexSet;

use super::{PathRole, PathUse, Target, TargetKind};

const MOST: usize = 10_000;

#[derive(Debug, Clone, Default)]
pub struct Found {
    /// In order of appearance, each once. A folder here is no local path.
    pub targets: Vec<Target>,
    pub paths: Vec<PathUse>,
    /// Attachments that are no local path, such as the id of a file in a drive.
    pub attached: Vec<Target>,
    /// The projects that the call names, a reader's too. Local ones are as they were spelt.
    pub projects: Vec<String>,
    /// It changes something, and fills a password parameter or field.
    pub fills_password: bool,
    /// A card number is in what it sends. A file's content does not count.
    pub holds_card: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("It names more targets than the limit of 10,000. Split it into smaller calls.")]
pub struct TooManyTargets;

/// When a value is a target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Always,
    /// If the call does not say where it acts in any other way.
    WithoutPlace,
    /// If, besides, it has no id or name of what it acts on.
    LastResort,
}

#[derive(Default)]
pub(super) struct Collector {
    /// Each need's targets, with their place in the order of appearance.
    targets: [indexmap::IndexMap<Target, usize>; 3],
    paths: IndexSet<PathUse>,
    attached: IndexSet<Target>,
    projects: IndexSet<String>,
    /// How often anything was added, repeats included.
    pub additions: usize,
    /// A parameter that the server is known to read says where the call acts. One that it may
    /// ignore does not count, or any approved value could be added to hide an item.
    pub has_place: bool,
    /// Such a parameter says what the call acts on.
    pub has_item: bool,
    pub fills_password: bool,
    pub holds_card: bool,
}

impl Collector {
    pub(super) fn add(&mut self, target: Target) {
        self.add_if(Need::Always, target);
    }

    pub(super) fn add_if(&mut self, need: Need, target: Target) {
        self.additions += 1;
        let targets = &mut self.targets[need as usize];
        if targets.len() <= MOST {
            targets.entry(target).or_insert(self.additions);
        }
    }

    pub(super) fn add_path(&mut self, text: &str, role: PathRole) {
        self.additions += 1;
        self.paths.insert(PathUse { text: text.to_owned(), role });
    }

    pub(super) fn attach(&mut self, text: &str) {
        self.additions += 1;
        self.attached.insert(Target::exact(TargetKind::Folder, text));
    }

    pub(super) fn name_project(&mut self, name: &str) {
        if self.projects.len() < MOST {
            self.projects.insert(name.to_owned());
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.targets[Need::Always as usize].len() + self.paths.len() + self.attached.len() > MOST
    }

    pub(super) fn finish(self) -> Result<Found, TooManyTargets> {
        let [mut targets, items, last_resorts] = self.targets;
        if !self.has_place {
            let last_resorts = last_resorts.into_iter().filter(|_| !self.has_item);
            for (target, order) in items.into_iter().chain(last_resorts) {
                targets.entry(target).or_insert(order);
            }
            targets.sort_unstable_by(|_, one, _, other| one.cmp(other));
        }
        if targets.len() + self.paths.len() + self.attached.len() > MOST {
            return Err(TooManyTargets);
        }
        Ok(Found {
            targets: targets.into_keys().collect(),
            paths: self.paths.into_iter().collect(),
            attached: self.attached.into_iter().collect(),
            projects: self.projects.into_iter().collect(),
            fills_password: self.fills_password,
            holds_card: self.holds_card,
        })
    }
}
