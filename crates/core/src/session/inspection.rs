//! Looks at what a host sends before it is judged: the secrets and placeholders that it carries,
//! its targets, and where its paths lead.

use std::sync::Arc;

use askfirst_inspect::paths::{self, Abilities, Mention};
use askfirst_inspect::relay::{Carried, Destination};
use askfirst_inspect::secrets::Sought;
use askfirst_inspect::targets::{Found, PathUse};
use askfirst_inspect::words;
use askfirst_wire::{Id, Json, Message};
use bytes::Bytes;

use super::calls::{Call, json};
use super::requests::Purpose;
use super::{Action, Moment, Session};
use crate::bounds::{Aims, Bound, TooManyTargets};
use crate::consent::Bar;
use crate::digest::Digest;
use crate::effects::{Effect, Effects};
use crate::terms::Assessment;

/// A tool that others can see the work of stores its content only if its name has one of these.
const STORING: &str = "update edit write save patch put set replace modify push upsert";
const MOST_ROOTS: usize = 100;

/// Paths for the gate to follow on the disk.
#[derive(Debug)]
pub struct PathQuery {
    pub paths: Vec<Mention>,
    /// The folders that the host has given the server.
    pub roots: Vec<String>,
    /// Those that are targets.
    pub targets: Vec<PathUse>,
}

/// Where the paths of a [`PathQuery`] lead.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Followed {
    pub reached: Reached,
    /// The folders and projects of its targets. An attachment's has an empty recipient.
    pub targets: Vec<Bound>,
    /// The user's folder, as the server sees it.
    pub user: String,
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
    tool: (Digest, Effects),
    bar: Option<Bar>,
    pub carried: Carried,
    pub found: Found,
    pub aims: Arc<Aims>,
    paths: Paths,
    /// Where they led when they were last followed.
    followed: Option<Followed>,
}

impl Inspection {
    pub fn reach(&self) -> (Arc<Aims>, Effects) {
        (self.aims.clone(), self.tool.1)
    }

    pub fn reached(&self) -> Option<&Reached> {
        self.followed.as_ref().map(|followed| &followed.reached)
    }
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
        own.bar.or((own.reached() == Some(&Reached::Home)).then_some(Bar::OwnFiles))
    }

    /// None until it has been inspected.
    pub fn aims(&self) -> &Aims {
        static NONE: Aims = Aims {
            targets: Vec::new(),
            fills_password: false,
            sends_card: false,
            passages: Vec::new(),
        };
        self.inspection.as_ref().map_or(&NONE, |own| &own.aims)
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
        let identity = (tool.tool.digest(), tool.effects);
        let known = call.inspection.as_ref().filter(|own| own.tool == identity);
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
        inspection.take_if(|own| own.tool != identity);
        let mut inspection = inspection.unwrap_or_else(|| {
            let to = Destination { origin: &self.origin, tool: Some((name, only_stores(tool))) };
            let carried = Carried::find(&call.line, &self.placeholders, &to);
            let found = tool.tool.finder().find(tool.effects, call.arguments());
            let stray = carried.as_ref().err().map(|stray| Bar::Stray(*stray));
            Inspection {
                tool: identity,
                bar: stray.or(found.is_err().then_some(Bar::TooManyTargets(TooManyTargets))),
                carried: carried.unwrap_or_default(),
                found: found.unwrap_or_default(),
                aims: Arc::default(),
                paths: Paths::None,
                followed: None,
            }
        });
        match paths {
            Ok(paths) if paths.is_empty() && inspection.found.paths.is_empty() => {
                self.take_aim(&mut inspection, &call.arguments);
            }
            Ok(paths) => {
                (inspection.paths, self.is_following_paths) = (Paths::BeingFollowed, true);
                let (roots, targets) = (self.roots.clone(), inspection.found.paths.clone());
                self.actions.push_back(Action::Follow(PathQuery { paths, roots, targets }));
            }
            Err(too_many) => inspection.bar = Some(Bar::TooManyPaths(too_many)),
        }
        call.inspection = Some(inspection);
        !self.is_following_paths
    }

    fn take_aim(&self, inspection: &mut Inspection, arguments: &[u8]) {
        let Inspection { found, followed, .. } = &*inspection;
        let located = followed.as_ref().map(|own| own.targets.clone()).unwrap_or_default();
        let carried = || self.memory.carried(&self.reader(), &projects(found), json(arguments));
        match Aims::new(found, located, &self.mask, carried) {
            Ok(aims) => inspection.aims = Arc::new(aims),
            Err(too_many) => inspection.bar = Some(Bar::TooManyTargets(too_many)),
        }
    }

    /// The gate has followed the paths of [`Action::Follow`].
    pub fn followed(&mut self, now: Moment, followed: Followed) {
        self.tick(now);
        self.is_following_paths = false;
        self.user.clone_from(&followed.user);
        let is_own = |call: &Call| {
            call.inspection.as_ref().is_some_and(|own| own.paths == Paths::BeingFollowed)
        };
        let Some(index) = self.calls.iter().position(is_own) else { return self.judge_waiting() };
        let call = &mut self.calls[index];
        let (arguments, inspection) = (call.arguments.clone(), call.inspection.take());
        let Some(mut inspection) = inspection else { return };
        inspection.paths = Paths::Followed;
        let before = inspection.followed.replace(followed);
        if before != inspection.followed {
            // If it now leads elsewhere, it is not the call that the person approved.
            call.approved.take_if(|_| before.is_some());
            self.take_aim(&mut inspection, &arguments);
        }
        self.calls[index].inspection = Some(inspection);
        match before {
            None => self.judge_from(index),
            Some(_) => self.judge_waiting(),
        }
        self.fetch_tools_if_needed();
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
                let query = PathQuery { paths, roots: self.roots.clone(), targets: Vec::new() };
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

/// The projects that a call names, as the memory of what was read tells them apart.
pub fn projects(found: &Found) -> Vec<String> {
    found.projects.iter().map(|name| name.trim_end_matches(['/', '\\']).to_owned()).collect()
}

fn only_stores(tool: &Assessment) -> bool {
    let has = |effect| tool.effects.contains(effect);
    let is_named_so =
        || words::of(tool.tool.name().as_str()).iter().any(|it| words::among(STORING, it));
    !(has(Effect::Read) || has(Effect::Execute) || has(Effect::Spend))
        && (!has(Effect::Send) || is_named_so())
}
