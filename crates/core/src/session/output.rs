//! A host checks a result against the `outputSchema` that it last listed, and throws away one that
//! does not fit. If the tool has changed since, the call has run and the model would not learn of it.

use askfirst_wire::{Json, Kind, MAX_DEPTH, Message, quote, with_member, without_member};
use serde_json::Value;

use super::Session;
use super::running::Running;

/// A larger output is not checked.
const MOST_VALUES: usize = 100_000;
const NOTE: &str = "Askfirst: this call ran and succeeded, so do not repeat it. The tool's output has a \
    new form, which this host takes only as an error until it lists the tools again. The output follows.";

impl Session {
    /// The response in the one form that a host does not check. `None` if it may be left as it is.
    pub(super) fn past_old_schema(&self, response: &Message<'_>, call: &Running) -> Option<String> {
        let listed =
            self.tools.served()?.get(call.tool.as_str()).filter(|own| **own != call.definition)?;
        // An unreviewed definition was never shown.
        self.terms.as_ref().ok()?.record.version_of(listed)?;
        let schema = listed.json().get("outputSchema")?.to_value(MAX_DEPTH);
        let output = response.field("structuredContent");
        let is_taken = |own: Json<'_>| {
            own.holds_more_than(MOST_VALUES) || may_fit(&schema, &own.to_value(MAX_DEPTH))
        };
        if output.is_some_and(is_taken) {
            return None;
        }
        let block = |text: &str| format!(r#"{{"type":"text","text":{}}}"#, quote(text));
        let own = response.field("content").filter(|own| own.kind() == Kind::Array)?.elements();
        let mut blocks = vec![block(NOTE)];
        blocks.extend(own.iter().map(|own| own.raw().to_owned()));
        blocks.extend(output.filter(|_| own.is_empty()).map(|output| block(output.raw())));
        let bare = without_member(response.json, &["result", "structuredContent"]);
        let bare = Json::parse(bare.as_deref().unwrap_or(response.json.raw())).ok()?;
        let told = with_member(bare, &["result", "content"], &format!("[{}]", blocks.join(",")));
        Some(with_member(Json::parse(&told).ok()?, &["result", "isError"], "true"))
    }
}

/// False only if the value surely breaks the schema. Keywords that are not read here count as met.
fn may_fit(schema: &Value, value: &Value) -> bool {
    let Some(keywords) = schema.as_object() else { return *schema != false };
    let members = || value.as_object().into_iter().flatten();
    keywords.iter().all(|(keyword, rule)| match (keyword.as_str(), rule) {
        ("type", Value::Array(names)) => names.iter().any(|name| has_type(name, value)),
        ("type", name) => has_type(name, value),
        ("enum", Value::Array(choices)) => !value.is_string() || choices.contains(value),
        ("const", only) => !value.is_string() || only == value,
        ("required", Value::Array(names)) if value.is_object() => {
            names.iter().filter_map(Value::as_str).all(|name| value.get(name).is_some())
        }
        ("properties", _) => members().all(|(name, own)| may_fit(&rule[name], own)),
        ("additionalProperties", _) if !keywords.contains_key("patternProperties") => members()
            .all(|(name, own)| schema["properties"].get(name).is_some() || may_fit(rule, own)),
        ("items", _) if !keywords.contains_key("prefixItems") => {
            value.as_array().into_iter().flatten().all(|own| may_fit(rule, own))
        }
        ("anyOf" | "oneOf", Value::Array(options)) => options.iter().any(|own| may_fit(own, value)),
        ("allOf", Value::Array(parts)) => parts.iter().all(|own| may_fit(own, value)),
        _ => true,
    })
}

fn has_type(name: &Value, value: &Value) -> bool {
    match name.as_str() {
        Some("object") => value.is_object(),
        Some("array") => value.is_array(),
        Some("string") => value.is_string(),
        Some("number" | "integer") => value.is_number(),
        Some("boolean") => value.is_boolean(),
        Some("null") => value.is_null(),
        Some(_) | None => true,
    }
}
