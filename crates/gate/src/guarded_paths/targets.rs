//! Finds the folders and projects that a call's paths are aimed at, once `..`, `~` and links are
//! resolved. Where a server could take a path in two ways, both count.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use askfirst_core::bounds::{Bound, Form, TargetKind};
use askfirst_inspect::targets::{PathRole, PathUse};

use super::Surroundings;
use super::place::{Place, is_local, without_dots};

/// The user's folder as the targets spell it.
pub fn user_folder(surroundings: &Surroundings) -> String {
    if surroundings.is_elsewhere {
        String::new()
    } else {
        text(&real(surroundings.user().as_ref()))
    }
}

pub fn of_call(paths: &[PathUse], surroundings: &Surroundings, user: &str) -> Vec<Bound> {
    let mut seen = BTreeSet::new();
    let all = paths.iter().flat_map(|path| of_path(path, surroundings, Path::new(user)));
    all.filter(|target| seen.insert(target.clone())).collect()
}

/// The file on this machine that a call's path names, if it can mean only one.
pub fn local_file(spelt: &str, surroundings: &Surroundings) -> Option<PathBuf> {
    let mut places = places(spelt, PathRole::Inside, surroundings).into_iter();
    let only = places.next().filter(|_| places.next().is_none())?;
    (!surroundings.is_elsewhere && is_local(&only)).then_some(only)
}

/// Where a path leads that the person wrote, in a profile or a command. `None` unless it is a full one.
pub fn written(path: &str) -> Option<String> {
    let user = std::env::home_dir()?;
    let full = Path::new(path).strip_prefix("~").map_or(path.into(), |below| user.join(below));
    full.has_root().then(|| text(&real(&full)))
}

fn of_path(
    PathUse { text: spelt, role }: &PathUse,
    surroundings: &Surroundings,
    user: &Path,
) -> Vec<Bound> {
    let kind = if *role == PathRole::Project { TargetKind::Project } else { TargetKind::Folder };
    let bound = |value: String, form| Bound {
        to: (*role == PathRole::Attached).then(String::new),
        ..Bound::new(kind, value, form)
    };
    let places = places(spelt, *role, surroundings);
    if places.is_empty() || places.iter().any(|place| place.to_str().is_none()) {
        return vec![bound(spelt.clone(), Form::Literal)];
    }
    let target = |place: PathBuf| {
        let folder = match role {
            PathRole::Changed | PathRole::Attached => place.parent(),
            PathRole::Inside => Some(&*place),
            PathRole::Project => return bound(text(&place), Form::Usual),
        };
        match folder.filter(|folder| folder.parent().is_some() && *folder != user) {
            Some(folder) => bound(text(folder), Form::Usual),
            None => bound(text(&place), Form::File),
        }
    };
    places.into_iter().map(target).collect()
}

/// None for a path that is relative, or that only a shell would make a full one.
fn places(spelt: &str, role: PathRole, surroundings: &Surroundings) -> BTreeSet<PathBuf> {
    let is_users = Path::new(spelt).starts_with("~");
    let is_address = spelt.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("file:/"));
    let hides_dots = spelt.contains('{') && spelt.contains("..");
    let is_full =
        Path::new(spelt).has_root() || is_address || (is_users && !surroundings.is_elsewhere);
    if !is_full || hides_dots {
        return BTreeSet::new();
    }
    let meanings = surroundings.meanings(spelt).into_iter().filter(|path| path.has_root());
    if surroundings.is_elsewhere {
        return meanings.map(|path| without_dots(&path)).collect();
    }
    let mut places = BTreeSet::new();
    for path in meanings {
        places.extend(Place::all(&path).iter().map(Place::path));
        // What is moved or deleted is a link itself, and not what it leads to.
        if role == PathRole::Changed
            && let Some((folder, name)) = path.parent().zip(path.file_name())
        {
            places.extend(Place::all(folder).iter().map(|folder| folder.path().join(name)));
        }
    }
    places
}

fn real(path: &Path) -> PathBuf {
    Place::all(path).first().map_or(path.to_owned(), Place::path)
}

fn text(path: &Path) -> String {
    let text = path.to_string_lossy();
    // Windows puts this before a path that it has resolved.
    let plain = text.strip_prefix(r"\\?\").filter(|rest| rest.get(1..2) == Some(":"));
    plain.unwrap_or(&text).to_owned()
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_path_is_aimed_at_every_folder_that_it_may_change() {
        let folder = tempfile::tempdir().unwrap();
        let user = folder.path().canonicalize().unwrap();
        for name in ["Notes/May", "Private/deep"] {
            std::fs::create_dir_all(user.join(name)).unwrap();
        }
        symlink(user.join("Private/deep"), user.join("Notes/door")).unwrap();
        symlink(user.join("Private/new"), user.join("Notes/dangling")).unwrap();
        let env = vec![("HOME".into(), user.clone().into())];
        let surroundings = Surroundings { env, ..Surroundings::default() };
        let user = user_folder(&surroundings);
        for (spelt, expected) in [
            ("~/Notes/a.md", "~/Notes"),
            ("~/Notes/May/../new/./a.md", "~/Notes/new"),
            ("~/Notes/../Private/a.md", "~/Private"),
            ("~/Notes/door/a.md", "~/Private/deep"),
            ("~/Notes/door/../a.md", "~/Notes, ~/Private"),
            ("~/Notes/dangling", "~/Notes, ~/Private"),
            ("~/Notes/%2e%2e/Private/a.md", "~/Notes/%2e%2e/Private, ~/Private"),
            ("~/Notes/", "~/Notes File"),
            ("~/.bashrc", "~/.bashrc File"),
            ("/a.md", "/a.md File"),
            ("Notes/a.md", "Notes/a.md Literal"),
            ("$HOME/Notes/a.md", "$HOME/Notes/a.md Literal"),
        ] {
            let path = PathUse { text: spelt.to_owned(), role: PathRole::Changed };
            let shown = |target: Bound| {
                format!("{} {:?}", target.shown(&user), target.form).replace(" Usual", "")
            };
            let targets: Vec<String> =
                of_call(&[path], &surroundings, &user).into_iter().map(shown).collect();
            assert_eq!(targets.join(", "), expected, "{spelt}");
        }
    }
}
