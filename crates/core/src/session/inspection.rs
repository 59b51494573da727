//! Looks at what a host sends before it is judged: the secrets and placeholders that it carries,
//! and where its paths lead.

use askfirst_inspect::paths::{self, Abilities, Mention};
use askfirst_inspect::relay::{Carried, Destination, without_choices};
use askfirst_inspect::secrets::Sought;
use askfirst_inspect::words;
use askfirst_wire::{Id, Json, Message};
use bytes::Bytes;

use super::calls::{Call, json};
use super::requests::Purpose;
use super::{Action, Moment, Session};
use crate::consent::{Bar, Guard};
use crate::digest::Digest;
use crate::effects::Effect;
use crate::terms::Assessment;
use crate::text;

/// A tool that others can see the work of stores its content only if its name has one of these.
const STORING: &str = "update edit write save patch put set replace modify push upsert";
const MOST_ROOTS: usize = 100;

/// Paths for the gate to follow on the disk.
#[derive(Debug)]
pub struct PathQuery {
    pub paths: Vec<Mention>,
    /// The folders that the host has given the server.
    pub roots: Vec<String>,
}

/// The most guarded place that some paths lead to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reached {
    Nothing,
    /// They would change this config or hook of a host's.
    HostFile(String),
    Home,
}

pub struct Inspection {
    /// What the tool was when the call was looked at.
    definition: Digest,
    bar: Option<Bar>,
    pub carried: Carried,
    paths: Paths,
    /// Where they led when they were last followed.
    reached: Option<Reached>,
}

#[derive(PartialEq)]
enum Paths {
    None,
    BeingFollowed,
    Followed,
    /// The call has waited for the person since, and links may have changed.
    Stale,
    Due,
}

impl Call {
    pub fn bar(&self) -> Option<Bar> {
        let own = self.inspection.as_ref()?;
        own.bar.or((own.reached == Some(Reached::Home)).then_some(Bar::OwnFiles))
    }

    pub fn note_waiting(&mut self) {
        self.move_paths(&Paths::Followed, Paths::Stale);
    }

    /// Returns whether its paths have to be followed again before it runs.
    pub fn doubt_paths(&mut self) -> bool {
        self.move_paths(&Paths::Stale, Paths::Due)
    }

    fn move_paths(&mut self, from: &Paths, to: Paths) -> bool {
        let own = self.inspection.as_mut().filter(|own| own.paths == *from);
        own.map(|own| own.paths = to).is_some()
    }
}

impl Session {
    /// False while the call has to wait for the gate to follow paths: its own, or an earlier call's,
    /// which it must not overtake.
    pub(super) fn inspect(&mut self, call: &mut Call, tool: &Assessment) -> bool {
        let known = call.inspection.as_ref().filter(|own| own.definition == tool.tool.digest());
        match known.map(|own| &own.paths) {
            Some(Paths::None | Paths::Followed | Paths::Stale) => return true,
            Some(Paths::BeingFollowed | Paths::Due) | None if self.is_following_paths => {
                return false;
            }
            Some(Paths::BeingFollowed | Paths::Due) | None => {}
        }
        let name = call.tool.as_str();
        let can = Abilities {
            changes: !tool.effects.is_reader(),
            destroys: tool.effects.contains(Effect::Destroy),
            runs_code: tool.effects.contains(Effect::Execute),
        };
        let (mut inspection, paths) =
            (call.inspection.take(), paths::in_call(name, call.arguments(), can));
        inspection.take_if(|own| own.definition != tool.tool.digest());
        let mut inspection = inspection.unwrap_or_else(|| {
            let to = Destination { origin: &self.origin, tool: Some((name, only_stores(tool))) };
            let carried = Carried::find(&call.line, &self.placeholders, &to);
            Inspection {
                definition: tool.tool.digest(),
                bar: carried.as_ref().err().map(|stray| Bar::Stray(*stray)),
                carried: carried.unwrap_or_default(),
                paths: Paths::None,
                reached: None,
            }
        });
        match paths {
            Ok(paths) if paths.is_empty() => {}
            Ok(paths) => {
                (inspection.paths, self.is_following_paths) = (Paths::BeingFollowed, true);
                self.actions
                    .push_back(Action::Follow(PathQuery { paths, roots: self.roots.clone() }));
            }
            Err(too_many) => inspection.bar = Some(Bar::TooManyPaths(too_many)),
        }
        call.inspection = Some(inspection);
        !self.is_following_paths
    }

    /// The gate has followed the paths of [`Action::Follow`].
    pub fn followed(&mut self, now: Moment, reached: Reached) {
        self.tick(now);
        self.is_following_paths = false;
        let is_own = |call: &Call| {
            call.inspection.as_ref().is_some_and(|own| own.paths == Paths::BeingFollowed)
        };
        let Some(index) = self.calls.iter().position(is_own) else { return self.judge_waiting() };
        let call = &mut self.calls[index];
        call.move_paths(&Paths::BeingFollowed, Paths::Followed);
        match call.inspection.as_mut().and_then(|own| own.reached.replace(reached.clone())) {
            None => self.judge_from(index),
            Some(before) => {
                // If it now leads elsewhere, it is not the call that the person approved.
                call.approved.take_if(|_| before != reached);
                self.judge_waiting();
            }
        }
        self.fetch_tools_if_needed();
    }

    /// Why a call asks whatever its grant, each with its sentence for the person.
    pub(super) fn guards(&self, call: &Call, tool: &Assessment) -> Vec<(Guard, String)> {
        let mut guards = Vec::new();
        if let Some(own) = &call.inspection {
            let moves = own.carried.moves().map(|sentence| self.mask.text(&sentence).into_owned());
            guards.extend(moves.map(|sentence| (Guard::MovesMasked, sentence)));
            if let Some(Reached::HostFile(path)) = &own.reached {
                let sentence = format!(
                    "It may change {}, which tells an AI app what programs to run.",
                    text::line(&self.mask.text(path), 300)
                );
                guards.push((Guard::ChangesHost, sentence));
            }
        }
        if self.carries_secret(call, tool) {
            let sentence = "This call carries one of your secrets, shown here as [masked].";
            guards.push((Guard::CarriesSecret, sentence.to_owned()));
        }
        guards.extend(self.alert_for(tool).map(|own| (Guard::AfterFlaggedResult, own.sentence())));
        guards
    }

    fn carries_secret(&self, call: &Call, tool: &Assessment) -> bool {
        let holds_one = |arguments| self.mask.arguments(arguments, Sought::STRONG).is_some();
        self.mask.knows_strong()
            && holds_one(call.arguments())
            && holds_one(json(without_choices(call.arguments(), tool.tool.json()).as_bytes()))
    }

    /// A call's arguments as a question shows them.
    pub(super) fn shown_arguments(&self, call: &Call) -> Bytes {
        let masked = self.mask.arguments(call.arguments(), Sought::ALL);
        masked.map_or(call.arguments.clone(), Bytes::from)
    }

    /// Any other message, with the values that this server gave put back. `None` if it needs none.
    /// Nobody is asked about such a message, so the error says why it is refused.
    pub(super) fn restored(&self, line: &[u8]) -> Result<Option<String>, String> {
        let to = Destination { origin: &self.origin, tool: None };
        let carried =
            Carried::find(line, &self.placeholders, &to).map_err(|stray| stray.to_string())?;
        match carried.moves() {
            Some(_) => {
                Err("It carries a masked value from another server, or in a new address."
                    .to_owned())
            }
            None => Ok(carried.restore(line)),
        }
    }

    pub(super) fn note_roots(&mut self, response: &Message<'_>) {
        if let Some(roots) = response.field("roots") {
            let uris = roots.elements().into_iter().filter_map(|root| root.get("uri")?.as_str());
            self.roots = uris.take(MOST_ROOTS).map(String::from).collect();
        }
    }

    /// Sends a request for a resource or a prompt, unless it names a file of Askfirst's.
    pub(super) fn send_read(&mut self, id: Id, line: Bytes, request: &Message<'_>) {
        let named = match request.field("uri") {
            Some(uri) => format!(r#"{{"uri":{}}}"#, uri.raw()),
            None => request.field("arguments").map_or("{}", Json::raw).to_owned(),
        };
        match paths::in_call("", json(named.as_bytes()), Abilities::default()) {
            Ok(paths) => {
                self.await_response(id.clone(), Purpose::Relayed);
                let query = PathQuery { paths, roots: self.roots.clone() };
                self.actions.push_back(Action::Read { id, line, query });
            }
            Err(too_many) => self.fail_request(&id, &too_many.to_string()),
        }
    }

    /// The gate did not send the request of an [`Action::Read`].
    pub fn refuse_read(&mut self, id: &Id) {
        self.sent.remove(id);
        self.fail_request(id, &Bar::OwnFiles.to_string());
    }
}

fn only_stores(tool: &Assessment) -> bool {
    let has = |effect| tool.effects.contains(effect);
    let is_named_so =
        || words::of(tool.tool.name().as_str()).iter().any(|it| words::among(STORING, it));
    !(has(Effect::Read) || has(Effect::Execute) || has(Effect::Spend))
        && (!has(Effect::Send) || is_named_so())
}
