//! Which strings of a message are masked. Names, keys, choices, handles and binary data never are:
//! the other side needs them exactly.

use std::collections::HashSet;

use askfirst_wire::{Edits, Json, Step, mcp};

use crate::secrets::{MASKED, Mask, Sought, Span, formats};
use crate::{text, words};

const EXACT: [&str; 22] = [
    "name",
    "type",
    "mimeType",
    "role",
    "method",
    "mode",
    "level",
    "status",
    "protocolVersion",
    "enum",
    "const",
    "required",
    "$ref",
    "format",
    "pattern",
    "taskId",
    "elicitationId",
    "progressToken",
    "requestId",
    "cursor",
    "nextCursor",
    mcp::META_SUBSCRIPTION,
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Exact,
    /// A page, or a link that the host opens: only the profile's strong secrets are masked.
    Shown,
    /// A resource's address, which comes back in a request.
    Address,
    /// Text in which something shaped like a key may be an example.
    Definition,
    Blob,
    Text,
}

impl Part {
    /// `path` starts below `result`, `params` or `error`.
    pub fn of(path: &[Step<'_>]) -> Self {
        let starts = |names: &[&str]| path.first().is_some_and(|step| step.is_any(names));
        let key = words::nearest_key(path);
        match &*key {
            _ if starts(&["requestState"]) => Self::Exact,
            "blob" => Self::Blob,
            _ if starts(&["structuredContent", "data"]) => Self::Text,
            key if EXACT.contains(&key) => Self::Exact,
            "data" if starts(&["content", "messages", "inputRequests"]) => Self::Exact,
            "uri" | "uriTemplate" => Self::Address,
            "url" | "src" => Self::Shown,
            _ if starts(&["tools", "instructions"]) => Self::Definition,
            _ => Self::Text,
        }
    }

    /// The secrets in one string of this kind.
    pub fn find<'m>(self, mask: &'m Mask, key: &str, text: &str, formats: bool) -> Vec<Span<'m>> {
        let sought = match self {
            Self::Exact => return Vec::new(),
            Self::Shown => Sought::STRONG,
            Self::Address => Sought { weak: true, formats: false },
            Self::Definition | Self::Blob | Self::Text => Sought { weak: true, formats },
        };
        let mut spans = mask.find_for_host(key, text, sought);
        if self == Self::Definition {
            spans.retain(|span| {
                span.name.is_some() || !formats::is_example(&text[span.range.clone()])
            });
        }
        spans
    }
}

/// The values that some schemas allow by name.
pub(super) fn choices<'a>(schemas: impl IntoIterator<Item = Json<'a>>) -> HashSet<String> {
    let mut choices = HashSet::new();
    for schema in schemas {
        schema.leaves(|path, leaf| {
            let is_data =
                path.iter().take(3).any(|step| step.is_any(&["structuredContent", "data"]));
            if !is_data && matches!(&*words::nearest_key(path), "enum" | "const") {
                choices.extend(leaf.as_str().map(String::from));
            }
        });
    }
    choices
}

/// A call's arguments without the values that its definition offers, which give nothing away.
pub fn without_choices(arguments: Json<'_>, definition: Json<'_>) -> String {
    let (choices, mut edits) = (choices([definition]), Edits::new(arguments.raw()));
    arguments.leaves(|_, leaf| {
        if leaf.as_str().is_some_and(|own| choices.contains(&*own)) {
            edits.replace(leaf, "null");
        }
    });
    edits.finish()
}

/// A tool's definition as it may be stored and shown: masked wherever the model gets a placeholder.
/// `None` if it holds no secret.
pub fn masked_definition(definition: Json<'_>, mask: &Mask, formats: bool) -> Option<String> {
    if !mask.may_be_in(definition.raw(), Sought { weak: true, formats }) {
        return None;
    }
    let (choices, mut edits) = (choices([definition]), Edits::new(definition.raw()));
    definition.leaves(|path, leaf| {
        let Some(text) = leaf.as_str().filter(|own| !choices.contains(&**own)) else { return };
        let part = match Part::of(path) {
            Part::Text => Part::Definition,
            part @ (Part::Exact | Part::Shown | Part::Address | Part::Definition | Part::Blob) => {
                part
            }
        };
        let spans = part.find(mask, &words::nearest_key(path), &text, formats);
        if !spans.is_empty() {
            edits.replace(leaf, leaf.spliced(spans.into_iter().map(|span| (span.range, MASKED))));
        }
    });
    (!edits.is_empty()).then(|| edits.finish())
}

/// The same for a server's instructions.
pub fn masked_instructions(instructions: &str, mask: &Mask, formats: bool) -> String {
    let spans = Part::Definition.find(mask, "", instructions, formats);
    text::spliced(instructions, spans.into_iter().map(|span| (span.range, MASKED)))
}
