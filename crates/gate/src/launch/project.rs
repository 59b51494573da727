//! Tells which project a launch line is for, where a host starts one server for several.

use std::path::Path;

use askfirst_core::launch::{Launch, Project};

/// `known` are the server's acknowledged lines, and `directory` is where its host runs it.
///
/// A line is for a further project if it names another folder in place of one that the first lines
/// named. One that only adds a folder, or names none, is for the first.
pub(super) fn of(launch: &Launch, known: &[Launch], directory: &Path) -> Option<Project> {
    if let Some(same) = known.iter().find(|known| known.is_same(launch)) {
        return same.project.clone();
    }
    let own: Vec<&Path> = paths(launch).collect();
    let firsts = || known.iter().filter(|known| known.project.is_none() && known.has_text());
    if firsts().all(|first| paths(first).all(|path| own.contains(&path))) {
        return None;
    }
    let old: Vec<&Path> = firsts().flat_map(paths).collect();
    let new = || own.iter().copied().filter(|path| !old.contains(path));
    let holds_no_old = |folder: &&Path| !old.iter().any(|path| path.starts_with(folder));
    let around = |file| project_around(file, directory).filter(holds_no_old);
    let folder = new().find(|path| path.is_dir()).or_else(|| new().find_map(around))?;
    Some(Project(folder.to_str()?.to_owned()))
}

/// The acknowledged line that differs from this one in nothing but paths within its project.
pub(super) fn twin<'a>(launch: &Launch, known: &'a [Launch]) -> Option<&'a Launch> {
    let folder = launch.project.as_ref()?.folder();
    let is_twin = |known: &&Launch| {
        let mut parts = launch.shown.iter().zip(&known.shown);
        known.project != launch.project
            && known.shown.len() == launch.shown.len()
            && parts.all(|(new, old)| {
                new == old || (new.0 == old.0 && is_moved(&new.1, &old.1, folder))
            })
    };
    known.iter().rfind(is_twin)
}

/// Whether both values are paths after the same flag, and the new one lies in this folder.
fn is_moved(new: &str, old: &str, folder: &Path) -> bool {
    let (Some(to), Some(from)) = (Launch::path_in(new), Launch::path_in(old)) else { return false };
    let flag = |value: &str, path: &Path| value.len() - path.as_os_str().len();
    to.starts_with(folder) && new[..flag(new, to)] == old[..flag(old, from)]
}

fn paths(launch: &Launch) -> impl Iterator<Item = &Path> {
    launch.shown.iter().filter_map(|(_, value)| Launch::path_in(value))
}

/// The host's folder, or else the repository, that holds a file. The user's folder is no project.
fn project_around<'a>(file: &'a Path, directory: &Path) -> Option<&'a Path> {
    let user = std::env::home_dir().unwrap_or_default();
    let folders = || file.ancestors().skip(1).take_while(|folder| !user.starts_with(folder));
    let repository = || folders().find(|folder| folder.join(".git").exists());
    folders().find(|folder| *folder == directory).or_else(repository)
}

#[cfg(test)]
mod tests {
    use askfirst_inspect::secrets::Mask;

    use super::*;

    struct Disk(tempfile::TempDir);

    impl Disk {
        fn new() -> Self {
            let disk = Self(tempfile::tempdir().unwrap());
            for folder in ["shop", "blog/.git", "wiki"] {
                std::fs::create_dir_all(disk.0.path().join(folder)).unwrap();
            }
            disk
        }

        /// `@` stands for the disk's folder. The host runs in `@wiki`.
        fn line(&self, words: &str, known: &[Launch]) -> Launch {
            let root = format!("{}{}", self.0.path().display(), std::path::MAIN_SEPARATOR);
            let parts = words.split(' ').map(|word| ("argument".into(), word.replace('@', &root)));
            let directory = self.0.path().join("wiki");
            let launch = super::super::line::launch(parts.collect(), &directory, &Mask::default());
            Launch { project: of(&launch, known, &directory), ..launch }
        }
    }

    #[test]
    fn a_line_is_for_the_folder_that_has_taken_the_first_ones_place() {
        let disk = Disk::new();
        for (first, next, project, is_twin) in [
            ("git @shop", "git @blog", Some("blog"), true),
            ("git --in=@shop", "git --in=@blog", Some("blog"), true),
            ("sql @shop/a.db", "sql @blog/data/a.db", Some("blog"), true),
            ("sql @shop/a.db", "sql @wiki/a.db", Some("wiki"), true),
            ("git @shop", "git --force @blog", Some("blog"), false),
            ("git --read=@shop", "git --write=@blog", Some("blog"), false),
            ("git @shop", "git --force @shop", None, false),
            ("files @shop", "files @shop @blog", None, false),
            ("node @blog/a.js", "node @blog/b.js", None, false),
            ("mail", "mail --more", None, false),
        ] {
            let known = [disk.line(first, &[])];
            let next = disk.line(next, &known);
            assert_eq!(known[0].project, None);
            assert_eq!(next.project.as_ref().map(Project::name).as_deref(), project, "{next:?}");
            assert_eq!(twin(&next, &known).is_some(), is_twin, "{next:?}");
        }
    }

    #[test]
    fn a_project_stays_the_same_when_the_rest_of_its_line_changes() {
        let disk = Disk::new();
        let mut known = vec![disk.line("git @shop", &[])];
        known.push(disk.line("git @blog", &known));
        assert_eq!(disk.line("git-2 @blog", &known).project, known[1].project);
        assert_eq!(disk.line("git-2 @shop", &known).project, None);
    }
}
