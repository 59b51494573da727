//! What the person adds to a card, and the one call that may be made to try a server out.

use std::sync::Arc;

use askfirst_inspect::secrets::Mask;
use askfirst_wire::{Json, Kind};
use serde_json::Value;

use askfirst_core::consent::{Concern, Standing, Verdict, decide};
use askfirst_core::definition::Definition;
use askfirst_core::names::ToolName;
pub use askfirst_core::record::{Example, ExampleCall};
use askfirst_core::terms::{Assessment, Terms};
use askfirst_core::text;

const MOST_CHARACTERS: usize = 4000;

/// Refuses what is too long for a card, or holds a secret. `what` starts a sentence.
pub fn check_text(what: &str, written: &str, mask: &Mask) -> Result<(), String> {
    if written.chars().count() > MOST_CHARACTERS {
        Err(format!("{what} can have at most 4,000 characters. Nothing was saved."))
    } else if mask.text(written) != written {
        Err(format!("{what} must not hold a secret, as the card shows it. Nothing was saved."))
    } else {
        Ok(())
    }
}

/// The example that may be saved for this call, or why none may.
pub fn approve(call: ExampleCall, terms: &Terms, mask: &Mask) -> Result<Example, String> {
    check_text("The arguments", &call.arguments, mask)?;
    check_text("The expected output", &call.expect, mask)?;
    let is_object = Json::parse(&call.arguments).is_ok_and(|json| json.kind() == Kind::Object);
    let arguments = serde_json::from_str::<Value>(&call.arguments).ok().filter(|_| is_object);
    let arguments =
        arguments.ok_or(r#"Write the arguments as a JSON object, such as {"path": "a"}."#)?;
    let definition = reader(terms, &call.tool)?.tool.digest();
    Ok(Example { call: ExampleCall { arguments: arguments.to_string(), ..call }, definition })
}

/// The definition that the call may go to now, or why it may not.
pub fn callable_tool(example: &Example, terms: &Terms) -> Result<Arc<Definition>, String> {
    let tool = reader(terms, &example.call.tool)?.tool;
    if tool.digest() != example.definition {
        let name = text::line(example.call.tool.as_str(), 64);
        return Err(format!("{name} has changed since the example was saved. Save it again."));
    }
    Ok(tool)
}

/// Whether a result's text, or its structured content, holds the expected output.
pub fn is_expected(example: &Example, result: &Value) -> bool {
    let expect = example.call.expect.as_str();
    result_text(result).contains(expect)
        || result.get("structuredContent").is_some_and(|it| it.to_string().contains(expect))
}

pub fn result_text(result: &Value) -> String {
    let blocks = result["content"].as_array().into_iter().flatten();
    let texts =
        blocks.filter_map(|block| block["text"].as_str().or(block["resource"]["text"].as_str()));
    texts.collect::<Vec<_>>().join("\n")
}

/// The tool, if it only reads and lacks nothing but a grant.
fn reader(terms: &Terms, tool: &ToolName) -> Result<Assessment, String> {
    let name = text::line(tool.as_str(), 64);
    let seen =
        terms.record.latest(tool).ok_or(format!("The server has not listed a tool {name}."))?;
    let tool = terms.assess(&seen.content);
    if !tool.effects.is_reader() {
        let abilities = tool.effects.abilities();
        return Err(format!("An example call must only read, and {name} can {abilities}."));
    }
    let why = match decide(&terms.facts(&tool, &Default::default())) {
        Verdict::Run(_) => return Ok(tool),
        Verdict::Hide => "is hidden by a rule or a block",
        _ if tool.consent_required => "needs consent for every call",
        _ if terms.record.revoked.contains(seen.content.name()) => "was revoked",
        Verdict::Ask(Concern::NotGranted | Concern::Unacknowledged(Standing::Baseline)) => {
            return Ok(tool);
        }
        Verdict::Ask(_) | Verdict::Preview | Verdict::Refuse(_) => "is not acknowledged",
    };
    Err(format!("{name} {why}, so it cannot be the example call."))
}
