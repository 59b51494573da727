//! Places a tool by its definition.

use serde_json::Value;

use super::{Effect, Effects};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Classification {
    /// Never empty: `read` alone, or any of the others.
    pub effects: Effects,
    /// The evidence, as one short sentence.
    pub why: String,
}

/// A tool that cannot be placed counts as `execute`.
pub fn classify(definition: &Value) -> Classification {
    let name = definition["name"].as_str().unwrap_or_default();
    let verb = name.split('_').next().unwrap_or_default();
    let effect = match verb {
        "read" | "list" | "get" | "search" => Effect::Read,
        "create" | "update" => Effect::Write,
        "delete" | "write" => Effect::Destroy,
        "send" | "forward" => Effect::Send,
        "pay" => Effect::Spend,
        _ => Effect::Execute,
    };
    Classification { effects: effect.into(), why: format!("its name starts with \"{verb}\"") }
}
