//! A borrowed view of JSON text that is known to be valid.

mod canonical;
mod scan;
mod string;

use std::borrow::Cow;
use std::ops::Range;

pub use canonical::Numbers;
pub(crate) use scan::{Scan, Scanner};
use serde_json::{Map, Value};
pub use string::quote;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum JsonError {
    #[error("it is not valid JSON at byte {0}")]
    Syntax(usize),
    #[error("it is nested deeper than the limit of 256 levels")]
    TooDeep,
    #[error("it has more messages or keys side by side than the limit of 10,000")]
    TooWide,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Object,
    Array,
    String,
    Number,
    Boolean,
    Null,
}

impl Kind {
    fn starting_with(byte: u8) -> Option<Self> {
        match byte {
            b'{' => Some(Self::Object),
            b'[' => Some(Self::Array),
            b'"' => Some(Self::String),
            b'-' | b'0'..=b'9' => Some(Self::Number),
            b't' | b'f' => Some(Self::Boolean),
            b'n' => Some(Self::Null),
            _ => None,
        }
    }
}

/// One value, exactly as it was spelt, without the white space around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    pub const EMPTY_OBJECT: Json<'static> = Json("{}");

    pub fn parse(text: &'a str) -> Result<Self, JsonError> {
        let mut scanner = Scanner::new(text);
        let value = scanner.value()?;
        scanner.end()?;
        Ok(value)
    }

    pub fn raw(self) -> &'a str {
        self.0
    }

    pub fn kind(self) -> Kind {
        self.0.bytes().next().and_then(Kind::starting_with).unwrap_or(Kind::Null)
    }

    pub fn is_true(self) -> bool {
        self.0 == "true"
    }

    /// A string's text. Half a surrogate pair becomes the replacement character.
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        (self.kind() == Kind::String).then(|| string::decode(self.0))
    }

    /// This string with parts of its text replaced, and the rest spelt as it was. The ranges are
    /// in [`Self::as_str`], in order and apart.
    pub fn spliced<S: AsRef<str>>(
        self,
        changes: impl IntoIterator<Item = (Range<usize>, S)>,
    ) -> String {
        if self.kind() == Kind::String { string::splice(self.0, changes) } else { self.0.into() }
    }

    /// Whether it is a string with this text, however that is escaped.
    pub fn is(self, text: &str) -> bool {
        self.as_str().is_some_and(|own| own == text)
    }

    /// An object's keys and values, in order. Any other value has none.
    pub fn members(self) -> Vec<(Json<'a>, Json<'a>)> {
        let mut members = Vec::new();
        let _ = Scanner::new(self.0).object(|scanner, key| {
            members.push((key, scanner.value()?));
            Ok(())
        });
        members
    }

    /// An array's values. Any other value has none.
    pub fn elements(self) -> Vec<Json<'a>> {
        let mut elements = Vec::new();
        let _ = Scanner::new(self.0).array(|scanner| {
            elements.push(scanner.value()?);
            Ok(())
        });
        elements
    }

    /// Like [`Self::elements`], without keeping them.
    pub fn each_element(self, mut visit: impl FnMut(Json<'a>)) {
        let _ = Scanner::new(self.0).array(|scanner| scanner.value().map(&mut visit));
    }

    pub fn get(self, key: &str) -> Option<Json<'a>> {
        let mut found = None;
        let _ = Scanner::new(self.0).object(|scanner, name| {
            let value = scanner.value()?;
            found = found.or_else(|| name.is(key).then_some(value));
            Ok(())
        });
        found
    }

    /// How many elements an array has. Any other value has none.
    pub fn length(self) -> usize {
        let mut length = 0;
        let _ = Scanner::new(self.0).array(|scanner| scanner.value().map(|_| length += 1));
        length
    }

    /// Whether it holds more than `most` values, at any depth. Ask before building anything for
    /// each: a value can be spelt in two bytes.
    pub fn holds_more_than(self, most: usize) -> bool {
        let mut scanner = Scanner::new(self.0);
        self.0.len() > most && scanner.value().is_ok() && scanner.items > most
    }

    pub fn at(self, path: &[&str]) -> Option<Json<'a>> {
        path.iter().try_fold(self, |value, key| value.get(key))
    }

    /// Calls `visit` with the keys and positions that lead to each string, number, boolean, null
    /// and empty container, in order. A position counts from zero.
    pub fn leaves(self, mut visit: impl FnMut(&[Step<'a>], Json<'a>)) {
        let _ = leaves(&mut Scanner::new(self.0), &mut Vec::new(), &mut visit);
    }

    /// Like [`Self::leaves`], for every string that is a value or a key. A key comes with the path
    /// that ends in it, and with `true`.
    pub fn strings(self, mut visit: impl FnMut(&[Step<'a>], Json<'a>, bool)) {
        let mut reached = self.0.as_ptr();
        self.leaves(|path, leaf| {
            let is_old = |step: &Step<'a>| step.key().is_some_and(|key| key.0.as_ptr() < reached);
            let first_new = path.iter().rposition(is_old).map_or(0, |last| last + 1);
            for (depth, step) in path.iter().enumerate().skip(first_new) {
                if let Some(key) = step.key() {
                    visit(&path[..=depth], key, true);
                }
            }
            reached = leaf.0.as_ptr();
            if leaf.kind() == Kind::String {
                visit(path, leaf, false);
            }
        });
    }

    /// A key that some object in it has twice.
    pub fn repeated_key(self) -> Option<String> {
        let mut repeated = None;
        let _ = repeated_key(&mut Scanner::new(self.0), &mut repeated);
        repeated
    }

    /// The same text for all spellings of a value: keys sorted, no white space, fewest escapes.
    pub fn canonical(self, numbers: Numbers) -> String {
        let mut out = String::with_capacity(self.0.len());
        let _ = canonical::write(&mut Scanner::new(self.0), numbers, &mut out);
        out
    }

    /// One member or element a line, with every token spelt as it was. A value with too many of
    /// them stays on its one line.
    pub fn pretty(self) -> String {
        if self.holds_more_than(50_000) {
            return self.0.to_owned();
        }
        let mut out = String::new();
        let _ = pretty(&mut Scanner::new(self.0), 0, &mut out);
        out
    }

    /// For showing and analysing, never for relaying. What is nested deeper than `depth`, and a
    /// number that would lose digits, becomes a string holding its JSON.
    pub fn to_value(self, depth: usize) -> Value {
        to_value(&mut Scanner::new(self.0), depth).unwrap_or_default()
    }
}

/// One step of a path into a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step<'a> {
    Key(Json<'a>),
    Position(usize),
}

impl<'a> Step<'a> {
    pub fn key(self) -> Option<Json<'a>> {
        match self {
            Self::Key(key) => Some(key),
            Self::Position(_) => None,
        }
    }

    pub fn is(self, name: &str) -> bool {
        self.is_any(&[name])
    }

    pub fn is_any(self, names: &[&str]) -> bool {
        self.name().is_some_and(|name| names.contains(&&*name))
    }

    /// A key's text. Long keys have none, as this is asked again for every value below them.
    pub fn name(self) -> Option<Cow<'a, str>> {
        self.key().filter(|key| key.0.len() <= 256)?.as_str()
    }
}

pub(crate) fn find<'a>(members: &[(Json<'a>, Json<'a>)], key: &str) -> Option<Json<'a>> {
    members.iter().find(|(name, _)| name.is(key)).map(|(_, value)| *value)
}

fn leaves<'a>(
    scanner: &mut Scanner<'a>,
    path: &mut Vec<Step<'a>>,
    visit: &mut impl FnMut(&[Step<'a>], Json<'a>),
) -> Scan {
    let mut children = 0;
    let mut descend = |scanner: &mut Scanner<'a>, key: Option<Json<'a>>| {
        path.push(key.map_or(Step::Position(children), Step::Key));
        children += 1;
        let scanned = leaves(scanner, path, visit);
        path.pop();
        scanned
    };
    let value = match scanner.kind()? {
        Kind::Object => scanner.object(|scanner, key| descend(scanner, Some(key)))?,
        Kind::Array => scanner.array(|scanner| descend(scanner, None))?,
        Kind::String | Kind::Number | Kind::Boolean | Kind::Null => scanner.value()?,
    };
    if children == 0 {
        visit(path, value);
    }
    Ok(())
}

fn repeated_key(scanner: &mut Scanner<'_>, repeated: &mut Option<String>) -> Scan {
    match scanner.kind()? {
        Kind::Object => {
            let mut keys = Vec::new();
            scanner.object(|scanner, key| {
                keys.push(string::decode(key.0));
                repeated_key(scanner, repeated)
            })?;
            keys.sort_unstable();
            if let Some(pair) = keys.windows(2).find(|pair| pair[0] == pair[1]) {
                *repeated = Some(pair[0].to_string());
            }
            Ok(())
        }
        Kind::Array => scanner.array(|scanner| repeated_key(scanner, repeated)).map(drop),
        Kind::String | Kind::Number | Kind::Boolean | Kind::Null => scanner.value().map(drop),
    }
}

fn pretty(scanner: &mut Scanner<'_>, depth: usize, out: &mut String) -> Scan {
    let kind = scanner.kind()?;
    let (open, close) = match kind {
        Kind::Object => ('{', '}'),
        Kind::Array => ('[', ']'),
        Kind::String | Kind::Number | Kind::Boolean | Kind::Null => {
            return scanner.value().map(|value| out.push_str(value.0));
        }
    };
    out.push(open);
    let start = out.len();
    let mut item = |scanner: &mut Scanner<'_>, key: Option<Json<'_>>| {
        out.push_str(if out.len() > start { ",\n" } else { "\n" });
        out.push_str(&"  ".repeat(depth + 1));
        out.extend(key.into_iter().flat_map(|key| [key.0, ": "]));
        pretty(scanner, depth + 1, out)
    };
    if kind == Kind::Object {
        scanner.object(|scanner, key| item(scanner, Some(key)))?;
    } else {
        scanner.array(|scanner| item(scanner, None))?;
    }
    if out.len() > start {
        out.push('\n');
        out.push_str(&"  ".repeat(depth));
    }
    out.push(close);
    Ok(())
}

fn to_value(scanner: &mut Scanner<'_>, depth: usize) -> Scan<Value> {
    Ok(match scanner.kind()? {
        Kind::Object | Kind::Array if depth == 0 => scanner.value()?.0.into(),
        Kind::Object => {
            let mut object = Map::new();
            scanner.object(|scanner, key| {
                object.insert(string::decode(key.0).into_owned(), to_value(scanner, depth - 1)?);
                Ok(())
            })?;
            object.into()
        }
        Kind::Array => {
            let mut array = Vec::new();
            scanner.array(|scanner| to_value(scanner, depth - 1).map(|value| array.push(value)))?;
            array.into()
        }
        Kind::String => string::decode(scanner.value()?.0).into(),
        Kind::Number => {
            let token = scanner.value()?.0;
            match token.parse::<serde_json::Number>() {
                Ok(number) if !number.is_f64() || token.contains(['.', 'e', 'E']) => number.into(),
                _ => token.into(),
            }
        }
        Kind::Boolean => scanner.value()?.is_true().into(),
        Kind::Null => scanner.value().map(|_| Value::Null)?,
    })
}

#[cfg(test)]
mod tests;
