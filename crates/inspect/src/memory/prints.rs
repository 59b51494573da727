//! Turns text into fingerprints of its sentence-long runs of words. Letter case, punctuation, line
//! breaks and JSON's escapes make no difference to them.

use std::borrow::Cow;
use std::collections::VecDeque;

use percent_encoding::percent_decode_str;

/// A run is the shortest that has this many tokens, letters and digits, and words among the tokens.
/// That is more than a title, a date or a greeting has.
const FEWEST_TOKENS: usize = 7;
const FEWEST_BYTES: usize = 32;
const FEWEST_WORDS: usize = 5;
const MOST_TOKENS: usize = 14;
/// A longer token is an id or encoded data.
const LONGEST_TOKEN: usize = 40;

pub type Print = u64;

/// One run in the text of a call.
pub struct Run<'a> {
    pub print: Print,
    /// The text from the run's start on.
    pub onward: &'a str,
    /// The print of the link that the run is part of.
    pub link: Option<Print>,
}

/// The prints of a text that was read, in order and without repeats. The words of a link, a path or
/// a mail address are no sentence, so such a thing has one print, of its whole.
pub fn of_read(text: &str) -> Box<[Print]> {
    let text = unescaped(text);
    let (mut prints, mut window) = (Vec::new(), Window::default());
    for (at, chunk) in chunks(&text) {
        if is_address(chunk) {
            window.0.clear();
            prints.extend(link_in(chunk).map(print_of));
        } else {
            window.feed(at, chunk, |print, _| prints.push(print));
        }
    }
    prints.sort_unstable();
    prints.dedup();
    prints.into()
}

/// The runs of a text that is sent, with those that are spelt out inside its links.
pub fn of_sent(text: &str, mut visit: impl FnMut(Run<'_>)) {
    if text.len() < FEWEST_BYTES {
        return;
    }
    let text = unescaped(text);
    let mut window = Window::default();
    for (at, chunk) in chunks(&text) {
        if !is_address(chunk) {
            window.feed(at, chunk, |print, start| {
                visit(Run { print, onward: &text[start..], link: None });
            });
            continue;
        }
        window.0.clear();
        // What surrounds a link must be too short to hold a run of its own.
        let link = link_in(chunk).filter(|link| chunk.len() - link.len() < FEWEST_BYTES);
        let (link, decoded) = (link.map(print_of), percent_decode_str(chunk).decode_utf8_lossy());
        Window::default().feed(0, &decoded, |print, start| {
            visit(Run { print, onward: &decoded[start..], link });
        });
    }
}

fn chunks(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let all = text.split(|c: char| c.is_whitespace() || c == '"').filter(|own| !own.is_empty());
    all.map(|chunk| (chunk.as_ptr().addr() - text.as_ptr().addr(), chunk))
}

/// Scripts that put no space between words make a whole paragraph one chunk.
fn is_address(chunk: &str) -> bool {
    let has_signs = chunk.contains(['@', '?']) && !chunk.ends_with('?')
        || chunk.bytes().filter(|byte| *byte == b'/').count() >= 2;
    has_signs && (chunk.contains("://") || !chunk.chars().any(stands_alone))
}

fn link_in(chunk: &str) -> Option<&str> {
    let rest = chunk.split_once("://").map_or(chunk, |(_, rest)| rest);
    let link = rest.split([')', '<', '>', ']', '\'']).next()?;
    Some(link.trim_end_matches(['.', ',', ';', ':', '!', '/']))
}

fn print_of(link: &str) -> Print {
    link.chars().fold(EMPTY, mixed)
}

const EMPTY: u64 = 0xcbf2_9ce4_8422_2325;

fn mixed(hash: u64, next: impl Into<u64>) -> u64 {
    (hash.rotate_left(23) ^ next.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Whether it belongs to a script without spaces, in which each character counts as a word.
fn stands_alone(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
}

struct Token {
    hash: u64,
    start: usize,
    bytes: usize,
    is_word: bool,
}

/// The latest tokens, newest first.
#[derive(Default)]
struct Window(VecDeque<Token>);

impl Window {
    /// `visit` gets the print and the start of each run that ends in this chunk.
    fn feed(&mut self, offset: usize, chunk: &str, mut visit: impl FnMut(Print, usize)) {
        let mut open: Option<Token> = None;
        for (at, c) in chunk.char_indices() {
            let is_alone = stands_alone(c);
            if is_alone || !c.is_alphanumeric() {
                self.push(open.take(), &mut visit);
            }
            if c.is_alphanumeric() {
                let start = offset + at;
                let token =
                    open.get_or_insert(Token { hash: EMPTY, start, bytes: 0, is_word: true });
                token.hash = c.to_lowercase().fold(token.hash, mixed);
                token.bytes += c.len_utf8();
                token.is_word &= !c.is_numeric();
            }
            if is_alone {
                self.push(open.take(), &mut visit);
            }
        }
        self.push(open, &mut visit);
    }

    fn push(&mut self, token: Option<Token>, visit: &mut impl FnMut(Print, usize)) {
        let Some(token) = token else { return };
        if token.bytes > LONGEST_TOKEN {
            return self.0.clear();
        }
        self.0.truncate(MOST_TOKENS - 1);
        self.0.push_front(token);
        let (mut print, mut bytes, mut words) = (EMPTY, 0, 0);
        for (index, token) in self.0.iter().enumerate() {
            print = mixed(print, token.hash);
            bytes += token.bytes;
            words += usize::from(token.is_word);
            if index + 1 >= FEWEST_TOKENS && bytes >= FEWEST_BYTES && words >= FEWEST_WORDS {
                return visit(print, token.start);
            }
        }
    }
}

/// Undoes JSON's escapes, however many times they were applied: results often hold JSON as text.
fn unescaped(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once('\\') {
        let after = after.trim_start_matches('\\');
        let code =
            after.strip_prefix('u').and_then(|own| u32::from_str_radix(own.get(..4)?, 16).ok());
        let (meant, length) = match (code, after.as_bytes().first()) {
            (Some(code), _) => (char::from_u32(code).unwrap_or(' '), 5),
            (None, Some(b'n' | b'r' | b't')) => (' ', 1),
            (None, Some(b'/')) => ('/', 1),
            (None, _) => (' ', 0),
        };
        plain.push_str(before);
        plain.push(meant);
        rest = &after[length..];
    }
    (plain + rest).into()
}
