//! Finds the credentials among what a server is given: its variables, headers, arguments and address.

use std::ops::Range;

use super::formats;
use super::labelled::{self, Context, Found, judge, scheme_length};
use super::names::{Naming, last_name};
use super::shape::{self, is_generated};
use crate::words::among;

/// Programs whose own `-p` names a package, a version or a port.
const RUNNERS: &str = "npx bunx pnpx pnpm yarn npm uv uvx pipx docker podman cargo mkdir ssh";

/// The credentials in a variable or a header, in order and apart.
pub fn in_setting(name: &str, value: &str) -> Vec<Found> {
    within(name, Naming::of(name), value, false)
}

/// The same for a server's own address, where even a UUID in the path is what lets a caller in.
pub fn in_address(address: &str) -> Vec<Found> {
    within("", Naming::Plain, address, true)
}

/// The same for each word of a command line. The first is the program.
pub fn in_command_line<S: AsRef<str>>(words: &[S]) -> Vec<Vec<Found>> {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    let is_mysql = words.iter().any(|word| word.contains("mysql") || word.contains("mariadb"));
    let mut is_runners = false;
    let mut found = Vec::with_capacity(words.len());
    for (index, word) in words.iter().copied().enumerate() {
        let flag = index.checked_sub(1).map_or("", |before| words[before]);
        let password = match (flag, word.strip_prefix("-p")) {
            ("-p" | "-P", _) if !is_runners => Some(0),
            ("-u" | "--user", _) => word.find(':').map(|colon| colon + 1),
            (_, Some(rest)) if is_mysql && !is_runners && rest.len() > 4 => Some(2),
            _ => None,
        };
        let flag = if word.starts_with('-') { "" } else { flag };
        let naming = Naming::of_flag(flag);
        let name = if naming == Naming::Plain { "" } else { flag };
        found.push(match password.and_then(|start| unnamed_password(word, start)) {
            Some(password) => vec![password],
            None => within(name, naming, word, true),
        });
        let program = word.rsplit(['/', '\\']).next().unwrap_or(word);
        if among(RUNNERS, program.split('.').next().unwrap_or(program)) {
            is_runners = true;
        } else if !word.starts_with('-') && !takes_value(flag) && !among("run exec dlx tool", word)
        {
            is_runners = false;
        }
    }
    found
}

fn takes_value(runner_flag: &str) -> bool {
    runner_flag.starts_with('-') && !among("-y --yes -i -t -it --rm --init -q --quiet", runner_flag)
}

/// `-p` also stands for a port, a path, a profile and a project.
fn unnamed_password(word: &str, start: usize) -> Option<Found> {
    let value = &word[start..];
    let is_number = |part: &str| part.len() <= 5 && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_port = value.trim_end_matches("/tcp").split([':', '.']).all(is_number);
    judge(Naming::Secret, value).filter(|_| !is_port && !value.starts_with(['-', '.']))?;
    let is_sure = !shape::is_phrase(value);
    Some(Found { range: start..word.len(), name: "password".to_owned(), is_sure })
}

fn within(name: &str, naming: Naming, value: &str, is_address: bool) -> Vec<Found> {
    let start = scheme_length(value);
    let naming = if start > 0 && naming != Naming::Plain { Naming::Secret } else { naming };
    if let Some(is_sure) = judge(naming, &value[start..]) {
        return vec![Found { range: start..value.len(), name: name.to_owned(), is_sure }];
    }
    let mut found = labelled::find(value, Context::Setting);
    let default = value.strip_suffix('}').and_then(|inside| inside.split_once(":-"));
    let defaults = default.filter(|(_, default)| judge(naming, default).is_some());
    let mut ranges: Vec<Range<usize>> =
        defaults.map(|(before, _)| before.len() + 2..value.len() - 1).into_iter().collect();
    for word in value.split(|c: char| c.is_whitespace() || "\"',;&?#{}[]".contains(c)) {
        let parts = match word.split_once("://") {
            Some((_, address)) => in_path(address, is_address),
            None if naming == Naming::Identifier => Vec::new(),
            None => by_shape(word).into_iter().collect(),
        };
        ranges.extend(parts.into_iter().map(|part| range_in(value, part)));
    }
    if value.contains(' ') {
        let words: Vec<&str> =
            value.split(' ').map(|word| word.trim_matches(['"', '\''])).collect();
        for (word, own) in words.iter().zip(in_command_line(&words)) {
            let start = range_in(value, word).start;
            let passwords = own.into_iter().filter(|own| own.name == "password");
            found.extend(
                passwords.map(|own| Found {
                    range: start + own.range.start..start + own.range.end,
                    ..own
                }),
            );
        }
    }
    found.extend(ranges.into_iter().map(|range| Found::sure(range, "")));
    for own in found.iter_mut().filter(|own| own.name.is_empty()) {
        name.clone_into(&mut own.name);
    }
    joined(found)
}

fn by_shape(word: &str) -> Option<&str> {
    // As Go's database drivers write a login.
    if let Some((login, _)) = word.split_once("@tcp(") {
        let password = login.split_once(':').map(|(_, password)| password);
        return password.filter(|password| judge(Naming::Secret, password).is_some());
    }
    let pair = word.split_once('=').filter(|(_, value)| !value.trim_matches('=').is_empty());
    let (name, value) = pair.unwrap_or(("", word));
    let is_key = is_generated(value) || formats::starts_like_key(value);
    (is_key && Naming::of(last_name(name)) != Naming::Identifier).then_some(value)
}

/// The parts of an address's path that are keys. In a repository's address they are commits.
fn in_path(address: &str, with_uuids: bool) -> Vec<&str> {
    let (authority, path) = address.split_once('/').unwrap_or((address, ""));
    let is_repository = authority.contains("git") || path.contains(".git");
    let is_key = |part: &&str| {
        let is_commit = is_repository && part.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_short_key =
            part.len() >= 16 && shape::is_mixed(part) && !part.contains(['-', '.', '@']);
        !is_commit && (is_generated(part) || is_short_key || (with_uuids && shape::is_uuid(part)))
    };
    if authority.is_empty() { Vec::new() } else { path.split(['/', ':']).filter(is_key).collect() }
}

fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn joined(mut found: Vec<Found>) -> Vec<Found> {
    found.sort_by_key(|own| (own.range.start, own.name.is_empty()));
    found.dedup_by(|later, own| {
        let overlaps = later.range.start < own.range.end;
        if overlaps {
            own.range.end = own.range.end.max(later.range.end);
            own.is_sure |= later.is_sure;
        }
        overlaps
    });
    found
}

/// The text with [`MASKED`](super::MASKED) in place of what was found in it.
pub fn masked(text: &str, found: Vec<Found>) -> String {
    crate::text::spliced(text, found.into_iter().map(|own| (own.range, super::MASKED)))
}
