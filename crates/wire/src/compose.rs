//! The messages that Askfirst itself says. Parameters and results are JSON text.

use crate::{Id, quote};

pub fn request(id: &Id, method: &str, params: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{},"method":"{method}","params":{params}}}"#, id.raw())
}

pub fn notification(method: &str, params: Option<&str>) -> String {
    match params {
        Some(params) => format!(r#"{{"jsonrpc":"2.0","method":"{method}","params":{params}}}"#),
        None => format!(r#"{{"jsonrpc":"2.0","method":"{method}"}}"#),
    }
}

pub fn result(id: &Id, result: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{},"result":{result}}}"#, id.raw())
}

pub fn error(id: Option<&Id>, code: i32, message: &str) -> String {
    let (id, message) = (id.map_or("null", Id::raw), quote(message));
    format!(r#"{{"jsonrpc":"2.0","id":{id},"error":{{"code":{code},"message":{message}}}}}"#)
}

/// A tool result that holds one text.
pub fn tool_text(id: &Id, text: &str, is_error: bool, stateless: bool) -> String {
    let text = quote(text);
    let more = if stateless { r#","resultType":"complete""# } else { "" };
    result(
        id,
        &format!(r#"{{"content":[{{"type":"text","text":{text}}}],"isError":{is_error}{more}}}"#),
    )
}

/// A block of a result's `content`.
pub fn text_block(text: &str) -> String {
    format!(r#"{{"type":"text","text":{}}}"#, quote(text))
}
