//! Tells from an event which tool of which server is called.

use askfirst_core::digest::Digest;
use askfirst_wire::Json;

use super::{BadEvent, Called, Reached, Tool, text_of};

/// How hosts make one name of the two: what comes first, and what stands between them.
const JOINED: [(&str, &str); 4] = [("mcp__", "__"), ("mcp_", "_"), ("mcp:", ":"), ("mcp-", "-")];
/// How Claude Code starts the names of servers that no entry names.
const CONNECTOR: &str = "claude_ai_";
const PLUGIN: &str = "plugin_";
const UNNAMED: &str = "unnamed";

/// `is_about_server` is whether the host sends this event for servers' tools only.
pub(super) fn tool(event: Json<'_>, is_about_server: bool) -> Result<Tool, BadEvent> {
    let parts = [event.get("mcp_context"), event.get("tool_info"), Some(event)];
    let field = |names: &[&str]| {
        parts.iter().flatten().find_map(|part| names.iter().find_map(|it| part.get(it)))
    };
    let text = |names: &[&str]| text_of(field(names));
    let name = text(&["mcp_tool_name", "tool_name", "toolName"]).ok_or(BadEvent::NoTool)?;
    let server = text(&["mcp_server_name", "server_name"]);
    if server.is_none() && !is_about_server {
        return Ok(joined(&name).map_or(Tool::BuiltIn(name.clone()), Tool::OfServer));
    }
    let (address, command) = (text(&["mcp_server_url", "url", "httpUrl"]), text(&["command"]));
    // An older Cursor names no server, and its launch line may hold a key.
    let server = server.unwrap_or_else(|| match address.as_ref().or(command.as_ref()) {
        Some(way) => format!("{UNNAMED}-{}", &Digest::of(way).short()[..8]),
        None => UNNAMED.to_owned(),
    });
    let words = field(&["args"]).map(Json::elements).unwrap_or_default();
    let words = words.into_iter().filter_map(|word| text_of(Some(word)));
    let reached = match (address, command) {
        (Some(_), _) => Reached::Remotely,
        (None, Some(command)) => {
            Reached::Line(words.fold(command, |line, word| line + " " + &word))
        }
        (None, None) => Reached::Unsaid,
    };
    Ok(Tool::OfServer(Called { server, tool: name, joint: None, reached }))
}

/// `None` for a name that is not of a server's tool.
fn joined(name: &str) -> Option<Called> {
    let starts =
        |start: &str| name.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    let (start, joint) = JOINED.into_iter().find(|(start, _)| starts(start))?;
    let rest = &name[start.len()..];
    let parts =
        rest.split_once(joint).filter(|(server, tool)| !server.is_empty() && !tool.is_empty());
    let (server, tool) = parts.unwrap_or((UNNAMED, rest));
    let reached = match server {
        _ if server.starts_with(CONNECTOR) => Reached::Remotely,
        _ if server.starts_with(PLUGIN) => Reached::ByPlugin,
        _ => Reached::Unsaid,
    };
    Some(Called { server: server.to_owned(), tool: tool.to_owned(), joint: Some(joint), reached })
}
