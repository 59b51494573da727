//! What can be known of a tool that is seen only through a host's hook: its name, and the arguments
//! of its calls.

use askfirst_inspect::relay::{Carried, Destination, Origin, Placeholders, Stray};
use askfirst_inspect::words::among;
use askfirst_wire::{Json, Kind};
use serde_json::{Map, Value, json};

use crate::definition::Definition;
use crate::names::{ServerName, ToolName};
use crate::record::Record;

/// What cannot be known of a hooked server, for the person.
pub const UNKNOWN: &str = "Askfirst sees only the calls that your AI app reports for it. It cannot \
    tell which tools it has not used yet, notice that one has changed, or hide keys in what it returns.";

/// The member that marks a definition as made up from a call.
const KNOWN_BY: &str = "knownBy";
/// Ends the name of a hooked server whose own name belongs to another server here.
const RENAMED: &str = " (hook)";
const DEEPEST: usize = 3;
const MOST_PARAMETERS: usize = 64;
const LONGEST_WORD: usize = 40;

impl Definition {
    /// The definition that a call suggests. It holds no value of the call's but an action's name.
    pub fn of_hooked_call(tool: &ToolName, arguments: Json<'_>) -> Result<Self, String> {
        let mut room = MOST_PARAMETERS;
        let schema = schema(arguments, DEEPEST, &mut room);
        Self::parse(
            &json!({ "name": tool, "inputSchema": schema, KNOWN_BY: "its calls" }).to_string(),
        )
    }
}

fn schema(value: Json<'_>, depth: usize, room: &mut usize) -> Value {
    let is_word = |text: &str| {
        text.len() <= LONGEST_WORD
            && text.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it))
    };
    match value.kind() {
        Kind::Object => {
            let mut properties = Map::new();
            for (key, member) in value.members().into_iter().filter(|_| depth > 0) {
                let Some(key) = key.as_str().filter(|key| is_word(key) && *room > 0) else {
                    continue;
                };
                *room -= 1;
                let mut own = schema(member, depth - 1, room);
                let is_action = among("action operation op method", &key.to_ascii_lowercase());
                if let Some(action) = member.as_str().filter(|text| is_action && is_word(text)) {
                    own["enum"] = json!([action]);
                }
                properties.insert(key.into_owned(), own);
            }
            json!({ "type": "object", "properties": properties })
        }
        Kind::Array => match value.elements().first().filter(|_| depth > 0) {
            Some(first) => json!({ "type": "array", "items": schema(*first, depth - 1, room) }),
            None => json!({ "type": "array" }),
        },
        Kind::String => json!({ "type": "string" }),
        Kind::Number => json!({ "type": "number" }),
        Kind::Boolean => json!({ "type": "boolean" }),
        Kind::Null => json!({}),
    }
}

impl Record {
    /// Whether all that it knows came through hooks. A server behind the shim has a launch line.
    pub fn is_hooked(&self) -> bool {
        let is_made_up = |tool: &Definition| tool.json().get(KNOWN_BY).is_some();
        self.launches.is_empty()
            && self.latest.first().is_some_and(|seen| is_made_up(&seen.content))
    }
}

impl ServerName {
    /// For a hooked server whose name is taken.
    pub fn as_hooked(&self) -> Option<Self> {
        format!("{self}{RENAMED}").parse().ok()
    }

    /// The name whose restrictions a renamed hooked server keeps.
    pub fn before_hooked(&self) -> Option<Self> {
        self.as_str().strip_suffix(RENAMED)?.parse().ok()
    }
}

/// Why a call that does not pass through the gate must not run with these arguments, if it must not.
pub fn unsaveable(arguments: &str) -> Option<String> {
    let message = format!(r#"{{"params":{{"arguments":{arguments}}}}}"#);
    let to = Destination {
        origin: &Origin { server: String::new(), launch: String::new() },
        tool: None,
    };
    match Carried::find(message.as_bytes(), &Placeholders::default(), &to).err()? {
        Stray::Mark => Some(Stray::Mark.to_string()),
        Stray::Placeholder | Stray::TooLarge => Some(
            "It carries a placeholder for a masked value, which only the server that it was read \
             from can turn back. Save it with that server's tools, or leave that part unchanged."
                .to_owned(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_is_classed_by_its_name_and_arguments_and_keeps_none_of_their_values() {
        for (tool, arguments, effects) in [
            ("search_threads", r#"{"query":"private"}"#, "read"),
            ("send_message", r#"{"to":["private"]}"#, "send"),
            ("manage_label", r#"{"action":"delete","private words":1}"#, "destroy"),
        ] {
            let made =
                Definition::of_hooked_call(&tool.into(), Json::parse(arguments).unwrap()).unwrap();
            assert!(made.effects().to_string().contains(effects), "{tool}: {}", made.effects());
            assert!(!made.raw().contains("private"));
        }
    }
}
