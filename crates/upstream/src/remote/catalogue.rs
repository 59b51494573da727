//! Remembers the tool definitions that the gate has seen. A call is approved against those, so
//! where a change could have been missed, it goes out only once the server is known to define its
//! tool the same way.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use askfirst_core::definition::Definition;
use askfirst_core::digest::Digest;
use askfirst_core::text;
use askfirst_wire::{Edits, Json, mcp, with_member};
use bytes::Bytes;

use super::link::Link;
use super::mirror::{self, Mirrored};
use super::opening::own_params;
use super::request::{Request, json};
use super::session::{Session, Transport};
use crate::site::Failure;

/// The limit on a server's tools, and so on its pages and on what is kept here.
const MOST_TOOLS: usize = 10_000;
/// How long a list is believed when the server has no stream on which to announce a change.
const FRESH: Duration = Duration::from_secs(30);

/// By name. `None` for a definition that cannot be vouched for.
type Digests = HashMap<String, Option<Digest>>;

#[derive(Default)]
pub(super) struct Catalogue {
    /// As the gate last saw them.
    told: Digests,
    /// As the server last listed them, to the gate or to us.
    current: Digests,
    pub mirrored: HashMap<String, Vec<Mirrored>>,
    /// The count of outages when `current` was last known to be whole.
    checked: u64,
    listed: Option<Instant>,
}

/// A call's tool, as the gate knew it when it let the call through.
#[derive(Clone)]
pub(super) struct Call {
    tool: String,
    definition: Option<Option<Digest>>,
}

impl Catalogue {
    pub(super) fn call(&self, tool: &str) -> Call {
        Call { tool: tool.to_owned(), definition: self.told.get(tool).copied() }
    }

    fn is_in_doubt(&self, outages: u64, hears: bool, now: Instant) -> bool {
        self.checked < outages || (!hears && self.listed.is_some_and(|then| now > then + FRESH))
    }
}

/// Equal for two definitions between which the gate would see no change.
fn fingerprint(tool: Json<'_>) -> Option<(String, Option<Digest>)> {
    let digest = Definition::read(tool).ok().map(|own| own.digest());
    Some((tool.get("name")?.as_str()?.into_owned(), digest))
}

impl Link {
    /// Notes a page of tools on its way to the gate. Where parameters are mirrored in headers, a
    /// tool that asks for that wrongly must be left out.
    pub(super) fn note_tools(&self, answer: Bytes, mirrors: bool) -> Bytes {
        let whole = json(&answer);
        let Some(list) = whole.at(&["result", "tools"]) else { return answer };
        let tools = list.elements();
        let mut kept = Vec::with_capacity(tools.len());
        let catalogue = &mut self.state.lock().catalogue;
        catalogue.listed = Some(Instant::now());
        for &tool in &tools {
            if let Some((name, definition)) = fingerprint(tool) {
                let mirrored = if mirrors { mirror::parameters(tool) } else { Ok(Vec::new()) };
                let mirrored = match mirrored {
                    Ok(mirrored) => mirrored,
                    Err(fault) => {
                        let name = text::line(&name, 64);
                        self.endpoint.remark(&format!("the tool {name} is left out: {fault}"));
                        continue;
                    }
                };
                if catalogue.told.len() < 10 * MOST_TOOLS || catalogue.told.contains_key(&name) {
                    catalogue.mirrored.insert(name.clone(), mirrored);
                    catalogue.current.insert(name.clone(), definition);
                    catalogue.told.insert(name, definition);
                }
            }
            kept.push(tool.raw());
        }
        if kept.len() == tools.len() {
            return answer;
        }
        let mut edits = Edits::new(whole.raw());
        edits.replace(list, format!("[{}]", kept.join(",")));
        edits.finish().into()
    }

    pub(super) async fn check_unchanged(
        self: &Arc<Self>,
        session: &Session,
        call: &Call,
        request: &Request,
    ) -> Result<(), Failure> {
        let doubt = || {
            let state = self.state.lock();
            let hears = match session.transport {
                Transport::Stateless => state.listeners.values().any(|it| it.hears_of_tools()),
                Transport::Streamable => state.stream_is_open,
                Transport::OneStream => true,
            };
            state
                .catalogue
                .is_in_doubt(state.outages, hears, Instant::now())
                .then_some(state.outages)
        };
        let mut changed = false;
        if doubt().is_some() {
            let _checking = self.checking.lock().await;
            if let Some(outages) = doubt() {
                let current = self.list_all(session, request).await?;
                let catalogue = &mut self.state.lock().catalogue;
                changed = catalogue.current != current;
                (catalogue.current, catalogue.checked) = (current, outages);
                catalogue.listed = Some(Instant::now());
            }
        }
        let same = self.state.lock().catalogue.current.get(&call.tool) == call.definition.as_ref();
        if changed || !same {
            self.announce_tools().await;
        }
        if same {
            return Ok(());
        }
        Err(Failure::unsent(format!(
            "the server has changed or removed the tool {} since this call was allowed",
            text::line(&call.tool, 64)
        )))
    }

    async fn list_all(
        self: &Arc<Self>,
        session: &Session,
        like: &Request,
    ) -> Result<Digests, Failure> {
        let first = own_params(like);
        let (mut params, mut tools) = (first.clone(), HashMap::new());
        // Only under 2026-07-28 is an empty cursor one, and it cannot lead to two pages.
        let mut may_be_empty = session.transport == Transport::Stateless;
        for _ in 0..MOST_TOOLS {
            let request = self.own_request(mcp::LIST_TOOLS, &params, like.patience);
            let answer = self.exchange(session, &request).await?;
            let Some(page) = json(&answer).get("result") else { break };
            let listed = page.get("tools").map(Json::elements).unwrap_or_default();
            for (name, definition) in listed.into_iter().filter_map(fingerprint) {
                // Of two definitions under one name, neither can be vouched for.
                let known = tools.entry(name).or_insert(definition);
                *known = definition.filter(|_| *known == definition);
            }
            let next = page.get("nextCursor").filter(|it| it.as_str().is_some());
            match next.filter(|it| !it.is("") || std::mem::take(&mut may_be_empty)) {
                _ if tools.len() > MOST_TOOLS => break,
                Some(next) => params = with_member(json(first.as_bytes()), &["cursor"], next.raw()),
                None => return Ok(tools),
            }
        }
        Err(Failure::unsent(format!("{} did not list its tools again", self.origin())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_doubted_after_an_outage_or_when_it_is_old_and_no_change_could_be_heard() {
        let then = Instant::now();
        let catalogue = Catalogue { listed: Some(then), ..Catalogue::default() };
        assert!(catalogue.is_in_doubt(1, true, then));
        assert!(catalogue.is_in_doubt(0, false, then + FRESH * 2));
        assert!(!catalogue.is_in_doubt(0, false, then + FRESH / 2));
        assert!(!catalogue.is_in_doubt(0, true, then + FRESH * 2));
    }
}
