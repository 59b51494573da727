//! Reads the event that a host gives its hook. One host may run another's hooks, so the event's own
//! shape decides how it is read.

mod names;

use std::borrow::Cow;
use std::path::PathBuf;

use askfirst_wire::{Json, Kind};

use crate::Host;

/// Each host's name for the event before a call, and after it.
const BEFORE: [&str; 5] =
    ["PreToolUse", "beforeMCPExecution", "BeforeTool", "pre_mcp_tool_use", "pre_tool_call"];
const AFTER: [&str; 5] =
    ["PostToolUse", "afterMCPExecution", "AfterTool", "post_mcp_tool_use", "post_tool_call"];

/// Windsurf has an event for each of its own tools.
const OF_OWN_TOOLS: [&str; 2] = ["pre_write_code", "pre_run_command"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum BadEvent {
    #[error("it is not an event about a tool's call")]
    Unknown,
    #[error("it names no tool")]
    NoTool,
    #[error("the call's arguments are not a JSON object")]
    BadArguments,
    #[error("it repeats a key, and so can be read in two ways")]
    Ambiguous,
}

pub struct Event<'a> {
    /// The host that sent it.
    pub host: Host,
    pub tool: Tool,
    /// A JSON object.
    pub arguments: Cow<'a, str>,
    /// JSON, once the call has run.
    pub result: Option<&'a str>,
    pub conversation: Option<String>,
    pub directory: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Tool {
    /// One of the host's own.
    BuiltIn(String),
    OfServer(Called),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Called {
    pub server: String,
    pub tool: String,
    /// Where the two came as one name, what stands between them. The host has then also replaced
    /// the signs in the server's name.
    pub joint: Option<&'static str>,
    pub reached: Reached,
}

/// What the event says of how the host reaches the server.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reached {
    Unsaid,
    /// A command and its arguments, joined by spaces.
    Line(String),
    Remotely,
    /// It comes with a plugin, and so has no entry.
    ByPlugin,
}

impl<'a> Event<'a> {
    /// `named` is the host whose hook it is. `under_cursor` is whether Cursor's variables are set.
    pub fn read(event: Json<'a>, named: Host, under_cursor: bool) -> Result<Self, BadEvent> {
        let field = |names: &[&str]| names.iter().find_map(|name| event.get(name));
        let text = |names: &[&str]| text_of(field(names));
        let name = text(&["hook_event_name", "hookEventName", "agent_action_name"]);
        let is_among = |names: &[&str]| {
            name.iter().any(|own| names.iter().any(|it| it.eq_ignore_ascii_case(own)))
        };
        if event.kind() != Kind::Object
            || (name.is_some() && ![&BEFORE[..], &AFTER, &OF_OWN_TOOLS].into_iter().any(is_among))
        {
            return Err(BadEvent::Unknown);
        }
        if event.repeated_key().is_some() {
            return Err(BadEvent::Ambiguous);
        }
        let host = sender(event, named, under_cursor);
        let info = event.get("tool_info");
        let in_info = |key| info.and_then(|info| info.get(key));
        let result =
            field(&["tool_response", "toolResponse", "result_json", "tool_output", "extra"]);
        let is_about_server = name.as_ref().is_some_and(|name| name.to_lowercase().contains("mcp"))
            || (named == Host::Cursor && name.is_none());
        let directory = text(&["cwd"])
            .or_else(|| text_of(field(&["workspace_roots"])?.elements().first().copied()));
        let own_tool = name.clone().filter(|_| is_among(&OF_OWN_TOOLS)).map(Tool::BuiltIn);
        let tool = own_tool.map_or_else(|| names::tool(event, is_about_server), Ok)?;
        let given = field(&["tool_input", "toolInput"]).or(in_info("mcp_tool_arguments"));
        // A host's own tool may take any value, such as the text of a patch.
        let arguments = match tool {
            Tool::BuiltIn(_) => {
                format!(r#"{{"input":{}}}"#, given.or(info).map_or("null", Json::raw)).into()
            }
            Tool::OfServer(_) => arguments(given)?,
        };
        Ok(Self {
            host,
            tool,
            arguments,
            result: is_among(&AFTER)
                .then(|| result.or(in_info("mcp_result")).map_or("null", Json::raw)),
            conversation: text(&["conversation_id", "session_id", "sessionId", "trajectory_id"]),
            directory: directory.map(PathBuf::from).filter(|own| own.is_absolute()),
        })
    }
}

fn text_of(value: Option<Json<'_>>) -> Option<String> {
    Some(value?.as_str()?.into_owned()).filter(|text| !text.is_empty())
}

/// Cursor and VS Code also run the hooks of Claude Code.
fn sender(event: Json<'_>, named: Host, under_cursor: bool) -> Host {
    let has = |key| event.get(key).is_some();
    if named != Host::ClaudeCode {
        named
    } else if has("cursor_version") || (under_cursor && !has("permission_mode")) {
        Host::Cursor
    } else if has("hookEventName")
        || has("sessionId")
        || (has("timestamp") && !has("permission_mode"))
    {
        Host::Vscode
    } else {
        named
    }
}

/// Cursor gives them as a string that holds JSON.
fn arguments(given: Option<Json<'_>>) -> Result<Cow<'_, str>, BadEvent> {
    let text = match given.filter(|given| given.raw() != "null") {
        None => return Ok("{}".into()),
        Some(given) if given.kind() == Kind::Object => return Ok(given.raw().into()),
        Some(given) => given.as_str().ok_or(BadEvent::BadArguments)?,
    };
    if text.trim().is_empty() {
        return Ok("{}".into());
    }
    match Json::parse(text.trim()) {
        Ok(object) if object.repeated_key().is_some() => Err(BadEvent::Ambiguous),
        Ok(object) if object.kind() == Kind::Object => Ok(object.raw().to_owned().into()),
        Ok(_) | Err(_) => Err(BadEvent::BadArguments),
    }
}
