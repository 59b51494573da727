//! Finds what a call's arguments may mean as paths, and what the call would do to each.
//!
//! It errs towards taking text for a path: whoever resolves these only asks whether one leads to a
//! guarded place.

mod commands;

use std::collections::BTreeSet;

use askfirst_wire::Json;

use crate::words::{self, among, among_singular};

const MOST_PATHS: usize = 100_000;
/// Of a text that nothing but its look makes a path.
const LONGEST: usize = 4096;

const PATHS: &str = "path file filename filepath pathname dir directory directories folder uri url \
    location root cwd workdir source src from attachment input archive database db";
const DESTINATIONS: &str = "destination dest dst target to output out new";
const WORKING: &str = "cwd workdir working root base repo repository project workspace";
/// Parameters that hold what is written or said, where a path is only spoken of.
const PROSE: &str = "content text body message description note comment subject title summary \
    string str markdown html thought observation prompt query sql diff patch";
const REMOVING: &str = "move mv rename delete del remove rm rmdir rmtree rd erase unlink trash \
    purge wipe destroy clean shred chmod chown";
const COPYING: &str = "copy cp copytree xcopy robocopy duplicate clone sync rsync scp backup \
    archive compress zip tar pack upload link ln symlink mount";
/// Tools that destroy only what they write over.
const OVERWRITING: &str = "write edit save create update set put patch replace download export";
/// Things that have a path, and are no files.
const NOT_FILES: &str = "cookie route url page webhook header endpoint secret parameter redirect";
/// Parameters that hold a program, whatever the tool is taken to do.
const PROGRAMS: &str = "command cmd script sql query statement";

/// What a tool's effects say of it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Abilities {
    pub changes: bool,
    pub destroys: bool,
    pub runs_code: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Read,
    /// It may be changed, but not all that lies below it.
    Changed,
    /// With all that lies below it.
    Copied,
    /// Moved or deleted, with all that lies below it.
    Removed,
    /// What is moved or copied arrives there.
    Destination,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub text: String,
    pub used: Use,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("It names more paths than the limit of 100,000.")]
pub struct TooManyPaths;

pub fn in_call(
    tool: &str,
    arguments: Json<'_>,
    can: Abilities,
) -> Result<Vec<Mention>, TooManyPaths> {
    let mut verbs = words::of(tool);
    let (mut named, mut bare) = (BTreeSet::new(), BTreeSet::new());
    let (mut programs, mut working) = (Vec::new(), None);
    arguments.strings(|path, string, is_key| {
        let name = if is_key { Vec::new() } else { words::of(&words::nearest_key(path)) };
        let ends = |list| name.last().is_some_and(|word| among_singular(list, word));
        let has = |list| name.iter().any(|word| among_singular(list, word));
        let is_program = ends(PROGRAMS) || (can.runs_code && !is_key && !has(WORKING));
        if (ends(PROSE) && !is_program) || named.len() + programs.len() > MOST_PATHS {
            return;
        }
        let text = string.as_str().unwrap_or_default();
        if ends("action operation op mode") {
            verbs.extend(words::of(&text));
        }
        if is_program {
            programs.push(text.clone());
        }
        let role = Role { is_destination: has(DESTINATIONS), is_working: has(WORKING) };
        if role.is_working && is_rooted(&text) {
            working = Some(text.to_string());
        }
        if is_web_address(&text) || text.trim().is_empty() || ends(PROSE) {
        } else if has(PATHS) || ends("destination dest dst target") || looks_like_path(&text) {
            named.insert((text.into_owned(), role));
        } else if ends("name") && bare.len() < MOST_PATHS {
            bare.insert((text.into_owned(), role));
        }
    });
    // A bare name is a file's only beside a path.
    if !named.is_empty() {
        named.append(&mut bare);
    }
    let said = carrying(verbs.iter().map(String::as_str));
    let overwrites = can.runs_code || verbs.iter().any(|verb| among(OVERWRITING, verb));
    let carrying = said.or((can.destroys && !overwrites).then_some(Use::Removed));
    let carrying = carrying.filter(|_| !verbs.iter().any(|word| among_singular(NOT_FILES, word)));
    let has_source = named.iter().any(|(_, role)| !role.is_destination && !role.is_working);
    let mut found = BTreeSet::new();
    for (text, role) in named {
        let used = match carrying {
            Some(Use::Copied) if !can.changes => Use::Copied,
            _ if !can.changes => Use::Read,
            Some(_) if role.is_destination && has_source => Use::Destination,
            Some(used) if !role.is_working || (!has_source && said.is_some()) => used,
            Some(_) | None => Use::Changed,
        };
        note(&mut found, working.as_deref(), &text, used);
    }
    for program in &programs {
        commands::find(program, working.clone(), can.changes, &mut found);
    }
    if found.len().max(programs.len()) > MOST_PATHS {
        Err(TooManyPaths)
    } else {
        Ok(found.into_iter().collect())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Role {
    is_destination: bool,
    is_working: bool,
}

/// Where the call says which folder it works in, a relative path is taken to lie there. The server
/// may not agree, so it is also looked at by itself, but `.` then carries off no other folder.
fn note(found: &mut BTreeSet<Mention>, working: Option<&str>, text: &str, mut used: Use) {
    if found.len() > MOST_PATHS {
        return;
    }
    if let Some(folder) = working.filter(|folder| !is_rooted(text) && folder.len() <= LONGEST) {
        found.insert(Mention { text: format!("{folder}/{text}"), used });
        used = if matches!(used, Use::Read | Use::Copied) { Use::Read } else { Use::Changed };
    }
    found.insert(Mention { text: text.to_owned(), used });
}

fn is_rooted(text: &str) -> bool {
    text.starts_with(['/', '\\', '~', '$', '%'])
        || text.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:"))
        || matches!(text.as_bytes(), [_, b':', b'/' | b'\\', ..])
}

fn carrying<'a>(words: impl Iterator<Item = &'a str>) -> Option<Use> {
    let used = |word| match word {
        _ if among(REMOVING, word) => Some(Use::Removed),
        _ => among(COPYING, word).then_some(Use::Copied),
    };
    words.filter_map(used).max()
}

fn is_web_address(text: &str) -> bool {
    ["http://", "https://", "data:"].iter().any(|scheme| text.starts_with(scheme))
        && !text.contains("..")
}

fn looks_like_path(text: &str) -> bool {
    let text = text.trim().trim_start_matches(['"', '\'']);
    let starts = is_rooted(text) || text.starts_with('.');
    let is_one_word = text.len() <= LONGEST && !text.contains(char::is_whitespace);
    (starts && (!text.contains('\n') || text.contains("..")))
        || (is_one_word && text.contains(['/', '\\']) && text.contains(char::is_alphabetic))
}
