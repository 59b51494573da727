//! MCP Apps: pages that a host shows beside a tool, whose buttons call the same server's tools.

use std::sync::Arc;

use askfirst_wire::{Json, with_member};

use crate::canonical::{VISIBILITY, visibility};
use crate::definition::Definition;
use crate::listing::Listing;
use crate::names::ToolName;
use crate::terms::Terms;

const LONGEST_NAME: usize = 128;

/// What is shown in a tool's place, as narrowly visible as the tool unless it has a limit of its own.
pub(crate) fn with_visibility_of(tool: &Definition, shown: String) -> String {
    let narrowed = || {
        let callers = visibility(tool.json().get("_meta")?)?;
        let json = Json::parse(&shown).ok()?;
        let is_open = json.get("_meta").and_then(visibility).is_none();
        is_open.then(|| with_member(json, &VISIBILITY, callers))
    };
    narrowed().unwrap_or(shown)
}

fn has_page(tool: &Definition) -> bool {
    let Some(meta) = tool.json().get("_meta") else { return false };
    let keys: [&[&str]; 3] =
        [&["ui", "resourceUri"], &["ui/resourceUri"], &["openai/outputTemplate"]];
    keys.into_iter().filter_map(|key| meta.at(key)?.as_str()).any(|uri| uri.starts_with("ui://"))
}

/// What stands for a name that the server does not list, if a button of its app may be calling it.
pub(crate) fn unlisted(
    terms: &Terms,
    listing: &Listing,
    name: &ToolName,
) -> Option<Arc<Definition>> {
    let own = name.as_str().to_ascii_lowercase();
    let is_plain = (1..=LONGEST_NAME).contains(&own.len())
        && own.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    let has_app = || terms.visible(listing).any(|tool| has_page(&tool.tool));
    // A server may take a listed tool's name in another case or behind a prefix, and that must be
    // no way round a rule.
    let is_alias = |tool: &Arc<Definition>| {
        let prefix = own.strip_suffix(&tool.name().as_str().to_ascii_lowercase());
        prefix.is_some_and(|prefix| prefix.is_empty() || prefix.ends_with(['_', '-', '.'])) && {
            let tool = terms.assess(tool);
            tool.hidden || tool.consent_required
        }
    };
    let is_offered = is_plain && has_app() && !listing.tools().any(is_alias);
    is_offered.then(|| Definition::unlisted(name))?.map(Arc::new)
}
