//! The list of tools as the host sees it: without hidden tools, and without unreviewed text.

use std::borrow::Cow;
use std::sync::Arc;

use askfirst_inspect::scan::{Subject, scan};
use askfirst_wire::{Edits, Id, Message, compose, mcp};

use super::requests::Purpose;
use super::{Session, strict};
use crate::definition::Definition;
use crate::digest::Digest;
use crate::listing::{Listing, Page};
use crate::schema;
use crate::terms::{Assessment, Terms};
use crate::utilities::Utility;

impl Session {
    /// Askfirst's own tools for this server. A tool of the server's keeps its name.
    pub(super) fn utilities(&self, terms: &Terms, listing: &Listing) -> Vec<Arc<Definition>> {
        let rules = &terms.rules;
        let offered = |utility: &&Utility| {
            rules.utilities
                && if utility.capability == "resources" { rules.resources } else { rules.prompts }
                && self.greeting.offers(utility.capability)
                && listing.get(utility.definition.name().as_str()).is_none()
        };
        Utility::all().iter().filter(offered).map(|utility| utility.definition.clone()).collect()
    }

    pub(super) fn serve_page(&mut self, id: &Id, listing: &Listing, cursor: Option<&str>) {
        let terms = match self.terms() {
            Ok(terms) => terms,
            Err(cause) => return self.fail_request(id, &cause),
        };
        match listing.page(cursor).and_then(|page| self.render(id, &terms, listing, page)) {
            Some(line) => self.answer_host(id, self.masked_response(line.into()), true),
            None => {
                let text =
                    "That cursor is not from the present list of tools. Start again without one.";
                self.answer_host(id, compose::error(Some(id), mcp::INVALID_PARAMS, text), false);
            }
        }
    }

    fn render(&self, id: &Id, terms: &Terms, listing: &Listing, page: &Page) -> Option<String> {
        let response = Message::read(page.response.as_bytes())?;
        let utilities = if page.is_last { self.utilities(terms, listing) } else { Vec::new() };
        let tools: Vec<Assessment> =
            page.tools.iter().chain(&utilities).map(|tool| terms.assess(tool)).collect();
        // The server's own text, so that the model gets a placeholder for a secret in it.
        let listed = response.field("tools")?.elements();
        let listed = || listed.iter().map(|tool| tool.raw());
        let own = listed().chain(utilities.iter().map(|tool| tool.raw()));
        let shown: Vec<Cow<'_, str>> = tools
            .iter()
            .zip(own)
            .filter(|(tool, _)| !tool.hidden && !has_flagged_name(tool))
            .map(|(tool, own)| shown(terms, tool, own))
            .collect();

        let mut edits = Edits::new(response.text);
        edits.replace(response.member("id")?, id.raw());
        if !shown.iter().map(|tool| &**tool).eq(listed()) {
            edits.replace(response.field("tools")?, format!("[{}]", shown.join(",")));
            // This list is one person's, and a click can change it.
            for (key, value) in [("ttlMs", "0"), ("cacheScope", "\"private\"")] {
                response.field(key).into_iter().for_each(|old| edits.replace(old, value));
            }
        }
        Some(edits.finish())
    }

    /// Sends `list_changed` if the host would now be shown something else.
    pub(super) fn tell_host_of_new_list(&mut self) {
        let (Ok(terms), Some(listing)) = (&self.terms, self.tools.listing()) else { return };
        let utilities = self.utilities(terms, listing);
        let tools = listing
            .tools()
            .chain(&utilities)
            .map(|tool| terms.assess(tool))
            .filter(|tool| !tool.hidden);
        let summary = Digest::of_parts(tools.map(|tool| {
            let marks = [u8::from(tool.accepted.is_some()), u8::from(terms.is_two_phase(&tool))];
            [&tool.accepted.as_ref().unwrap_or(&tool.tool).digest().as_bytes()[..], &marks].concat()
        }));
        let changed = self.tools.shown.replace(summary).is_some_and(|old| old != summary);
        if !changed || std::mem::take(&mut self.tools.host_told) {
            return;
        }
        if !self.is_stateless() {
            return self.tell_host(compose::notification(mcp::TOOLS_CHANGED, None));
        }
        let listens = |purpose: &Purpose| {
            matches!(purpose, Purpose::Listen { tools: true, acknowledged: true })
        };
        let subscriptions = self.sent.iter().filter(|(_, sent)| listens(&sent.purpose));
        let params = subscriptions
            .map(|(id, _)| format!(r#"{{"_meta":{{"{}":{}}}}}"#, mcp::META_SUBSCRIPTION, id.raw()));
        for params in params.collect::<Vec<_>>() {
            self.tell_host(compose::notification(mcp::TOOLS_CHANGED, Some(&params)));
        }
    }
}

/// Names are never rewritten, so such a tool cannot be listed at all.
fn has_flagged_name(tool: &Assessment) -> bool {
    tool.accepted.is_none() && tool.findings.iter().any(|finding| finding.place == "name")
}

/// Orders can be spelt in the names of parameters too.
fn withheld(tool: &Assessment) -> String {
    let shapes = schema::withhold(&tool.tool.value()).to_string();
    if tool.findings.is_empty() || scan(&shapes, Subject::Definition).is_empty() {
        return shapes;
    }
    schema::withhold(&serde_json::json!({ "name": tool.tool.name() })).to_string()
}

/// The definition that the model reads.
pub(super) fn shown<'a>(terms: &Terms, tool: &'a Assessment, listed: &'a str) -> Cow<'a, str> {
    let reviewed = match &tool.accepted {
        Some(accepted) if **accepted == *tool.tool => Cow::Borrowed(listed),
        Some(accepted) => Cow::Borrowed(accepted.raw()),
        None => Cow::Owned(withheld(tool)),
    };
    match terms
        .is_two_phase(tool)
        .then(|| strict::with_flag(&reviewed, strict::flag(tool)))
        .flatten()
    {
        Some(flagged) => flagged.into(),
        None => reviewed,
    }
}
