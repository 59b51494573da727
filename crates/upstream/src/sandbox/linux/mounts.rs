//! Lays a plan out as bubblewrap's mounts.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::CACHE;
use crate::sandbox::plan::{Cache, Plan};

/// The private temporary folder, when the server is allowed to see the real `/tmp`.
const OTHER_TEMPORARY: &str = "/run/askfirst-tmp";

#[derive(Clone, Copy, PartialEq)]
enum Mount {
    Read,
    Write,
    /// An empty folder, made read-only once all inside it is mounted.
    Blank,
    Scratch,
    /// Covers a file.
    Null,
    Proc,
    Dev,
}

/// In order of path, so each comes after whatever holds it.
struct Mounts<'a>(BTreeMap<&'a Path, Mount>);

impl<'a> Mounts<'a> {
    fn over(&self, path: &Path) -> Option<Mount> {
        path.ancestors().find_map(|own| self.0.get(own).copied())
    }

    fn shows(&self, path: &Path) -> bool {
        matches!(self.over(path), Some(Mount::Read | Mount::Write))
    }

    fn of(plan: &'a Plan) -> Self {
        let mut mounts = Self(BTreeMap::new());
        let root = Path::new("/");
        let writes = |path: &Path| plan.write.iter().any(|own| path.starts_with(own));
        mounts.0.extend(
            [("/proc", Mount::Proc), ("/dev", Mount::Dev), ("/run", Mount::Blank)]
                .map(|(path, mount)| (Path::new(path), mount)),
        );
        for path in plan.read.union(&plan.write) {
            let mount = if writes(path) { Mount::Write } else { Mount::Read };
            if mounts.over(path) != Some(mount) && !path.starts_with("/proc") {
                mounts.0.entry(path).or_insert(mount);
            }
        }
        mounts.0.entry(root).or_insert(Mount::Blank);
        for hidden in &plan.hidden {
            // A mount point cannot be renamed, so the server cannot put a folder in its place.
            for parent in hidden.ancestors().skip(1) {
                if mounts.over(parent) == Some(Mount::Write) {
                    mounts.0.insert(parent, Mount::Write);
                }
            }
            if mounts.shows(hidden) {
                mounts.0.insert(hidden, if hidden.is_dir() { Mount::Blank } else { Mount::Null });
            }
        }
        mounts
    }

    /// Returns the private temporary folder.
    fn add_temporary(&mut self) -> &'static Path {
        let usual = Path::new("/tmp");
        let temporary = if self.shows(usual) { Path::new(OTHER_TEMPORARY) } else { usual };
        // Or a write beside a listed folder would seem to work, and be lost.
        let paths: Vec<&Path> = self.0.keys().copied().collect();
        for path in paths {
            if let Some(top) = path.ancestors().find(|own| own.parent() == Some(temporary)) {
                self.0.entry(top).or_insert(Mount::Blank);
            }
        }
        self.0.insert(temporary, Mount::Scratch);
        temporary
    }
}

pub fn options(plan: &Plan) -> Vec<OsString> {
    let mut mounts = Mounts::of(plan);
    let temporary = mounts.add_temporary();
    let mut options = Vec::new();
    let mut add = |option: &str, values: &[&dyn AsRef<OsStr>]| {
        options.push(option.into());
        options.extend(values.iter().map(|value| value.as_ref().to_owned()));
    };
    for (path, mount) in &mounts.0 {
        match mount {
            Mount::Read => add("--ro-bind", &[path, path]),
            Mount::Write => add("--bind", &[path, path]),
            // The new root starts empty.
            Mount::Blank if path.parent().is_none() => {}
            Mount::Blank | Mount::Scratch => add("--tmpfs", &[path]),
            Mount::Null => add("--ro-bind", &[&"/dev/null", path]),
            Mount::Proc => add("--proc", &[path]),
            Mount::Dev => add("--dev", &[path]),
        }
    }
    for (link, target) in plan.links.iter().filter(|(link, _)| !mounts.shows(link)) {
        add("--symlink", &[target, link]);
    }
    match &plan.cache {
        Some(Cache::Own(folder)) => add("--bind", &[folder, &CACHE]),
        Some(Cache::Borrowed(folder)) => {
            add("--overlay-src", &[folder]);
            add("--tmp-overlay", &[&CACHE]);
        }
        None => {}
    }
    let directory = plan.program.directory.canonicalize().unwrap_or_else(|_| "/".into());
    if !mounts.shows(&directory) {
        add("--dir", &[&directory]);
    }
    for (path, _) in mounts.0.iter().filter(|(_, mount)| **mount == Mount::Blank) {
        add("--remount-ro", &[path]);
    }
    add("--chdir", &[&directory]);
    for name in ["TMPDIR", "TMP", "TEMP"] {
        add("--setenv", &[&name, &temporary]);
    }
    add("--setenv", &[&"XDG_CACHE_HOME", &temporary.join(".cache")]);
    options
}
