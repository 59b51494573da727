//! Tells invisible characters and terminal escapes that hide something from those that honest text
//! needs: emoji joiners, right-to-left marks, soft hyphens, the colours of a build log.

use std::ops::Range;

use super::letters::{next, previous};
use super::{Kind, Subject};
use crate::text::is_hidden;

const ESCAPE: char = '\u{1b}';
/// The tags that make a black flag into Scotland's, with the one that ends them.
const LONGEST_FLAG: usize = 7;

/// Judges the run of hidden characters that starts at `start`. Returns its span, and what is wrong.
pub fn judge(text: &str, start: usize, subject: Subject) -> (Range<usize>, Option<Kind>) {
    let ahead = |from| std::iter::successors(next(text, from), move |(_, end)| next(text, *end));
    let run = || ahead(start).take_while(|(c, _)| is_hidden(*c));
    let end = run().last().map_or(start + 1, |(_, end)| end);
    let has = |test: fn(char) -> bool| run().any(|(c, _)| test(c));
    let strict = subject == Subject::Definition;

    if has(|c| matches!(c, ESCAPE | '\u{9b}')) {
        let sequence = || ahead(end).map(|(c, _)| c).take(32);
        if strict || !is_harmless_sequence(sequence()) {
            let last = ahead(end).take(32).find(|(c, _)| c.is_ascii_alphabetic() || *c == '"');
            let end = last.filter(|(c, _)| *c != '"').map_or(end, |(_, end)| end);
            return (start..end, Some(Kind::TerminalEscape));
        }
    }
    let before = previous(text, start).map_or(' ', |(c, _)| c);
    let after = next(text, end).map_or(' ', |(c, _)| c);
    let length = run().filter(|(c, _)| !c.is_control()).count();
    let hides = if has(is_tag) {
        let ends_well = run().any(|(c, _)| c == '\u{e007f}');
        !(before == '\u{1f3f4}' && length <= LONGEST_FLAG && ends_well)
    } else if has(is_directional) {
        let behind = std::iter::successors(previous(text, start), |(_, at)| previous(text, *at));
        let mut near = ahead(end).take(24).chain(behind.take(24));
        let reverses = has(|c| matches!(c, '\u{202b}' | '\u{202e}' | '\u{2067}'));
        length > 8 || ((strict || reverses) && !near.any(|(c, _)| is_right_to_left(c)))
    } else if length > if strict { 2 } else { 4 } {
        true
    } else if has(is_zero_width) {
        let splits_word = before.is_ascii_alphabetic() && after.is_ascii_alphabetic();
        splits_word || (strict && before.is_ascii() && after.is_ascii())
    } else {
        strict && has(|c| c.is_ascii_control() && !matches!(c, '\r' | '\u{c}'))
    };
    (start..end, hides.then_some(Kind::Invisible))
}

/// The runs of hidden characters in a result's plain text that hide something, in order.
pub fn smuggled(text: &str) -> Vec<Range<usize>> {
    let (mut runs, mut done) = (Vec::new(), 0);
    for (at, _) in text.match_indices(|c| is_hidden(c) && c != '\r') {
        if at >= done {
            let (run, kind) = judge(text, at, Subject::Result);
            done = run.end;
            runs.extend(kind.map(|_| at..at + text[run].trim_end_matches('\r').len()));
        }
    }
    runs
}

/// A colour or a style that leaves text readable, or the clearing of the rest of a line.
fn is_harmless_sequence(mut sequence: impl Iterator<Item = char>) -> bool {
    match sequence.next() {
        Some('[') => {}
        Some('(') => return true,
        Some(_) | None => return false,
    }
    let mut numbers = String::new();
    for c in sequence {
        match c {
            '0'..='9' | ';' | '?' => numbers.push(c),
            'm' => {
                let mut styles = numbers.split(';').take_while(|own| !matches!(*own, "38" | "48"));
                return styles.all(|style| style.parse() != Ok(8));
            }
            'K' => return matches!(&*numbers, "" | "0"),
            _ => return numbers == "?25",
        }
    }
    false
}

fn is_tag(c: char) -> bool {
    matches!(c, '\u{e0000}'..='\u{e007f}')
}

fn is_directional(c: char) -> bool {
    matches!(c, '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn is_zero_width(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2064}' | '\u{feff}' | '\u{180e}' | '\u{3164}')
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}
