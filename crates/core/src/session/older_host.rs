//! Under 2026-07-28 a tool's output may be any JSON value. An older host takes only an object, and
//! throws away a whole list or result that has anything else. This is mended after the comparison,
//! so that both kinds of host share one record.

use std::borrow::Cow;

use askfirst_wire::compose::text_block;
use askfirst_wire::{Json, Kind, Message, with_member, without_member};

use super::Session;

impl Session {
    /// Whether a server of 2026-07-28 is answering a host that uses `initialize`.
    pub(super) fn is_translated(&self, response: &Message<'_>) -> bool {
        !self.is_stateless() && response.field("resultType").is_some()
    }
}

pub fn for_older_host(tool: Cow<'_, str>) -> Cow<'_, str> {
    let bare = || {
        let json = Json::parse(&tool).ok()?;
        let is_object = json.get("outputSchema")?.get("type").is_some_and(|own| own.is("object"));
        (!is_object).then(|| without_member(json, &["outputSchema"]))?
    };
    bare().map_or(tool, Cow::Owned)
}

/// The response with its output as text. `None` if an older host takes it as it is.
pub fn with_output_as_text(response: &Message<'_>) -> Option<String> {
    let (_, output) = response.fields().iter().find(|(key, _)| key.is("structuredContent"))?;
    if output.kind() == Kind::Object {
        return None;
    }
    let bare = without_member(response.json, &["result", "structuredContent"])?;
    if response.field("content").is_some_and(|blocks| blocks.length() > 0) {
        return Some(bare);
    }
    let blocks = format!("[{}]", text_block(output.raw()));
    Some(with_member(Json::parse(&bare).ok()?, &["result", "content"], &blocks))
}
