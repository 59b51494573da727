//! What differs between two definitions, in the shape that a review shows.

mod tools;
mod words;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

/// Every string in a diff is raw text from a server: a view makes it visible.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Diff {
    pub prose: Vec<ProseDiff>,
    pub parameters: Vec<ParameterDiff>,
    pub annotations: Vec<ValueDiff>,
    /// Every difference that the other three do not show.
    pub other: Vec<ValueDiff>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ProseDiff {
    /// Where the text stands: "description", "title", "parameter path".
    pub label: String,
    pub spans: Vec<Span>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Span {
    pub kind: SpanKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum SpanKind {
    Same,
    Added,
    Removed,
}

/// A parameter's shape in words ("string, required"), absent where it does not exist.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ParameterDiff {
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// A value as compact JSON, absent where it does not exist.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ValueDiff {
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Diff {
    /// Compares two tool definitions. An added tool has no `before`, a removed one no `after`.
    pub fn of_tools(before: Option<&Value>, after: Option<&Value>) -> Self {
        tools::compare(before, after)
    }

    /// Compares two texts word by word. Equal texts give an empty diff.
    pub fn of_text(label: &str, before: &str, after: &str) -> Self {
        let prose = (before != after).then(|| ProseDiff {
            label: label.to_owned(),
            spans: words::Budget::default().compare(before, after),
        });
        Self { prose: prose.into_iter().collect(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
