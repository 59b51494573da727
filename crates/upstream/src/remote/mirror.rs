//! The headers that repeat parts of a message under 2026-07-28, for gateways that route on them.

use askfirst_wire::{Json, Kind, Message, mcp};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::{HeaderMap, HeaderName, HeaderValue};
use parking_lot::Mutex;

use super::link::State;
use super::session::VERSION;

const ANNOTATION: &str = "x-mcp-header";

/// A parameter whose value is repeated in a header.
#[derive(Debug, Clone)]
pub(super) struct Mirrored {
    path: Vec<String>,
    header: HeaderName,
}

pub(super) fn add_headers(headers: &mut HeaderMap, line: &[u8], state: &Mutex<State>) {
    let Some(message) = Message::read(line) else { return };
    let mut add = |name: HeaderName, text: &str| {
        if let Ok(value) = HeaderValue::try_from(encode(text)) {
            headers.insert(name, value);
        }
    };
    let version = message.meta(mcp::META_VERSION).and_then(Json::as_str);
    add(HeaderName::from_static(VERSION), version.as_deref().unwrap_or(mcp::STATELESS_REVISION));
    let Some(method) = message.method() else { return };
    add(HeaderName::from_static("mcp-method"), method);
    let key = match method {
        mcp::CALL_TOOL | "prompts/get" => "name",
        "resources/read" => "uri",
        "tasks/get" | "tasks/update" | "tasks/cancel" => "taskId",
        _ => return,
    };
    let Some(name) = message.field(key).and_then(Json::as_str) else { return };
    add(HeaderName::from_static("mcp-name"), &name);

    let Some(arguments) = message.field("arguments").filter(|_| method == mcp::CALL_TOOL) else {
        return;
    };
    let mirrored = state.lock().catalogue.mirrored.get(&*name).cloned();
    for Mirrored { path, header } in mirrored.unwrap_or_default() {
        let Some(value) = path.iter().try_fold(arguments, |value, key| value.get(key)) else {
            continue;
        };
        match value.kind() {
            Kind::String => add(header, &value.as_str().unwrap_or_default()),
            Kind::Number | Kind::Boolean => add(header, value.raw()),
            Kind::Null | Kind::Object | Kind::Array => {}
        }
    }
}

fn encode(text: &str) -> String {
    let plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
        && text.trim() == text
        && !(text.starts_with("=?base64?") && text.ends_with("?="));
    if plain { text.to_owned() } else { format!("=?base64?{}?=", BASE64_STANDARD.encode(text)) }
}

/// The parameters that a tool wants mirrored, or the rule that it breaks.
pub(super) fn parameters(tool: Json<'_>) -> Result<Vec<Mirrored>, &'static str> {
    let mut found = Vec::new();
    // An escape could hide the annotation from the quick look.
    if let Some(schema) = tool.get("inputSchema")
        && (schema.raw().contains(ANNOTATION) || schema.raw().contains("\\u00"))
    {
        walk(schema, Some(Vec::new()), &mut found)?;
    }
    Ok(found)
}

/// `path` is `None` once the way here has led through anything but `properties`.
fn walk(
    schema: Json<'_>,
    path: Option<Vec<String>>,
    found: &mut Vec<Mirrored>,
) -> Result<(), &'static str> {
    for element in schema.elements() {
        walk(element, None, found)?;
    }
    for (key, value) in schema.members() {
        match &*key.as_str().unwrap_or_default() {
            ANNOTATION => {
                let path = path.clone().filter(|path| !path.is_empty());
                let path = path.ok_or("x-mcp-header is not on a plain property")?;
                let header = header(schema, value)?;
                if found.iter().any(|other| other.header == header) {
                    return Err("x-mcp-header names one header twice");
                }
                found.push(Mirrored { path, header });
            }
            keyword @ ("properties" | "$defs" | "definitions" | "patternProperties") => {
                for (name, inner) in value.members() {
                    let mut path = path.clone().filter(|_| keyword == "properties");
                    if let Some(path) = &mut path {
                        path.push(name.as_str().unwrap_or_default().into_owned());
                    }
                    walk(inner, path, found)?;
                }
            }
            "const" | "default" | "enum" | "examples" => {}
            _ => walk(value, None, found)?,
        }
    }
    Ok(())
}

fn header(property: Json<'_>, name: Json<'_>) -> Result<HeaderName, &'static str> {
    let declared = property.get("type").ok_or("x-mcp-header is on a property with no type")?;
    let mut types =
        if declared.kind() == Kind::Array { declared.elements() } else { vec![declared] };
    types.retain(|kind| !kind.is("null"));
    let primitive = |kind: &Json<'_>| kind.is("string") || kind.is("integer") || kind.is("boolean");
    if types.is_empty() || !types.iter().all(primitive) {
        return Err("x-mcp-header is on a property that is not a string, integer or boolean");
    }
    let name = name.as_str().filter(|name| !name.is_empty());
    name.and_then(|name| HeaderName::try_from(format!("mcp-param-{name}")).ok())
        .ok_or("x-mcp-header is not a valid header name")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mirrored(properties: &str) -> Result<usize, &'static str> {
        let tool = format!(r#"{{"inputSchema":{{"properties":{properties}}}}}"#);
        parameters(Json::parse(&tool).unwrap()).map(|found| found.len())
    }

    #[test]
    fn a_value_that_could_break_a_header_is_encoded() {
        assert_eq!(encode("a b"), "a b");
        for text in ["a\r\nX: y", " a", "é", "=?base64?a?="] {
            assert_eq!(encode(text), format!("=?base64?{}?=", BASE64_STANDARD.encode(text)));
        }
    }

    #[test]
    fn only_a_plain_property_can_be_mirrored() {
        let leaf = r#"{"type":"string","x-mcp-header":"A"}"#;
        assert_eq!(mirrored(&format!(r#"{{"a":{{"properties":{{"b":{leaf}}}}}}}"#)), Ok(1));
        assert_eq!(mirrored(r#"{"x-mcp-header":{"type":"string"}}"#), Ok(0));
        assert!(mirrored(&format!(r#"{{"a":{{"items":{leaf}}}}}"#)).is_err());
        assert!(mirrored(&format!(r#"{{"a":{leaf},"b":{}}}"#, leaf.replace('A', "a"))).is_err());
        assert!(mirrored(&format!(r#"{{"a":{}}}"#, leaf.replace("string", "number"))).is_err());
    }
}
