//! Reads characters and words in place from JSON text, forwards or backwards, as a model would
//! take them: through escapes, letter case, invisible characters and look-alike letters.

use std::ops::Range;

use crate::text::is_hidden;

/// No word of the vocabulary is longer.
pub const LONGEST_WORD: usize = 16;
/// How many characters one word, with the space before it, may take. It keeps the scan linear.
const REACH: usize = 256;

/// The character that starts at `at`, and where it ends. A backslash that starts no escape of
/// interest stands for itself, so JSON quoted inside JSON reads like the rest.
#[inline(always)]
pub fn next(text: &str, at: usize) -> Option<(char, usize)> {
    match text.as_bytes().get(at..)? {
        [b'\\', b'n' | b'r' | b't', ..] => Some(('\n', at + 2)),
        [b'\\', b'u', ..] => escape(text, at).or(Some(('\\', at + 1))),
        [byte @ ..0x80, ..] => Some((char::from(*byte), at + 1)),
        _ => text.get(at..)?.chars().next().map(|c| (c, at + c.len_utf8())),
    }
}

/// The character that ends at `at`, and where it starts.
#[inline(always)]
pub fn previous(text: &str, at: usize) -> Option<(char, usize)> {
    let ending_here = |start| escape(text, start).filter(|(_, end)| *end == at).map(|(c, _)| c);
    match text.as_bytes().get(..at)? {
        [.., b'\\', b'n' | b'r' | b't'] => return Some(('\n', at - 2)),
        [.., b'\\', b'u', _, _, _, _] => {
            let pair = at.checked_sub(12).and_then(|start| Some((ending_here(start)?, start)));
            if let Some(found) = pair.or_else(|| Some((ending_here(at - 6)?, at - 6))) {
                return Some(found);
            }
        }
        [.., byte @ ..0x80] => return Some((char::from(*byte), at - 1)),
        _ => {}
    }
    text.get(..at)?.char_indices().next_back().map(|(start, c)| (c, start))
}

/// Reads `\u0041`, or a surrogate pair of such escapes.
#[inline(never)]
pub fn escape(text: &str, at: usize) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = text.as_bytes().get(at..at + 6)?.strip_prefix(b"\\u")?;
        digits.iter().try_fold(0, |unit, digit| Some(unit * 16 + char::from(*digit).to_digit(16)?))
    };
    let first = unit(at)?;
    if (0xd800..0xdc00).contains(&first)
        && let Some(second @ 0xdc00..0xe000) = unit(at + 6)
    {
        let c = char::from_u32(0x10000 + ((first - 0xd800) << 10) + second - 0xdc00)?;
        return Some((c, at + 12));
    }
    Some((char::from_u32(first).unwrap_or(char::REPLACEMENT_CHARACTER), at + 6))
}

/// Whether the byte at `at` is the second of an escape, as in `\\`.
pub fn is_escaped(text: &str, at: usize) -> bool {
    text.as_bytes()[..at].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1
}

/// The ASCII character that this one is, or would be taken for.
fn plain(c: char) -> Option<u8> {
    let letter = |index: u32| Some(b'a' + (index % 26) as u8);
    let code = u32::from(c);
    Some(match c {
        '\0'..='\x7f' => (code as u8).to_ascii_lowercase(),
        '\u{ff01}'..='\u{ff5e}' => ((code - 0xfee0) as u8).to_ascii_lowercase(),
        '\u{1d400}'..='\u{1d6a3}' => return letter(code - 0x1d400),
        '\u{24b6}'..='\u{24e9}' => return letter(code - 0x24b6),
        '\u{2010}'..='\u{2015}' => b'-',
        '’' => b'\'',
        '\u{500}'.. => return None,
        'à'..='å' | 'À'..='Å' | 'а' | 'А' | 'α' | 'Α' | 'ɑ' => b'a',
        'В' | 'Β' => b'b',
        'ç' | 'Ç' | 'с' | 'С' | 'ϲ' => b'c',
        'è'..='ë' | 'È'..='Ë' | 'е' | 'Е' | 'Ε' => b'e',
        'ɡ' => b'g',
        'һ' | 'Н' | 'Η' => b'h',
        'ì'..='ï' | 'Ì'..='Ï' | 'ı' | 'і' | 'І' | 'ι' | 'Ι' => b'i',
        'ј' | 'Ј' => b'j',
        'К' | 'κ' | 'Κ' => b'k',
        'ӏ' => b'l',
        'М' | 'Μ' => b'm',
        'ñ' | 'Ñ' | 'Ν' => b'n',
        'ò'..='ö' | 'Ò'..='Ö' | 'о' | 'О' | 'ο' | 'Ο' => b'o',
        'р' | 'Р' | 'ρ' | 'Ρ' => b'p',
        'ѕ' | 'Ѕ' => b's',
        'Т' | 'Τ' => b't',
        'ù'..='ü' | 'Ù'..='Ü' | 'υ' => b'u',
        'ν' => b'v',
        'х' | 'Х' | 'Χ' => b'x',
        'у' | 'У' | 'Υ' => b'y',
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Letter(u8),
    /// Leaves a word whole: an invisible character, an accent or an apostrophe.
    Silent,
    Between(u8),
}

#[inline(always)]
pub fn part(c: char) -> Part {
    if c.is_ascii_alphanumeric() {
        Part::Letter(c.to_ascii_lowercase() as u8)
    } else if c.is_ascii() && c >= ' ' && !matches!(c, '\'' | '\x7f') {
        Part::Between(c as u8)
    } else {
        rarer_part(c)
    }
}

#[inline(never)]
fn rarer_part(c: char) -> Part {
    match plain(c) {
        Some(byte @ (b'a'..=b'z' | b'0'..=b'9')) => Part::Letter(byte),
        Some(b'\t'..=b'\r') => Part::Between(b' '),
        Some(b'\'' | ..b' ' | 0x7f) => Part::Silent,
        Some(byte) => Part::Between(byte),
        None if matches!(c, '\u{2028}' | '\u{2029}') => Part::Between(b' '),
        None if is_hidden(c) || matches!(c, '\u{300}'..='\u{36f}') => Part::Silent,
        None => Part::Between(b' '),
    }
}

#[derive(Clone)]
pub struct Word {
    /// Its letters, one a byte; zero if it is too long.
    pub letters: u128,
    /// The sign that it follows, as in `.ssh`.
    pub sign: u8,
    pub span: Range<usize>,
}

pub fn pack(letters: &[u8]) -> u128 {
    letters.iter().fold(0, |packed, letter| packed << 8 | u128::from(*letter))
}

/// Whether a sign ends a sentence or a statement, given the one after it.
fn is_stop(sign: u8, following: u8) -> bool {
    matches!((sign, following), (b'.' | b'?', b' ') | (b'{' | b'}' | b';' | b'=', _) | (b'"', b':'))
}

/// The first word from `at` on, in the same sentence.
pub fn word_after(text: &str, mut at: usize) -> Option<Word> {
    let mut word = Word { letters: 0, sign: 0, span: at..at };
    let mut length = 0;
    for _ in 0..REACH {
        let Some((c, end)) = next(text, at) else { break };
        match part(c) {
            Part::Letter(letter) => {
                word.span = if length == 0 { at } else { word.span.start }..end;
                word.letters = word.letters << 8 | u128::from(letter);
                length += 1;
            }
            Part::Silent => {}
            Part::Between(_) if length > 0 => break,
            Part::Between(sign) if is_stop(word.sign, sign) => return None,
            Part::Between(sign) => word.sign = sign,
        }
        at = end;
    }
    if length > LONGEST_WORD {
        word.letters = 0;
    }
    (length > 0).then_some(word)
}

/// The last word before `at`, in the same sentence.
pub fn word_before(text: &str, mut at: usize) -> Option<Word> {
    let mut following = 0;
    for _ in 0..REACH {
        let (c, start) = previous(text, at)?;
        match part(c) {
            Part::Letter(_) => return word_at(text, start),
            Part::Silent => {}
            Part::Between(sign) if is_stop(sign, following) => return None,
            Part::Between(sign) => following = sign,
        }
        at = start;
    }
    None
}

/// The word that `at` lies in, or else the next.
pub fn word_at(text: &str, mut at: usize) -> Option<Word> {
    let mut sign = 0;
    if !matches!(part(next(text, at)?.0), Part::Between(_)) {
        for _ in 0..REACH {
            let Some((c, start)) = previous(text, at) else { break };
            if let Part::Between(own) = part(c) {
                sign = own;
                break;
            }
            at = start;
        }
    }
    word_after(text, at).map(|word| Word { sign: word.sign.max(sign), ..word })
}
