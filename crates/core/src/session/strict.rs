//! Strict mode's flag: adding it to a definition, taking it off a call, and the preview.

use askfirst_wire::{Json, Message, with_member, without_member};

use crate::definition::Definition;
use crate::names::ServerName;
use crate::terms::Assessment;
use crate::text;

const SCHEMA: &str = r#"{"type":"boolean","description":"Leave this out to see what would happen. Then repeat the call with the same arguments and this set to true."}"#;

pub fn flag(tool: &Assessment) -> &'static str {
    let has_own =
        |tool: &Definition| tool.json().at(&["inputSchema", "properties", "confirm"]).is_some();
    if has_own(&tool.tool) || tool.accepted.as_deref().is_some_and(has_own) {
        "askfirst_confirm"
    } else {
        "confirm"
    }
}

pub fn with_flag(definition: &str, flag: &str) -> Option<String> {
    Some(with_member(Json::parse(definition).ok()?, &["inputSchema", "properties", flag], SCHEMA))
}

/// The call without the flag, and whether the flag was true. `None` if it has no flag.
pub fn without_flag(call: &[u8], flag: &str) -> Option<(String, bool)> {
    let call = Message::read(call)?;
    let confirmed = call.field("arguments")?.get(flag)?.is_true();
    Some((without_member(call.json, &["params", "arguments", flag])?, confirmed))
}

/// Holds no text of the server's but the tool's name.
pub fn preview(server: &ServerName, tool: &Assessment, arguments: &str) -> String {
    format!(
        "Preview only: nothing ran. This would call {} on {server}, which can {}, with these arguments: {}\n\
         To go ahead, repeat the call within five minutes with the same arguments and \"{}\": true.",
        text::line(tool.tool.name().as_str(), 128),
        tool.effects.abilities(),
        text::line(arguments, 4000),
        flag(tool),
    )
}
