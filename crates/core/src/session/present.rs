//! The list of tools as the host sees it: without hidden tools, and without unreviewed text.

use std::borrow::Cow;
use std::sync::Arc;

use askfirst_inspect::scan::{Subject, scan};
use askfirst_wire::{Edits, Id, Json, Message, compose, mcp, without_member};

use super::older_host::for_older_host;
use super::requests::Purpose;
use super::{Session, strict};
use crate::definition::Definition;
use crate::digest::Digest;
use crate::listing::{Listing, Page};
use crate::terms::{Assessment, Terms};
use crate::utilities::Utility;
use crate::{apps, schema};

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
        if cursor.is_none() {
            let is_altered = |page| {
                let response = Message::read(Page::response(page));
                response.is_some_and(|own| self.altered(&terms, listing, page, &own).is_some())
            };
            self.tools.is_altered = listing.pages().iter().skip(1).any(is_altered);
        }
        match listing.page(cursor).and_then(|page| self.render(id, &terms, listing, page)) {
            Some(line) => self.answer_reviewed(id, line.into(), "tools"),
            None => {
                let text =
                    "That cursor is not from the present list of tools. Start again without one.";
                self.answer_host(id, compose::error(Some(id), mcp::INVALID_PARAMS, text), false);
            }
        }
    }

    fn render(&mut self, id: &Id, terms: &Terms, listing: &Listing, page: &Page) -> Option<String> {
        let response = Message::read(page.response())?;
        let mut edits = Edits::new(response.text);
        edits.replace(response.member("id")?, id.raw());
        if let Some(tools) = self.altered(terms, listing, page, &response) {
            edits.replace(response.field("tools")?, tools);
            self.tools.is_altered = true;
        }
        // Such a list is one person's, and a click can change it. All its pages must say the same.
        if self.tools.is_altered {
            for (key, value) in [("ttlMs", "0"), ("cacheScope", "\"private\"")] {
                response.field(key).into_iter().for_each(|old| edits.replace(old, value));
            }
        }
        let rendered = edits.finish();
        if page.is_last && self.is_stateless() && response.field("nextCursor").is_some() {
            return without_member(Json::parse(&rendered).ok()?, &["result", "nextCursor"]);
        }
        Some(rendered)
    }

    /// A page's array of tools as the host is shown it. `None` if that is as the server gave it.
    fn altered(
        &self,
        terms: &Terms,
        listing: &Listing,
        page: &Page,
        response: &Message<'_>,
    ) -> Option<String> {
        let utilities = if page.is_last { self.utilities(terms, listing) } else { Vec::new() };
        // The server's own text, so that the model gets a placeholder for a secret in it.
        let listed = response.field("tools")?.elements();
        let listed = || listed.iter().map(|tool| tool.raw());
        let own =
            page.tools.iter().zip(listed()).filter_map(|(tool, own)| Some((tool.as_ref()?, own)));
        let tools: Vec<(Assessment, &str)> = own
            .chain(utilities.iter().map(|tool| (tool, tool.raw())))
            .map(|(tool, own)| (terms.assess(tool), own))
            .filter(|(tool, _)| !tool.hidden && !has_flagged_name(tool))
            .collect();
        let is_translated = self.is_translated(response);
        let fitted = |tool| if is_translated { for_older_host(tool) } else { tool };
        let shown: Vec<_> =
            tools.iter().map(|(tool, own)| fitted(shown(terms, tool, own))).collect();
        (!shown.iter().map(|tool| &**tool).eq(listed())).then(|| format!("[{}]", shown.join(",")))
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
            let marks =
                [tool.accepted.is_some(), terms.is_two_phase(&tool), has_other_output(&tool)]
                    .map(u8::from);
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

/// Whether the tool's results no longer have the form that its accepted definition promises.
fn has_other_output(tool: &Assessment) -> bool {
    let form = |tool: &Definition| {
        let schema = tool.json().get("outputSchema")?.to_value(askfirst_wire::MAX_DEPTH);
        Some(schema::without_prose(&serde_json::json!({ "outputSchema": schema })))
    };
    let accepted = tool.accepted.as_deref().filter(|_| tool.standing.is_unreviewed());
    accepted.and_then(form).is_some_and(|promised| Some(promised) != form(&tool.tool))
}

/// The accepted definition, without a promise for which the host would throw results away.
fn earlier(accepted: &Definition, tool: &Assessment) -> String {
    let bare = has_other_output(tool).then(|| without_member(accepted.json(), &["outputSchema"]));
    bare.flatten().unwrap_or_else(|| accepted.raw().to_owned())
}

/// The definition that the model reads.
pub(super) fn shown<'a>(terms: &Terms, tool: &'a Assessment, listed: &'a str) -> Cow<'a, str> {
    let reviewed = match &tool.accepted {
        Some(accepted) if accepted.covers(&tool.tool) => Cow::Borrowed(listed),
        Some(accepted) => Cow::Owned(apps::with_visibility_of(&tool.tool, earlier(accepted, tool))),
        None => Cow::Owned(apps::with_visibility_of(&tool.tool, withheld(tool))),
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
