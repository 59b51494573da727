//! Finds the links in plain text, Markdown and HTML: whatever a reader's program would let them
//! click, or would fetch for a preview.

use std::borrow::Cow;

use super::found::Collector;
use super::vocabulary::VOCABULARY;
use super::{person, site};
use crate::text::is_hidden;

/// What ends a link's path in Markdown, HTML or a sentence.
const AFTER_PATH: [char; 11] = ['<', '>', '"', '\'', '(', ')', '[', ']', '|', ',', '`'];
/// Punctuation beyond ASCII that follows a link in a sentence.
const CLOSING: &str = "”’»…—–，、）」！？；：";

pub(super) fn collect(text: &str, found: &mut Collector) {
    let text = without_entities(text);
    let bytes = text.as_bytes();
    let mut done = 0;
    while let Some(mark) = memchr::memchr2(b'.', b':', &bytes[done..]).filter(|_| !found.is_full())
    {
        let mark = done + mark;
        let before = bytes[done..mark].iter().rposition(u8::is_ascii_whitespace);
        let start = before.map_or(done, |space| done + space + 1);
        let after = bytes[mark..].iter().position(u8::is_ascii_whitespace);
        done = after.map_or(bytes.len(), |space| mark + space);
        if mark + 1 < done {
            in_word(&text[start..done], found);
        }
    }
}

/// Whether text is a host, with or without a path, and nothing else.
pub(super) fn is_bare_address(text: &str) -> bool {
    let (name, rest) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
    !name.starts_with('.')
        && (rest.is_empty() || rest.starts_with(['/', ':', '?']))
        && is_bare_host(name, rest)
}

fn in_word(word: &str, found: &mut Collector) {
    let (mut at, mut path_end, mut without_user_until) = (0, 0, 0);
    while let Some(start) = word[at..].find(is_in_name).filter(|_| !found.is_full()) {
        let start = at + start;
        at = end_of(word, start, |c| !is_in_name(c));
        let (before, name, rest) = (&word[..start], &word[start..at], &word[at..]);
        let letters = name.bytes().rev().take_while(u8::is_ascii_alphanumeric).count();
        let scheme = &name[name.len() - letters..];
        let is_web = ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
        if rest.starts_with("://") || (is_web && rest.starts_with(':') && rest.len() > 1) {
            let (link, mut host) = (at - letters, end_of(word, at + 1, |c| c != '/' && c != '\\'));
            if host >= without_user_until {
                without_user_until = end_of(word, host, |c| "/?#<>\"".contains(c));
                host += word[host..without_user_until].rfind('@').map_or(0, |user| user + 1);
            }
            at = end_of_host(word, host);
            let address = word[link..at].trim_end_matches(['.', ':', '_', '。']);
            // An address that is not understood is covered only with its path.
            let has_host = site::host(address).is_some();
            if !has_host {
                at = end_of(word, at, |c| AFTER_PATH.contains(&c));
            }
            if at > host {
                found.add(site::of(if has_host { address } else { &word[link..at] }));
            }
        } else if scheme.eq_ignore_ascii_case("mailto") && rest.starts_with(':') {
            let end = end_of(word, at, |c| c != ',' && (c == '?' || AFTER_PATH.contains(&c)));
            person::all(word[at + 1..end].trim_end_matches('.')).for_each(|it| found.add(it));
            at = end;
            continue;
        } else {
            let name = name.trim_matches(['.', '_', '-']);
            let is_mail =
                (before.ends_with('@') && !rest.starts_with('/')) || rest.starts_with('@');
            let is_link =
                (before.ends_with("//") && name.contains('.')) || is_bare_host(name, rest);
            if start < path_end || is_mail || !is_link {
                continue;
            }
            let port =
                rest.strip_prefix(':').map_or(0, |it| end_of(it, 0, |c| !c.is_ascii_digit()));
            let port = &rest[..if port > 0 { port + 1 } else { 0 }];
            found.add(site::of(&[name, port].concat()));
            at += port.len();
        }
        if at >= path_end && word[at..].starts_with(['/', '?', '#']) {
            path_end = end_of(word, at, |c| AFTER_PATH.contains(&c) || c.is_whitespace());
        }
    }
}

fn end_of(text: &str, from: usize, ends: impl Fn(char) -> bool) -> usize {
    text[from..].find(ends).map_or(text.len(), |length| from + length)
}

/// Takes in what could carry the host on for some reader, so that such a host is not understood.
fn end_of_host(word: &str, start: usize) -> usize {
    let start = match word[start..].strip_prefix('[') {
        Some(_) => {
            let end = end_of(word, start + 1, |c| !c.is_ascii_hexdigit() && c != ':' && c != '.');
            end + usize::from(word[end..].starts_with(']'))
        }
        None => start,
    };
    end_of(word, start, |c| match c {
        _ if c.is_ascii() => !c.is_ascii_alphanumeric() && !"-_.:%\\".contains(c),
        _ => c.is_whitespace() || CLOSING.contains(c),
    })
}

/// Scripts that are written without spaces end a name.
fn is_in_name(c: char) -> bool {
    (c.is_alphanumeric() && c < '\u{2e80}') || matches!(c, '-' | '_' | '.') || is_hidden(c)
}

/// `notes.md` is a file, though `.md` is a country. With `www.` or a path it is a link.
fn is_bare_host(name: &str, rest: &str) -> bool {
    let Some((first, ending)) = name.rsplit_once('.') else { return false };
    if name.parse::<std::net::Ipv4Addr>().is_ok() {
        return rest.starts_with(['/', ':']);
    }
    let is_www = first.get(..4).is_some_and(|it| it.eq_ignore_ascii_case("www."));
    let could_end = ending.starts_with("xn--")
        || (ending.chars().count() > 1 && ending.chars().all(char::is_alphabetic));
    let has_path = rest.starts_with('/') && could_end && !VOCABULARY.is("extension", ending);
    // A missing space, as in "done.It works", leaves a capital.
    let is_sentence = ending.starts_with(char::is_uppercase)
        && ending.ends_with(char::is_lowercase)
        && !ending.eq_ignore_ascii_case("com");
    let is_known = VOCABULARY.is("domain", ending) && !is_sentence && !rest.starts_with('(');
    !first.is_empty() && !first.ends_with('.') && (is_www || has_path || is_known)
}

/// Reads `&#46;` and its like, with which HTML and Markdown can spell any part of a link.
fn without_entities(text: &str) -> Cow<'_, str> {
    let mut parts = text.split('&');
    let first = parts.next().unwrap_or_default();
    if first.len() == text.len() {
        return text.into();
    }
    let mut plain = first.to_owned();
    for part in parts {
        let (c, rest) = entity(part).unwrap_or(('&', part));
        // A browser drops these from an address.
        plain.extend(Some(c).filter(|c| !matches!(c, '\t' | '\n' | '\r')));
        plain.push_str(rest);
    }
    plain.into()
}

fn entity(text: &str) -> Option<(char, &str)> {
    const NAMED: [(&str, char); 8] = [
        ("period;", '.'),
        ("colon;", ':'),
        ("sol;", '/'),
        ("bsol;", '\\'),
        ("commat;", '@'),
        ("shy;", '\u{ad}'),
        ("Tab;", '\t'),
        ("NewLine;", '\n'),
    ];
    let Some(number) = text.strip_prefix('#') else {
        return NAMED.iter().find_map(|(name, c)| Some((*c, text.strip_prefix(name)?)));
    };
    let (number, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |hex| (hex, 16));
    let (digits, rest) = number.split_at(end_of(number, 0, |c| !c.is_digit(radix)));
    let c = char::from_u32(u32::from_str_radix(digits, radix).ok()?)?;
    Some((c, rest.strip_prefix(';').unwrap_or(rest)))
}
