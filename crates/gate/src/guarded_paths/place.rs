//! Where a path leads once `..` and links are resolved, and how two such places lie to each other.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use askfirst_core::effects::Effects;
use askfirst_core::profile::Pattern;
use askfirst_inspect::paths::Use;
use unicode_normalization::UnicodeNormalization as _;

/// No system follows more links, or takes a longer path.
const MOST_LINKS: usize = 64;
const LONGEST: usize = 64 << 10;

pub struct Place {
    /// The longest start of it that is on the disk.
    existing: PathBuf,
    missing: Vec<OsString>,
    /// Each name as the loosest file system compares it.
    names: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// It is the other place, or lies below it.
    Within,
    Above,
    Apart,
}

impl Place {
    /// As written, with its links followed, and as the system takes `..` after a link.
    pub fn all(path: &Path) -> Vec<Self> {
        let plain = without_dots(path);
        let mut places = vec![Self::followed(&plain)];
        if places[0].path() != plain {
            let first = &places[0];
            places.push(Self {
                existing: first.existing.clone(),
                missing: first.missing.clone(),
                names: names(&plain),
            });
        }
        if path.components().any(|part| part == Component::ParentDir) {
            places.push(Self::followed(path));
        }
        places
    }

    /// For a path that exists and has no link in it.
    pub fn real(path: &Path) -> Self {
        Self { existing: path.to_owned(), missing: Vec::new(), names: names(path) }
    }

    fn followed(path: &Path) -> Self {
        let parts = |path: &Path| -> Vec<OsString> {
            path.components().rev().map(|part| part.as_os_str().to_owned()).collect()
        };
        let (mut existing, mut missing) = (PathBuf::new(), Vec::new());
        let (mut rest, mut links) = (parts(path), 0);
        let may_look = is_local(path) && path.as_os_str().len() <= LONGEST;
        while let Some(part) = rest.pop() {
            let next = if missing.is_empty() { existing.join(&part) } else { PathBuf::new() };
            if part == ".." {
                if missing.pop().is_none() {
                    existing.pop();
                }
            } else if part == "." {
            } else if !missing.is_empty() || !may_look {
                missing.push(part);
            } else if !next.has_root() {
                // A drive's letter, before its root.
                existing = next;
            } else {
                match next.symlink_metadata() {
                    Ok(own) if own.is_symlink() && links < MOST_LINKS => {
                        links += 1;
                        rest.extend(next.read_link().iter().flat_map(|target| parts(target)));
                    }
                    Ok(_) => existing = next,
                    Err(_) => missing.push(part),
                }
            }
        }
        // Windows has short names too, such as ASKFIR~1.
        if cfg!(windows) && may_look {
            existing = existing.canonicalize().unwrap_or(existing);
        }
        let names = names(&existing.join(missing.iter().collect::<PathBuf>()));
        Self { existing, missing, names }
    }

    pub fn path(&self) -> PathBuf {
        self.existing.iter().chain(self.missing.iter().map(|name| &**name)).collect()
    }

    pub fn existing(&self) -> &Path {
        &self.existing
    }

    pub fn exists(&self) -> bool {
        self.missing.is_empty()
    }

    pub fn is_folder(&self) -> bool {
        self.exists() && self.existing.is_dir()
    }

    pub fn is_file(&self) -> bool {
        self.exists() && !self.existing.is_dir()
    }

    pub fn holds(&self, below: impl AsRef<Path>) -> bool {
        self.exists() && self.existing.join(below).symlink_metadata().is_ok()
    }

    /// Where a source would land if this is a folder.
    pub fn with(&self, source: &Self) -> Self {
        let names = self.names.iter().chain(source.names.last()).cloned().collect();
        Self { existing: PathBuf::new(), missing: Vec::new(), names }
    }

    pub fn ends_with(&self, name: &str) -> bool {
        self.names.last().is_some_and(|last| last.eq_ignore_ascii_case(name))
    }

    /// Whether some folders, such as `.cursor/mcp.json`, stand anywhere in it.
    pub fn has_within(&self, run: &str) -> bool {
        let is_run =
            |own: &[String]| own.iter().zip(run.split('/')).all(|(a, b)| a.eq_ignore_ascii_case(b));
        self.names.windows(run.split('/').count()).any(is_run)
    }

    /// A name with a wildcard stands for all that it matches.
    pub fn relation(&self, other: &Self) -> Relation {
        for (depth, name) in other.names.iter().enumerate() {
            match self.names.get(depth) {
                None => return Relation::Above,
                Some(own) if own == name => {}
                // It matches the other only as one of all that is there.
                Some(own) if own == "**" => return Relation::Above,
                Some(own) if own == "*" && depth + 1 == self.names.len() => return Relation::Above,
                Some(own) if matches_wildcard(own, name) => {}
                Some(_) => return Relation::Apart,
            }
        }
        Relation::Within
    }

    /// Whether using this place so would touch `other`. `whole` is whether all below it goes along.
    pub fn affects(&self, other: &Self, used: Use, whole: bool, sources: &[&Self]) -> bool {
        match self.relation(other) {
            Relation::Within => true,
            Relation::Above if used == Use::Destination => {
                let way = &other.names[self.names.len().min(other.names.len() - 1)..];
                let next = other
                    .path()
                    .iter()
                    .nth(other.path().iter().count().saturating_sub(way.len()))
                    .map(PathBuf::from);
                let brings = |source: &&Self| {
                    source.names.last() == way.first()
                        || next.as_ref().is_some_and(|it| source.holds(it))
                };
                sources.iter().any(brings)
            }
            Relation::Above => whole,
            Relation::Apart => false,
        }
    }
}

pub fn is_folder(path: &Path) -> bool {
    is_local(path) && path.is_dir()
}

/// Looking at a network path would sign in to whichever machine it names.
pub fn is_local(path: &Path) -> bool {
    use std::path::Prefix;
    let Some(Component::Prefix(prefix)) = path.components().next() else { return true };
    matches!(prefix.kind(), Prefix::Disk(_) | Prefix::VerbatimDisk(_))
}

fn matches_wildcard(pattern: &str, name: &str) -> bool {
    let choices = pattern.split_once('{').and_then(|(start, rest)| {
        let (choices, end) = rest.split_once('}')?;
        Some(choices.split(',').map(|choice| format!("{start}{choice}{end}")).collect())
    });
    let patterns: Vec<String> = choices.unwrap_or_else(|| vec![pattern.to_owned()]);
    pattern.len() <= 255
        && pattern.contains(['*', '?', '[', '{'])
        && patterns.into_iter().any(|own| Pattern::Glob(own).matches(name, Effects::NONE))
}

pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            Component::CurDir => {}
            Component::Prefix(_) | Component::RootDir | Component::Normal(_) => plain.push(part),
        }
    }
    plain
}

/// Windows drops a name's last dots and spaces, and reads what follows a colon as a stream of it.
fn names(path: &Path) -> Vec<String> {
    let name = |part: Component<'_>| {
        let Component::Normal(name) = part else { return None };
        let name = name.to_string_lossy();
        let name = if name.is_ascii() { name } else { name.nfc().collect() }.to_lowercase();
        Some(name.split(':').next().unwrap_or_default().trim_end_matches(['.', ' ']).to_owned())
    };
    path.components().filter_map(name).collect()
}
