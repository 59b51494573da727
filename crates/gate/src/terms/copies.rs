//! Tells whether two servers are one program, started for different projects or accounts.

use std::path::Path;

use askfirst_core::launch::Launch;
use askfirst_core::record::Record;
use askfirst_review::source::Package;

/// One package in any version. Or else one address or command, with the very same tools.
pub(super) fn are_copies(one: &Record, other: &Record) -> bool {
    let Some((first, second)) = one.launches.last().zip(other.launches.last()) else {
        return false;
    };
    let package = |launch: &Launch| Package::of(&launch.words()).map(|it| (it.registry, it.name));
    if let (Some(first), Some(second)) = (package(first), package(second)) {
        return first == second;
    }
    let [tools, others] = [one, other].map(|it| it.latest.iter().map(|seen| &seen.content));
    first.has_text() && without_folders(first) == without_folders(second) && tools.eq(others)
}

/// The line with no folder in it. A file, which has an extension or is the command, keeps its name.
fn without_folders(launch: &Launch) -> Vec<&str> {
    let words = launch.shown.iter().filter_map(|(label, value)| {
        let file = |path: &'_ Path| label == "command" || path.extension().is_some();
        match (label.as_str(), Launch::path_in(value)) {
            ("command" | "argument", Some(path)) => {
                path.file_name().filter(|_| file(path))?.to_str()
            }
            ("command" | "argument" | "url", _) => Some(value.as_str()),
            _ => None,
        }
    });
    words.collect()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn started(line: &str) -> Record {
        let labels = ["command"].into_iter().chain(std::iter::repeat("argument"));
        let shown = labels.zip(line.split(' ')).map(|(label, it)| (label.into(), it.into()));
        let launch = Launch { shown: shown.collect(), ..Launch::unknown() };
        Record { launches: vec![launch], ..Record::default() }
    }

    #[test]
    fn only_one_package_or_one_program_counts_as_a_copy() {
        for (one, other, expected) in [
            ("uvx git-server --repository /a", "uvx git-server==1.2 --repository /b", true),
            ("/a/venv/bin/git-server --in=/a", "/b/venv/bin/git-server --in=/b", true),
            ("node /lib/git.js /a", "node /lib/git.js /b", true),
            ("uvx git-server /a", "uvx gti-server /a", false),
            ("uvx git-server", "npx git-server", false),
            ("node /lib/git.js /a", "node /lib/other.js /a", false),
        ] {
            assert_eq!(are_copies(&started(one), &started(other)), expected, "{one}, {other}");
        }
    }
}
