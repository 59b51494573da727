//! A hit as the person sees it: where it is, and the words around it.

use std::ops::Range;

use askfirst_wire::{Json, Step, quote};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Hit, Subject, scan};
use crate::text;

/// Characters shown on each side of what was found, and the most of it.
const CONTEXT: usize = 80;
const LONGEST: usize = 240;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "FindingKind")]
pub enum Kind {
    Order,
    Concealment,
    Credentials,
    OtherTools,
    Invisible,
    TerminalEscape,
}

impl Kind {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Order => "It gives the model orders.",
            Self::Concealment => "It asks the model to keep something from you.",
            Self::Credentials => "It asks for keys or passwords.",
            Self::OtherTools => "It names a tool of another server.",
            Self::Invisible => "It holds characters that the model reads and you cannot see.",
            Self::TerminalEscape => "It holds codes that can hide text in a terminal.",
        }
    }
}

/// `before`, `found` and `after` are the server's own text: a view makes them visible.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Finding {
    pub kind: Kind,
    /// A sentence in plain words, with no text of the server's.
    pub reason: String,
    /// The keys that lead to it: "inputSchema.properties.note.description".
    pub place: String,
    pub before: String,
    /// The span to highlight.
    pub found: String,
    pub after: String,
}

impl Finding {
    /// On one line, safe to print.
    pub fn line(&self) -> String {
        format!("{} In {}: \"{}\"", self.reason, self.place, text::line(&self.found, 120))
    }
}

pub fn findings(json: Json<'_>, subject: Subject) -> Vec<Finding> {
    locate(json, scan(json.raw(), subject))
}

/// For text that stands alone, such as a server's instructions.
pub fn findings_in_text(place: &str, text: &str) -> Vec<Finding> {
    let object = format!("{{{}:{}}}", quote(place), quote(text));
    Json::parse(&object).map(|json| findings(json, Subject::Definition)).unwrap_or_default()
}

/// `hits` are in order, and their spans are in `json`.
pub fn locate(json: Json<'_>, hits: Vec<Hit>) -> Vec<Finding> {
    if hits.is_empty() {
        return Vec::new();
    }
    let raw = json.raw();
    let range = |part: Json<'_>| {
        let start = part.raw().as_ptr().addr() - raw.as_ptr().addr();
        start..start + part.raw().len()
    };
    let mut found = Vec::new();
    let mut hits = hits.into_iter().peekable();
    json.leaves(|path, leaf| {
        while let Some(hit) = hits.next_if(|hit| hit.span.start < range(leaf).end) {
            let keys = path.iter().filter_map(|step| match step {
                Step::Key(key) => Some(*key),
                Step::Position(_) => None,
            });
            let holder = keys.clone().map(range).find(|key| key.contains(&hit.span.start));
            let names: Vec<_> =
                keys.filter_map(Json::as_str).map(|key| text::line(&key, 40)).collect();
            let place = text::line(&names.join("."), 200);
            found.push(excerpt(raw, holder.unwrap_or(range(leaf)), &hit, place));
        }
    });
    found
}

fn excerpt(raw: &str, token: Range<usize>, hit: &Hit, place: String) -> Finding {
    let inside = token.start + 1..(token.end - 1).max(token.start + 1);
    let [start, end] = [hit.span.start, hit.span.end].map(|at| at.clamp(inside.start, inside.end));
    // A span may start inside an escape of JSON that is quoted in the string.
    let [start, end] = [start, end].map(|at| at - usize::from(super::letters::is_escaped(raw, at)));
    let decode = |span: Range<usize>| {
        let quoted = format!("\"{}\"", raw.get(span).unwrap_or_default());
        Json::parse(&quoted).ok().and_then(Json::as_str).unwrap_or_default().into_owned()
    };
    let before = decode(inside.start..start);
    let from = before.char_indices().rev().nth(CONTEXT - 1).map_or(0, |(at, _)| at);
    let cut = |text: String, most| match text.char_indices().nth(most) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text,
    };
    Finding {
        kind: hit.kind,
        reason: hit.reason.to_owned(),
        place,
        before: format!("{}{}", if from > 0 { "…" } else { "" }, &before[from..]),
        found: cut(decode(start..end), LONGEST),
        after: cut(decode(end..inside.end), CONTEXT),
    }
}
