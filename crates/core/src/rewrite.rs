//! What a call says that a file should hold, as far as the usual parameters of file tools tell. It
//! is only shown to the person, beside the arguments themselves.

use askfirst_inspect::words::{self, among};
use askfirst_wire::{Json, Kind};

const CONTENTS: &str = "content contents text file_text data";
const REPLACEMENTS: [(&str, &str); 4] = [
    ("oldText", "newText"),
    ("old_text", "new_text"),
    ("old_string", "new_string"),
    ("old_str", "new_str"),
];
const MOST_REPLACEMENTS: usize = 200;
const LONGEST_RESULT: usize = 4 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct Rewrite {
    /// As the call spells it.
    pub path: String,
    how: How,
}

#[derive(Debug, Clone, PartialEq)]
enum How {
    Whole(String),
    Appended(String),
    Replaced { pairs: Vec<(String, String)>, everywhere: bool },
}

impl Rewrite {
    /// `None` if the call does not say it in a known way.
    pub fn of(tool: &str, path: String, arguments: Json<'_>) -> Option<Self> {
        let text = |object: Json<'_>, key: &str| Some(object.get(key)?.as_str()?.into_owned());
        let pair = |object: Json<'_>| {
            REPLACEMENTS.iter().find_map(|(old, new)| text(object, old).zip(text(object, new)))
        };
        let mode = text(arguments, "mode").unwrap_or_default();
        let verbs = [words::of(tool), words::of(&mode)].concat();
        let says = |list| verbs.iter().any(|verb| among(list, verb));
        let everywhere = arguments.get("replace_all").is_some_and(Json::is_true);
        let edits = arguments.get("edits").filter(|edits| edits.kind() == Kind::Array);
        let how = if let Some(edits) = edits.filter(|own| own.length() <= MOST_REPLACEMENTS) {
            How::Replaced {
                pairs: edits.elements().into_iter().map(pair).collect::<Option<_>>()?,
                everywhere,
            }
        } else if let Some(pair) = pair(arguments) {
            How::Replaced { pairs: vec![pair], everywhere }
        } else {
            let content = CONTENTS.split(' ').find_map(|key| text(arguments, key))?;
            match (says("append"), says("write save create overwrite")) {
                _ if arguments.get("encoding").is_some_and(|own| own.is("base64")) => return None,
                (true, _) => How::Appended(content),
                (false, true) => How::Whole(content),
                (false, false) => return None,
            }
        };
        Some(Self { path, how })
    }

    /// `None` if a text that is to be replaced is not there, or the result grows beyond all reason.
    pub fn apply(&self, before: &str) -> Option<String> {
        let (pairs, everywhere) = match &self.how {
            How::Whole(content) => return Some(content.clone()),
            How::Appended(content) => return Some(format!("{before}{content}")),
            How::Replaced { pairs, everywhere } => (pairs, *everywhere),
        };
        pairs.iter().try_fold(before.to_owned(), |text, (old, new)| {
            let times =
                text.matches(old.as_str()).take(if everywhere { usize::MAX } else { 1 }).count();
            let fits = text.len() + times.saturating_mul(new.len()) <= LONGEST_RESULT;
            (times > 0 && fits).then(|| text.replacen(old.as_str(), new, times))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_file_tools_are_understood_and_no_other_is_guessed_at() {
        for (tool, arguments, expected) in [
            ("write_file", r#"{"content":"c"}"#, Some("c")),
            ("write_file", r#"{"content":"c","mode":"append"}"#, Some("a b ac")),
            (
                "edit_file",
                r#"{"edits":[{"oldText":"a","newText":"x"},{"oldText":"b","newText":""}]}"#,
                Some("x  a"),
            ),
            ("edit", r#"{"old_string":"a","new_string":"x","replace_all":true}"#, Some("x b x")),
            ("edit", r#"{"old_string":"z","new_string":"x"}"#, None),
            ("insert_line", r#"{"text":"c","line":2}"#, None),
        ] {
            let rewrite = Rewrite::of(tool, String::new(), Json::parse(arguments).unwrap());
            assert_eq!(
                rewrite.and_then(|own| own.apply("a b a")).as_deref(),
                expected,
                "{arguments}"
            );
        }
    }
}
