//! Finds the paths in a shell line or a program, and which of them it moves, copies or deletes.

use std::collections::BTreeSet;

use super::{Mention, Use, carrying, is_rooted, is_web_address, looks_like_path, note};
use crate::words::{self, among};

const REMOVERS: &str =
    "rm mv rmdir shred trash chmod chown del rd remove-item move-item rename-item";
const COPIERS: &str = "cp rsync scp tar zip 7z ln xcopy robocopy copy-item compress-archive";
/// Programs whose last word is a destination.
const PAIRED: &str = "mv cp rsync scp ln xcopy robocopy move-item copy-item";
/// Words that come before the program that does the work.
const LAUNCHERS: &str =
    "sudo doas env nohup time xargs exec command then do sh bash zsh cmd powershell pwsh";

/// `working` is the folder that it starts in, if the call says.
pub(super) fn find(
    code: &str,
    mut working: Option<String>,
    changes: bool,
    found: &mut BTreeSet<Mention>,
) {
    let plain = if changes { Use::Changed } else { Use::Read };
    for command in code.split([';', '|', '&', '\n']) {
        let is_sign = |c: char| c.is_whitespace() || "\"'`()<>=,".contains(c);
        let cut: Vec<&str> = command.split(is_sign).filter(|word| !word.is_empty()).collect();
        let joined =
            shlex::split(&command.replace(['<', '>', '=', '(', ')', '`'], " ")).unwrap_or_default();
        let quoted: Vec<&str> = command.split(['"', '\'']).skip(1).step_by(2).collect();
        let words = || joined.iter().map(String::as_str).chain(cut.iter().copied());
        for word in words().chain(quoted.iter().copied()) {
            if looks_like_path(word) && !is_web_address(word) {
                note(found, working.as_deref(), word, plain);
            }
        }
        let program = program(command, &cut);
        if program == "cd" {
            let folder = joined.last().filter(|last| *last != "cd").map_or("~", String::as_str);
            let within = working.filter(|_| !is_rooted(folder));
            working = Some(within.map_or(folder.to_owned(), |outer| format!("{outer}/{folder}")));
        } else if let Some(used) = used_by(&program, &cut) {
            let last = [joined.last().map(String::as_str), cut.last().copied()];
            for word in words().filter(|word| !word.starts_with('-') && !is_web_address(word)) {
                let arrives = among(PAIRED, &program) && last.contains(&Some(word));
                note(
                    found,
                    working.as_deref(),
                    word,
                    if arrives { Use::Destination } else { used },
                );
            }
        } else if let Some(used) = called(command) {
            // In a program, `/`, `.` and `*` are signs far more often than folders.
            let names = |text: &&str| {
                is_rooted(text) && text.contains(|c: char| c.is_alphabetic() || c == '~')
            };
            for path in quoted.into_iter().filter(names) {
                note(found, working.as_deref(), path, used);
            }
        }
    }
}

/// In lower case, without its folder.
fn program(command: &str, words: &[&str]) -> String {
    let assignments = command.split_whitespace().take_while(|word| word.contains('=')).count();
    let names = words.iter().skip(2 * assignments).take(8).filter(|word| !word.starts_with('-'));
    let mut names =
        names.map(|word| word.rsplit(['/', '\\']).next().unwrap_or(word).to_ascii_lowercase());
    names.find(|name| !among(LAUNCHERS, name)).unwrap_or_default()
}

fn used_by(program: &str, words: &[&str]) -> Option<Use> {
    let removes = among(REMOVERS, program) || (program == "find" && words.contains(&"-delete"));
    if removes { Some(Use::Removed) } else { among(COPIERS, program).then_some(Use::Copied) }
}

/// What the functions that a statement calls do, by their names: `shutil.rmtree(`, `fs.rmSync(`.
fn called(statement: &str) -> Option<Use> {
    let name = |(at, _): (usize, &str)| {
        let letters = statement[..at].bytes().rev().take(32).take_while(u8::is_ascii_alphabetic);
        words::of(&statement[at - letters.count()..at])
    };
    let names: Vec<String> = statement.match_indices('(').flat_map(name).collect();
    carrying(names.iter().map(String::as_str))
}
