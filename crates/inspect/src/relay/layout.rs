//! Where things stand in a server's message, whatever its method. The result of a call may be the
//! message's own, or lie inside news of the task that the call became.

use askfirst_wire::{Json, Kind, Step};

use super::parts::Part;

pub const RESULTS: [&[&str]; 3] = [&["result"], &["result", "result"], &["params", "result"]];

pub(super) fn results(message: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    RESULTS.into_iter().filter_map(move |path| message.at(path))
}

/// The path below `result`, `params` or `error`, and below a task's result or error in those.
pub(super) fn inside<'p, 'a>(path: &'p [Step<'a>]) -> &'p [Step<'a>] {
    match path {
        [_, inner, rest @ ..] if !rest.is_empty() && inner.is_any(&["result", "error"]) => rest,
        [_, rest @ ..] => rest,
        [] => path,
    }
}

/// The parts of a call's result, which are marked as a whole.
pub(super) struct Enclosed<'a>(Vec<Json<'a>>);

impl<'a> Enclosed<'a> {
    pub fn of(message: Json<'a>) -> Self {
        let parts = |result: Json<'a>| [blocks(result), result.get("structuredContent")];
        Self(results(message).flat_map(parts).flatten().collect())
    }

    pub fn has(&self, string: Json<'_>) -> bool {
        self.0
            .iter()
            .any(|part| part.raw().as_bytes().as_ptr_range().contains(&string.raw().as_ptr()))
    }
}

pub(super) fn blocks(result: Json<'_>) -> Option<Json<'_>> {
    result.get("content").filter(|own| own.kind() == Kind::Array)
}

/// What can be done about a poisoned string that is not [`Enclosed`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Remedy {
    /// The host only hands it back, and never shows it to a model.
    None,
    /// A name, a key or an address, which marks would spoil.
    Placeholder,
    Marks,
}

impl Remedy {
    pub fn of(path: &[Step<'_>], is_key: bool) -> Self {
        match path {
            _ if is_key => Self::Placeholder,
            [id] if id.is("id") => Self::None,
            [_, state] if state.is("requestState") => Self::None,
            [method] if method.is("method") => Self::Placeholder,
            _ => match Part::of(inside(path)) {
                Part::Exact | Part::Shown | Part::Address | Part::Blob => Self::Placeholder,
                Part::Definition | Part::Text => Self::Marks,
            },
        }
    }
}
