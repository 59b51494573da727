//! Finds credentials by what stands around them: a name, a flag, or their place in an address.

use std::ops::Range;

use super::names::{Naming, last_name};
use super::shape::{self, is_generated, is_weak};
use super::{MASKED, formats};

/// A value is at most this long, which keeps the search linear.
const LONGEST: usize = 4096;
const SCHEMES: [&str; 3] = ["bearer ", "basic ", "token "];

/// A credential in a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    pub range: Range<usize>,
    /// The name or flag that it stands under, if any.
    pub name: String,
    /// False if it may as well be a setting. It is then kept off screens, but counts as weak.
    pub is_sure: bool,
}

impl Found {
    pub(super) fn sure(range: Range<usize>, name: &str) -> Self {
        Self { range, name: name.to_owned(), is_sure: true }
    }
}

/// A server's settings hold little but what it needs, so less is asked of a secret there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Setting,
    Text,
}

/// `None` unless the value is a credential, and then whether that is sure.
pub(super) fn judge(naming: Naming, value: &str) -> Option<bool> {
    let is_other = value.trim().is_empty()
        || value == MASKED
        || shape::is_reference(value)
        || shape::is_switch(value)
        || shape::is_path(value)
        || value.starts_with("https://")
        || value.starts_with("http://");
    match naming {
        _ if is_other => None,
        Naming::Secret | Naming::Short => Some(true),
        Naming::Method => (!shape::is_method(value)).then_some(true),
        Naming::Key => (!is_weak(value)).then(|| !shape::is_phrase(value)),
        Naming::Hinted => (!is_weak(value) && looks_random(value)).then_some(true),
        Naming::Field | Naming::Identifier | Naming::Plain => None,
    }
}

/// In no order, and they may overlap.
pub(super) fn find(text: &str, context: Context) -> Vec<Found> {
    let mut found: Vec<Found> = formats::find(text).map(|key| Found::sure(key.range, "")).collect();
    let mut done = 0;
    for (at, sign) in text.match_indices(['=', ':', '-']) {
        let own = match sign {
            _ if at < done => None,
            "-" => flagged_value(text, at),
            _ => login(text, at, context).or_else(|| named_value(text, at, context)),
        };
        if let Some(own) = own {
            done = own.range.end;
            found.push(own);
        }
    }
    for (at, scheme) in text.match_indices("Bearer ") {
        let word = word_from(text, at + scheme.len());
        let value = &text[word.clone()];
        if (context == Context::Setting || looks_random(value)) && !is_computed(value) {
            found.extend(judge(Naming::Secret, value).map(|_| Found::sure(word, "token")));
        }
    }
    found
}

/// How much of a header's value is its scheme.
pub(super) fn scheme_length(value: &str) -> usize {
    let starts = |scheme: &&str| {
        value.get(..scheme.len()).is_some_and(|own| own.eq_ignore_ascii_case(scheme))
    };
    SCHEMES.into_iter().find(starts).map_or(0, str::len)
}

/// The password of `scheme://user:password@host`, or the token of `scheme://token@host`.
fn login(text: &str, colon: usize, context: Context) -> Option<Found> {
    let start = colon + 3;
    let rest = text[colon..].strip_prefix("://")?;
    let rest = &rest[..rest.floor_char_boundary(512)];
    let address = rest.split(|c: char| c.is_whitespace() || c == '"').next()?;
    let authority = address.split(['/', '?', '#']).next()?;
    let has_port = |(_, port): (&str, &str)| port.bytes().all(|byte| byte.is_ascii_digit());
    let end = match authority.rfind('@') {
        Some(end) => end,
        // People do not always escape the slash in a password.
        None if context == Context::Setting && !has_port(authority.rsplit_once(':')?) => {
            address.find('@')?
        }
        None => return None,
    };
    let range = match address[..end].find(':') {
        Some(sign) if !is_generated(&address[..sign]) => start + sign + 1..start + end,
        Some(_) => start..start + end,
        None => is_generated(&address[..end]).then_some(start..start + end)?,
    };
    let value = &text[range.clone()];
    let is_literal = !value.is_empty() && value != MASKED && !shape::is_reference(value);
    (is_literal && !is_computed(value)).then(|| Found::sure(range, "password"))
}

/// The value of `name=…` or `"name": "…"`.
fn named_value(text: &str, sign: usize, context: Context) -> Option<Found> {
    let name = last_name(&text[..sign]);
    let is_assigned = text[sign..].starts_with('=');
    let lead = text[..sign].strip_suffix(name).unwrap_or_default();
    let in_query = is_assigned && lead.ends_with(['?', '&']);
    let naming = match Naming::of(name) {
        _ if in_query && matches!(name, "sig" | "signature" | "X-Amz-Signature") => Naming::Secret,
        Naming::Short if context == Context::Text && !in_query && !name.starts_with('-') => {
            return None;
        }
        Naming::Field | Naming::Identifier | Naming::Plain => return None,
        naming @ (Naming::Secret
        | Naming::Short
        | Naming::Method
        | Naming::Key
        | Naming::Hinted) => naming,
    };
    // `${NAME:-default}`
    let is_default = lead.ends_with("${") && text[sign..].starts_with(":-");
    let (range, is_quoted) = value_from(text, sign + 1 + usize::from(is_default), b" \\")?;
    // After a bare name and a colon, it may be prose: unexpected token: 'x'.
    let is_pair = context == Context::Setting
        || (is_assigned && (is_quoted || range.start == sign + 1))
        || (is_quoted && text[..sign].ends_with(['"', '\'']));
    let value = &text[range.clone()];
    let is_sure = judge(naming, value).filter(|_| is_pair || looks_random(value))?;
    Some(Found { range, name: name.to_owned(), is_sure })
}

/// The value of `--flag …` in a command line, or in a list of arguments.
fn flagged_value(text: &str, dash: usize) -> Option<Found> {
    if !text[dash..].starts_with("--") || !(dash == 0 || text[..dash].ends_with([' ', '"', '\''])) {
        return None;
    }
    let letter = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let end = dash + text[dash..].bytes().take(128).take_while(letter).count();
    let gap = ["\",", "',", " "].into_iter().find(|gap| text[end..].starts_with(gap))?;
    let (range, _) = value_from(text, end + gap.len(), b" ")?;
    let (name, value) = (&text[dash..end], &text[range.clone()]);
    let is_sure = judge(Naming::of_flag(name), value).filter(|_| !value.starts_with('-'))?;
    Some(Found { range, name: name.to_owned(), is_sure })
}

/// The next value after any of the `skipped` signs, and whether it is in quotes.
fn value_from(text: &str, from: usize, skipped: &[u8]) -> Option<(Range<usize>, bool)> {
    let start = from + text[from..].bytes().take(32).take_while(|b| skipped.contains(b)).count();
    let quote = text[start..].chars().next().filter(|c| matches!(c, '"' | '\''));
    let start = start + usize::from(quote.is_some());
    let start = start + scheme_length(&text[start..]);
    let range = match quote {
        Some(quote) => {
            let rest = &text[start..text.floor_char_boundary(start + LONGEST)];
            start..start + rest.split([quote, '\n']).next()?.trim_end_matches('\\').len()
        }
        None => word_from(text, start),
    };
    let value = &text[range.clone()];
    let opens_more = quote.is_none() && value.starts_with(['{', '[']);
    (!is_computed(value) && !opens_more).then_some((range, quote.is_some()))
}

/// Whether a shell may run some of it. Masking it would hide a command from whoever reads the log.
fn is_computed(value: &str) -> bool {
    value.contains("$(")
        || value.contains('`')
        || value.starts_with('(')
        || (value.contains(' ') && value.contains([';', '|', '&', '<', '>']))
}

fn word_from(text: &str, start: usize) -> Range<usize> {
    let inside = |c: &char| !c.is_whitespace() && !"\"'&,;|)}<>\\".contains(*c);
    let word = text[start..].chars().take(LONGEST).take_while(inside);
    start..start + word.map(char::len_utf8).sum::<usize>()
}

fn looks_random(word: &str) -> bool {
    !word.contains(' ')
        && (word.len() >= 20 || (word.len() >= 6 && word.contains(|c: char| c.is_ascii_digit())))
}
