//! Finds what a call's arguments may mean as paths, and what the call would do to each.
//!
//! It errs towards taking text for a path: whoever resolves these only asks whether one leads to a
//! guarded place.

use std::collections::BTreeSet;

use askfirst_wire::Json;

use crate::words::{self, among, among_singular};

const MOST_PATHS: usize = 100_000;

const PATHS: &str = "path file filename filepath pathname dir directory directories folder uri url \
    location root cwd workdir source src from attachment input archive database db";
const DESTINATIONS: &str = "destination dest dst target to output out new";
const WORKING: &str = "cwd workdir working root base repo repository project workspace";
/// Parameters that hold what is written or said, where a path is only spoken of.
const PROSE: &str = "content text body message description note comment subject title summary \
    string str markdown html thought observation prompt query diff patch";
const REMOVING: &str = "move mv rename delete del remove rm rmdir rmtree rd erase unlink trash \
    purge wipe destroy clean shred chmod chown";
const COPYING: &str = "copy cp copytree xcopy robocopy duplicate clone sync rsync scp backup \
    archive compress zip tar pack upload link ln symlink mount";
/// Tools that destroy only what they write over.
const OVERWRITING: &str = "write edit save create update set put patch replace download export";
/// Commands whose last word is a destination.
const PAIRED: &str = "mv cp rsync scp ln move copy xcopy robocopy";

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
    let mut commands = BTreeSet::new();
    arguments.strings(|path, string, is_key| {
        let name = if is_key { Vec::new() } else { words::of(&words::nearest_key(path)) };
        let ends = |list| name.last().is_some_and(|word| among_singular(list, word));
        let has = |list| name.iter().any(|word| among_singular(list, word));
        if (ends(PROSE) && !can.runs_code) || named.len() + commands.len() > MOST_PATHS {
            return;
        }
        let text = string.as_str().unwrap_or_default();
        if ends("action operation op mode") {
            verbs.extend(words::of(&text));
        }
        if can.runs_code && !has(WORKING) {
            in_command(&text, &mut commands);
        }
        let role = (has(DESTINATIONS), has(WORKING));
        if is_web_address(&text) || text.trim().is_empty() {
            return;
        } else if has(PATHS) || ends("destination dest dst target") || looks_like_path(&text) {
            named.insert((text.into_owned(), role));
        } else if ends("name") && bare.len() < MOST_PATHS {
            bare.insert((text.into_owned(), role));
        }
    });
    if named.len() + commands.len() > MOST_PATHS {
        return Err(TooManyPaths);
    }
    // A bare name is a file's only beside a path.
    if !named.is_empty() {
        named.append(&mut bare);
    }
    let said = carrying(verbs.iter().map(String::as_str));
    let overwrites = can.runs_code || verbs.iter().any(|verb| among(OVERWRITING, verb));
    let carrying = said.or((can.destroys && !overwrites).then_some(Use::Removed));
    let has_source =
        named.iter().any(|(_, (is_destination, is_working))| !is_destination && !is_working);
    let mention = |(text, (is_destination, is_working)): (String, (bool, bool))| {
        let used = match carrying {
            Some(Use::Copied) if !can.changes => Use::Copied,
            _ if !can.changes => Use::Read,
            Some(_) if is_destination && has_source => Use::Destination,
            Some(used) if !is_working || (!has_source && said.is_some()) => used,
            Some(_) | None => Use::Changed,
        };
        Mention { text, used }
    };
    Ok(named.into_iter().map(mention).chain(commands).collect())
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
    let starts = text.starts_with(['/', '\\', '~', '.', '$', '%'])
        || text.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:"))
        || matches!(text.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    let is_one_word = text.len() <= 4096 && !text.contains(char::is_whitespace);
    (starts && (!text.contains('\n') || text.contains("..")))
        || (is_one_word && text.contains(['/', '\\']) && text.contains(char::is_alphabetic))
}

/// The words of a shell line or a program, both as a shell would join them and cut at every sign.
fn in_command(code: &str, found: &mut BTreeSet<Mention>) {
    for command in code.split([';', '|', '&', '\n']) {
        let is_sign = |c: char| c.is_whitespace() || "\"'`()<>=,".contains(c);
        let cut: Vec<&str> = command.split(is_sign).filter(|word| !word.is_empty()).collect();
        let programs = cut.iter().map(|word| word.rsplit(['/', '.']).next().unwrap_or(word));
        let programs: Vec<String> =
            programs.filter(|own| own.len() < 16).flat_map(words::of).collect();
        let carrying = carrying(programs.iter().map(String::as_str));
        let is_paired = programs.iter().any(|program| among(PAIRED, program));
        let takes_names = carrying.is_some() || cut.first() == Some(&"cd");
        let joined =
            shlex::split(&command.replace(['<', '>', '=', '(', ')', '`'], " ")).unwrap_or_default();
        let quoted = command.split(['"', '\'']).skip(1).step_by(2).filter(|own| own.contains(' '));
        let last = joined.last().map(String::as_str);
        for word in joined.iter().map(String::as_str).chain(cut.iter().copied()).chain(quoted) {
            let is_named = takes_names && !word.starts_with('-');
            if found.len() <= MOST_PATHS
                && !is_web_address(word)
                && (is_named || looks_like_path(word))
            {
                let used = match carrying {
                    Some(_) if is_paired && Some(word) == last => Use::Destination,
                    Some(used) => used,
                    None => Use::Changed,
                };
                found.insert(Mention { text: word.to_owned(), used });
            }
        }
    }
}
