//! Keeps the server's list of tools up to date. A list is fetched whole and compared with the
//! record before the host sees a page of it or a call is judged by it.

use std::sync::Arc;
use std::time::Duration;

use askfirst_wire::{Id, Json, Message, compose, mcp, with_id};
use bytes::Bytes;

use super::requests::Purpose;
use super::{Action, Moment, Session, Sighting};
use crate::definition::Definition;
use crate::digest::Digest;
use crate::listing::{Draft, Listing, cursor_key};
use crate::pace::Pace;

/// A server may change without saying so. A call that finds the list older has it fetched again.
const FRESH_FOR: Duration = Duration::from_secs(60);
/// The wait before a fetch that nobody needs yet.
const UNHURRIED: Duration = Duration::from_secs(1);
/// Some servers announce a change whenever they are asked. This many equal lists are believed.
const EQUAL_ROUNDS: u32 = 2;
/// Calls wait through this many lists that are out of date when they arrive.
const MOST_ROUNDS: u32 = 32;

#[derive(Default)]
pub struct Tools {
    current: Option<Arc<Listing>>,
    fresh_until: Option<Moment>,
    fetch: Option<Fetch>,
    fetch_at: Option<Moment>,
    /// How many fetches have begun, and which of them gave the current list.
    pub begun: u64,
    pub current_is: u64,
    /// How many fetches in a row have found nothing new.
    unchanged: u32,
    /// Each list that differs is stored, so an ever-changing one is fetched only now and then.
    pace: Pace<30, 10>,
    /// How many fetches in a row were begun because the last was out of date.
    chased: u32,
    requests: Vec<ListRequest>,
    /// The list whose pages the host is walking.
    served: Option<Arc<Listing>>,
    /// Sums up what the host would be shown, as of when it was last told.
    pub shown: Option<Digest>,
    /// The host already has the server's own word that the list changed.
    pub host_told: bool,
    /// Some page of the list that the host is walking is not as the server gave it.
    pub is_altered: bool,
}

#[derive(Default)]
struct Fetch {
    draft: Draft,
    /// Complete, and with the gate to be compared.
    comparing: Option<Arc<Listing>>,
    /// The server announced a change after this fetch began.
    outdated: bool,
    round: u32,
}

struct ListRequest {
    id: Id,
    cursor: Option<String>,
    /// Taken when it is sent on as the request for the first page.
    line: Option<Bytes>,
    /// How many fetches had begun when it came. Any of those may predate a change that the host
    /// has heard of, so only a later one answers it.
    fetches: u64,
}

impl Tools {
    pub fn listing(&self) -> Option<&Arc<Listing>> {
        self.current.as_ref()
    }

    /// The list, if a call may be judged by it.
    pub fn fresh(&self) -> Option<&Arc<Listing>> {
        self.current.as_ref().filter(|_| self.fresh_until.is_some())
    }

    /// For a server that cannot be asked for its list.
    pub fn assume(&mut self, listing: Listing) {
        (self.current, self.fresh_until) = (Some(Arc::new(listing)), Some(Moment::MAX));
    }

    /// The list that the host was last given.
    pub fn served(&self) -> Option<&Arc<Listing>> {
        self.served.as_ref()
    }

    pub fn is_wanted(&self) -> bool {
        !self.requests.is_empty()
    }

    pub fn is_restless(&self, now: Moment) -> bool {
        self.pace.next() > now
    }

    pub fn doubt(&mut self) {
        self.fresh_until = None;
    }

    pub fn forget_request(&mut self, id: &Id) {
        self.requests.retain(|request| request.id != *id);
    }

    pub fn disconnect(&mut self) {
        (self.fresh_until, self.fetch) = (None, None);
    }
}

impl Session {
    pub(super) fn on_list_request(&mut self, line: Bytes, request: &Message<'_>, id: &Id) {
        // Some hosts send an empty cursor for the first page.
        let is_known = |cursor: Json<'_>| {
            self.tools
                .served
                .as_ref()
                .is_some_and(|own| own.page(Some(&cursor_key(cursor))).is_some())
        };
        let cursor =
            request.field("cursor").filter(|own| !own.is("") || is_known(*own)).map(cursor_key);
        match self.tools.served.clone().filter(|_| cursor.is_some()) {
            Some(served) => self.serve_page(id, &served, cursor.as_deref()),
            None => {
                // One fetch answers them all, so a crowd of lines need not be kept.
                let line = (cursor.is_none() && self.tools.requests.len() < 2).then_some(line);
                let fetches = self.tools.begun;
                self.tools.requests.push(ListRequest { id: id.clone(), cursor, line, fetches });
                self.fetch_tools_if_needed();
            }
        }
    }

    pub(super) fn on_list_changed(&mut self, host_told: bool) {
        self.tools.doubt();
        self.tools.host_told |= host_told;
        match &mut self.tools.fetch {
            Some(fetch) => fetch.outdated = true,
            None if self.tools.current.is_some() => {
                self.fetch_after(self.tools.unchanged > EQUAL_ROUNDS)
            }
            None => self.compare_soon(),
        }
    }

    /// After a handshake. A first list is left to the host, whose request then crosses as it is.
    pub(super) fn compare_soon(&mut self) {
        let known = self.terms.as_ref().is_ok_and(|terms| terms.record.has_baseline());
        if self.tools.current.is_some() && self.tools.fresh_until.is_none() {
            self.fetch_after(false);
        } else if self.tools.current.is_none() && known && self.greeting.offers("tools") {
            self.fetch_after(true);
        } else {
            self.fetch_tools_if_needed();
        }
    }

    /// Before a call is judged, whether it has just come or has waited for the person.
    pub(super) fn list_again_if_old(&mut self) {
        if self.tools.fresh_until.take_if(|until| *until <= self.now).is_some() {
            self.tools.fetch_at = Some(self.now);
            self.fetch_tools_if_needed();
        }
    }

    fn fetch_after(&mut self, pause: bool) {
        let at = self.now + if pause { UNHURRIED } else { Duration::ZERO };
        let at = at.max(self.tools.pace.next());
        self.tools.fetch_at = Some(self.tools.fetch_at.map_or(at, |earlier| earlier.min(at)));
        self.fetch_tools_if_needed();
    }

    pub(super) fn fetch_tools_if_needed(&mut self) {
        let needed = self.tools.is_wanted()
            || (self.tools.fresh().is_none() && self.some_call_needs_the_list());
        let due = self.tools.fetch_at.is_some_and(|at| self.is_due(at));
        if self.tools.fetch.is_some() || !(needed || due) {
            return;
        }
        if !self.link.is_up() {
            return if needed {
                self.connect()
            };
        }
        // Askfirst says nothing of its own before the handshake has ended.
        let greeted = self.setup.has_handshake();
        let may_speak = self.is_stateless()
            || self.tools.current.is_some()
            || (greeted && self.greeting.initialized);
        let host_asks = self.tools.requests.iter().any(|request| request.line.is_some());
        if may_speak || (host_asks && greeted == self.greeting.begun) {
            self.begin_fetch(0);
        }
    }

    fn begin_fetch(&mut self, round: u32) {
        self.tools.begun += 1;
        self.tools.fetch_at = None;
        self.tools.doubt();
        self.tools.fetch = Some(Fetch { round, ..Fetch::default() });
        let utilities = self.terms.as_ref().is_ok_and(|terms| terms.rules.utilities);
        if utilities && self.is_stateless() && self.greeting.capabilities.is_none() {
            self.send_own(mcp::DISCOVER, None, Purpose::OwnDiscover);
        } else {
            self.request_first_page();
        }
    }

    pub(super) fn on_capabilities(&mut self, response: &Message<'_>) {
        self.greeting.capabilities =
            Some(response.field("capabilities").map_or("{}", Json::raw).to_owned());
        self.request_first_page();
    }

    fn request_first_page(&mut self) {
        let hosts = self
            .tools
            .requests
            .iter_mut()
            .find_map(|request| Some((request.id.clone(), request.line.take()?)));
        match hosts {
            Some((id, line)) => self.send_request(id, Purpose::Page, line),
            None => self.send_own(mcp::LIST_TOOLS, None, Purpose::Page),
        }
    }

    pub(super) fn send_own(&mut self, method: &str, member: Option<String>, purpose: Purpose) {
        let meta = self.greeting.meta.as_ref().map(|meta| format!(r#""_meta":{meta}"#));
        let params =
            format!("{{{}}}", meta.into_iter().chain(member).collect::<Vec<_>>().join(","));
        let id = self.fresh_id();
        let line = compose::request(&id, method, &params);
        self.send_request(id, purpose, line.into());
    }

    pub(super) fn on_page(&mut self, response: &Message<'_>) {
        if response.member("result").is_none() {
            return self.on_list_error(response);
        }
        let Ok(terms) = self.terms().inspect_err(|cause| self.fail_listing(cause)) else { return };
        let is_stateless = self.is_stateless();
        let Some(fetch) = &mut self.tools.fetch else { return };
        let reuse = |tool: Definition| {
            let tool = tool.concealed(&self.mask, terms.rules.masks_key_formats).unwrap_or(tool);
            match terms.record.latest(tool.name()) {
                Some(seen) if seen.content.stands_for(&tool) => seen.content.clone(),
                Some(_) | None => Arc::new(tool),
            }
        };
        match fetch.draft.add(response, is_stateless, reuse) {
            Ok(Some(cursor)) => self.send_own(
                mcp::LIST_TOOLS,
                Some(format!(r#""cursor":{}"#, cursor.raw())),
                Purpose::Page,
            ),
            Ok(None) => {
                let listing = Arc::new(std::mem::take(&mut fetch.draft).finish());
                fetch.comparing = Some(listing.clone());
                if terms.record.is_latest(&listing) {
                    self.on_compared(&listing, Ok(()));
                } else {
                    self.actions.push_back(Action::Observe(Sighting::Listing(listing)));
                }
            }
            Err(why) => {
                let cause =
                    format!("The list of tools from {} was refused because {why}.", self.server);
                self.link.note_error(&cause);
                self.actions.push_back(Action::Changed);
                self.fail_listing(&cause);
            }
        }
    }

    /// The host gets the server's own error, unless Askfirst has tools to offer in its place.
    fn on_list_error(&mut self, response: &Message<'_>) {
        let error = |key| response.json.at(&["error", key]);
        let has_no_tools =
            error("code").is_some_and(|code| code.raw().parse() == Ok(mcp::METHOD_NOT_FOUND));
        if has_no_tools && self.terms.as_ref().is_ok_and(|terms| terms.rules.utilities) {
            let fields = if self.is_stateless() {
                r#","resultType":"complete","ttlMs":0,"cacheScope":"private""#
            } else {
                ""
            };
            let empty = compose::result(&self.fresh_id(), &format!(r#"{{"tools":[]{fields}}}"#));
            return Message::read(empty.as_bytes())
                .into_iter()
                .for_each(|empty| self.on_page(&empty));
        }
        let requests = std::mem::take(&mut self.tools.requests);
        if !requests.is_empty() {
            let line = Bytes::copy_from_slice(response.text.as_bytes());
            let screened = self.screened_response(line, response, None);
            for ListRequest { id, .. } in requests {
                let own = Message::read(&screened).map(|own| with_id(own.json, &id));
                self.answer_unless_sampling(&id, own.unwrap_or_default().into(), response, false);
            }
        }
        let said = error("message").and_then(Json::as_str).unwrap_or_default();
        let said = crate::text::line(&self.mask.text(&said), 500).replace('"', "'");
        let server = &self.server;
        self.fail_listing(&format!("{server} did not list its tools. The error was: \"{said}\"."));
    }

    pub(super) fn on_compared(&mut self, listing: &Arc<Listing>, result: Result<(), String>) {
        let is_awaited = |fetch: &mut Fetch| {
            fetch.comparing.as_ref().is_some_and(|own| Arc::ptr_eq(own, listing))
        };
        let Some(fetch) = self.tools.fetch.take_if(is_awaited) else { return };
        if let Err(cause) = result {
            return self.fail_listing(&cause);
        }
        let same = self.tools.current.as_ref().is_some_and(|old| old.tools().eq(listing.tools()));
        self.tools.unchanged = if same { self.tools.unchanged + 1 } else { 0 };
        self.tools.current = Some(listing.clone());
        self.tools.current_is = self.tools.begun;
        if !same {
            self.tools.pace.note(self.now);
            self.actions.push_back(Action::Changed);
        }

        // Whatever was announced meanwhile, this is a true answer to a request that came before it.
        self.tools.host_told |= self.tools.is_wanted();
        let begun = self.tools.begun;
        let requests: Vec<_> =
            self.tools.requests.extract_if(.., |request| request.fetches < begun).collect();
        for ListRequest { id, cursor, .. } in requests {
            self.tools.served = Some(listing.clone());
            self.serve_page(&id, listing, cursor.as_deref());
        }
        self.tell_host_of_new_list();
        self.tools.host_told = false;
        self.listen_for_changes();

        let round = if same { fetch.round + 1 } else { 0 };
        if fetch.outdated
            && round < EQUAL_ROUNDS
            && self.some_call_needs_the_list()
            && self.link.is_up()
        {
            self.tools.chased += 1;
            if self.tools.chased < MOST_ROUNDS {
                return self.begin_fetch(round);
            }
            self.fail_calls(&format!("{} keeps changing its list of tools.", self.server), false);
        }
        self.tools.chased = 0;
        if !fetch.outdated || round >= EQUAL_ROUNDS {
            self.tools.fresh_until = Some(self.now + FRESH_FOR);
            self.judge_waiting();
        }
        if fetch.outdated {
            self.on_list_changed(false);
        }
        // One more is needed by a host that asked during this fetch, or called a name that it lacks.
        self.fetch_tools_if_needed();
    }

    pub(super) fn fail_listing(&mut self, cause: &str) {
        self.tools.fetch = None;
        self.fail_list_requests(cause);
        self.fail_calls(cause, false);
    }

    pub(super) fn fail_list_requests(&mut self, cause: &str) {
        for ListRequest { id, .. } in std::mem::take(&mut self.tools.requests) {
            self.fail_request(&id, cause);
        }
    }
}
