//! Changes part of a JSON text, and leaves every other byte as it was.

use std::ops::Range;

use crate::{Id, Json, Kind, quote};

/// Replacements in one text. Each view given to it must have been taken from that text.
pub struct Edits<'a> {
    text: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, edits: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.edits.len()
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub fn replace(&mut self, part: Json<'a>, with: impl Into<String>) {
        self.edits.push((range(self.text, part), with.into()));
    }

    /// An edit that lies inside another is dropped.
    pub fn finish(mut self) -> String {
        self.edits.sort_by_key(|(range, _)| range.start);
        let mut out = String::with_capacity(self.text.len());
        let mut done = 0;
        for (range, with) in self.edits {
            if range.start >= done {
                out.push_str(&self.text[done..range.start]);
                out.push_str(&with);
                done = range.end;
            }
        }
        out + &self.text[done..]
    }
}

fn range(text: &str, part: Json<'_>) -> Range<usize> {
    let start = part.raw().as_ptr().addr() - text.as_ptr().addr();
    start..start + part.raw().len()
}

/// The value with the JSON text `new` at `path`. Missing objects on the way are made.
pub fn with_member(value: Json<'_>, path: &[&str], new: &str) -> String {
    let Some((key, rest)) = path.split_first() else { return new.to_owned() };
    let object = if value.kind() == Kind::Object { value } else { Json::EMPTY_OBJECT };
    let members = object.members();
    if let Some(old) = crate::json::find(&members, key) {
        let mut edits = Edits::new(object.raw());
        edits.replace(old, with_member(old, rest, new));
        return edits.finish();
    }
    let open = &object.raw()[..object.raw().len() - 1];
    let comma = if members.is_empty() { "" } else { "," };
    format!("{open}{comma}{}:{}}}", quote(key), with_member(Json::EMPTY_OBJECT, rest, new))
}

/// The value without the member at `path`, or `None` if it has no such member.
pub fn without_member(value: Json<'_>, path: &[&str]) -> Option<String> {
    let (key, parents) = path.split_last()?;
    let members = value.at(parents)?.members();
    let index = members.iter().position(|(name, _)| name.is(key))?;
    let text = value.raw();
    let (start, end) = (range(text, members[index].0).start, range(text, members[index].1).end);
    let cut = match (members.get(index + 1), index.checked_sub(1)) {
        (Some((next, _)), _) => start..range(text, *next).start,
        (None, Some(previous)) => range(text, members[previous].1).end..end,
        (None, None) => start..end,
    };
    Some([&text[..cut.start], &text[cut.end..]].concat())
}

/// The message under another id.
pub fn with_id(message: Json<'_>, id: &Id) -> String {
    with_member(message, &["id"], id.raw())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_leaves_every_other_byte() {
        let json = Json::parse(r#"{ "a": 1.50, "b": { "c": "\u0041" } }"#).unwrap();
        assert_eq!(with_member(json, &["b", "c"], "2"), r#"{ "a": 1.50, "b": { "c": 2 } }"#);
        assert_eq!(
            with_member(json, &["x", "y"], "2"),
            r#"{ "a": 1.50, "b": { "c": "\u0041" } ,"x":{"y":2}}"#
        );
        assert_eq!(without_member(json, &["a"]).unwrap(), r#"{ "b": { "c": "\u0041" } }"#);
        assert_eq!(without_member(json, &["b"]).unwrap(), r#"{ "a": 1.50 }"#);
        assert_eq!(without_member(json, &["b", "c"]).unwrap(), r#"{ "a": 1.50, "b": {  } }"#);
        assert_eq!(without_member(json, &["z"]), None);
    }
}
