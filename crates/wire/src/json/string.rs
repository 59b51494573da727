//! JSON strings: reading their escapes, and writing them in one spelling.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::ops::Range;

/// The characters of a valid string token. Half a surrogate pair is an `Err`.
fn characters(token: &str) -> impl Iterator<Item = Result<char, u16>> {
    let mut rest = &token[1..token.len() - 1];
    std::iter::from_fn(move || take(&mut rest))
}

/// Takes one character off the inside of a string token.
#[inline(always)]
fn take(rest: &mut &str) -> Option<Result<char, u16>> {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut chars = rest.chars();
    let c = match chars.next()? {
        '\\' => match chars.next()? {
            'b' => '\u{8}',
            'f' => '\u{c}',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'u' => {
                let first = unit(rest)?;
                let units = [first].into_iter().chain(unit(&rest[6..]));
                let c = char::decode_utf16(units).next()?.map_err(|_| first);
                *rest = &rest[6 * c.map_or(1, char::len_utf16)..];
                return Some(c);
            }
            c => c,
        },
        c => c,
    };
    *rest = chars.as_str();
    Some(Ok(c))
}

pub(super) fn splice<S: AsRef<str>>(
    token: &str,
    changes: impl IntoIterator<Item = (Range<usize>, S)>,
) -> String {
    let (mut rest, mut decoded) = (&token[1..token.len() - 1], 0);
    let mut place_of = |offset: usize| {
        while decoded < offset
            && let Some(c) = take(&mut rest)
        {
            decoded += c.unwrap_or(char::REPLACEMENT_CHARACTER).len_utf8();
        }
        token.len() - 1 - rest.len()
    };
    let (mut out, mut done) = (String::with_capacity(token.len()), 0);
    for (range, with) in changes {
        let quoted = quote(with.as_ref());
        out.push_str(&token[done..place_of(range.start)]);
        out.push_str(&quoted[1..quoted.len() - 1]);
        done = place_of(range.end);
    }
    out + &token[done..]
}

pub(super) fn decode(token: &str) -> Cow<'_, str> {
    if token.contains('\\') {
        characters(token).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    } else {
        Cow::Borrowed(&token[1..token.len() - 1])
    }
}

/// Writes a string token with no more escapes than it needs.
pub(super) fn respell(token: &str, out: &mut String) {
    if token.contains('\\') { write(characters(token), out) } else { out.push_str(token) }
}

/// The text as a JSON string.
pub fn quote(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    write(text.chars().map(Ok), &mut out);
    out
}

fn write(characters: impl Iterator<Item = Result<char, u16>>, out: &mut String) {
    out.push('"');
    for c in characters {
        let _ = match c {
            Ok(c @ ('"' | '\\')) => write!(out, "\\{c}"),
            Ok('\n') => out.write_str("\\n"),
            Ok(c) if c < ' ' => write!(out, "\\u{:04x}", u32::from(c)),
            Ok(c) => out.write_char(c),
            Err(unit) => write!(out, "\\u{unit:04x}"),
        };
    }
    out.push('"');
}
