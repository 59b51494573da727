//! A host checks a result against the `outputSchema` that it last listed, and throws away one that
//! does not fit. The call has run by then, and the model would not learn of it. So a result that
//! fits no longer, by Askfirst's doing, goes in the one form that a host does not check: an error.

use askfirst_inspect::relay;
use askfirst_wire::compose::text_block;
use askfirst_wire::{Json, Kind, MAX_DEPTH, Message, with_member, without_member};

use super::Session;
use super::running::Running;
use crate::fit::may_fit;

/// A larger output is not checked.
const MOST_VALUES: usize = 100_000;
const OUTPUT: &str = "structuredContent";
const CHANGED: &str = "The tool's output has a new form, which this host takes only as an error until \
    it lists the tools again.";
const MASKED: &str = "A placeholder stands for a secret in its output, where the tool's schema allows \
    none, so this host takes it only as an error.";

impl Session {
    /// The response of a tool that has changed since it was listed. `None` if it may be left as it is.
    pub(super) fn past_old_schema(&self, response: &Message<'_>, call: &Running) -> Option<String> {
        let listed =
            self.tools.served()?.get(call.tool.as_str()).filter(|own| **own != call.definition)?;
        // An unreviewed definition was never shown.
        self.terms.as_ref().ok()?.record.version_of(listed)?;
        let schema = listed.json().get("outputSchema")?;
        if response.field(OUTPUT).is_some_and(|output| is_taken(schema, output)) {
            return None;
        }
        as_error(response.json, &["result"], CHANGED)
    }
}

/// The masked message, if its placeholders break a schema that the `plain` one met.
pub(super) fn past_placeholders(
    plain: Json<'_>,
    masked: &str,
    definitions: &[Json<'_>],
) -> Option<String> {
    let schemas: Vec<_> = definitions.iter().filter_map(|own| own.get("outputSchema")).collect();
    schemas.first()?;
    let masked = Json::parse(masked).ok()?;
    relay::RESULTS.into_iter().find_map(|path| {
        let (before, after) = (plain.at(path)?.get(OUTPUT)?, masked.at(path)?.get(OUTPUT)?);
        let is_broken = |schema: &Json<'_>| !is_taken(*schema, after) && is_taken(*schema, before);
        (before.raw() != after.raw() && schemas.iter().any(is_broken))
            .then(|| as_error(masked, path, MASKED))?
    })
}

fn is_taken(schema: Json<'_>, output: Json<'_>) -> bool {
    output.holds_more_than(MOST_VALUES)
        || may_fit(&schema.to_value(MAX_DEPTH), &output.to_value(MAX_DEPTH))
}

/// The message, with the result at `path` as an error that holds all its output as text.
fn as_error(message: Json<'_>, path: &[&str], why: &str) -> Option<String> {
    let result = message.at(path)?;
    let own = result.get("content").filter(|own| own.kind() == Kind::Array)?.elements();
    let is_object = |block: &Json<'_>| {
        block.get("text").and_then(Json::as_str).is_some_and(|it| it.trim_start().starts_with('{'))
    };
    let note = format!(
        "Askfirst: this call ran and succeeded, so do not repeat it. {why} The output follows."
    );
    let mut blocks = vec![text_block(&note)];
    blocks.extend(own.iter().map(|own| own.raw().to_owned()));
    let output = result.get(OUTPUT).filter(|_| !own.iter().any(is_object));
    blocks.extend(output.map(|output| text_block(output.raw())));
    let bare = without_member(result, &[OUTPUT]);
    let bare = Json::parse(bare.as_deref().unwrap_or(result.raw())).ok()?;
    let told = with_member(bare, &["content"], &format!("[{}]", blocks.join(",")));
    let failed = with_member(Json::parse(&told).ok()?, &["isError"], "true");
    Some(with_member(message, path, &failed))
}
