//! A tool call, from its arrival to its verdict.

use std::sync::Arc;
use std::time::Duration;

use askfirst_wire::{Id, Json, Kind, Message, Numbers, compose, mcp};
use bytes::Bytes;

use super::approvals::{Pass, Ticket};
use super::inspection::Inspection;
use super::progress::Progress;
use super::refusal::NotRun;
use super::sampling::Sampling;
use super::{Action, CallNote, IDLE_LIMIT, Moment, Session, strict};
use crate::apps;
use crate::bounds::Aims;
use crate::consent::{Confirmation, Facts, Guard, Refusal, Verdict, decide};
use crate::coverage::Coverage;
use crate::digest::Digest;
use crate::listing::Listing;
use crate::names::{QuestionId, ToolName};
use crate::restarts::Known;
use crate::terms::{Assessment, Terms};
use crate::utilities::Utility;

const MOST_CALLS: usize = 1000;
const MOST_BYTES: usize = 128 << 20;
/// A host that gives up on its hook lets the call through. `protect` has each wait 300 s or more.
const LONGEST_HOOK: Duration = Duration::from_secs(280);

/// A call that has been neither forwarded nor refused.
pub struct Call {
    pub id: Id,
    pub line: Bytes,
    pub tool: ToolName,
    pub arguments: Bytes,
    /// For the retry that answers an `input_required` result, its `requestState`.
    pub retry: Option<String>,
    /// How many fetches of the list had begun when it came.
    fetches: u64,
    knows: Known,
    pub deadline: Moment,
    pub progress: Option<Progress>,
    /// Under 2025-11-25, the host has asked for a task in place of a result.
    pub wants_task: bool,
    pub question: Option<QuestionId>,
    /// The definition for which the person approved this very call, and how.
    pub approved: Option<(Digest, &'static str)>,
    /// Settled when it is first judged, which uses up its preview.
    confirmation: Option<Confirmation>,
    pub inspection: Option<Inspection>,
    /// Set if it is no tool call, but the server's request for the host's model.
    pub sampling: Option<Sampling>,
    /// Set if it came through a hook: the definition that its own arguments suggest.
    pub hooked: Option<Arc<crate::definition::Definition>>,
}

impl Call {
    pub fn arguments(&self) -> Json<'_> {
        json(&self.arguments)
    }

    pub fn ticket(&self, tool: &Assessment) -> Ticket {
        ticket(tool.tool.digest(), &self.arguments)
    }
}

pub fn json(arguments: &[u8]) -> Json<'_> {
    std::str::from_utf8(arguments)
        .ok()
        .and_then(|text| Json::parse(text).ok())
        .unwrap_or(Json::EMPTY_OBJECT)
}

pub fn ticket(definition: Digest, arguments: &[u8]) -> Ticket {
    Ticket { definition, arguments: Digest::of(json(arguments).canonical(Numbers::AsSpelt)) }
}

fn arguments_of(line: &Bytes, call: &Message<'_>) -> Bytes {
    call.field("arguments")
        .map_or(Bytes::from_static(b"{}"), |own| line.slice_ref(own.raw().as_bytes()))
}

pub fn request_state(message: &Message<'_>) -> String {
    message.field("requestState").map(|state| state.canonical(Numbers::AsSpelt)).unwrap_or_default()
}

impl Session {
    pub(super) fn on_call(&mut self, line: Bytes, message: &Message<'_>, id: &Id) {
        let name = message.field("name").and_then(Json::as_str);
        let shaped =
            message.field("arguments").is_none_or(|arguments| arguments.kind() == Kind::Object);
        let Some(name) = name.filter(|_| shaped) else {
            let reason = "a call needs a name, and its arguments must be an object";
            self.note_malformed_call(message, reason);
            let text = format!("Askfirst refused this message because {reason}. Nothing ran.");
            return self.answer_host(
                id,
                compose::error(Some(id), mcp::INVALID_PARAMS, &text),
                false,
            );
        };
        let is_retry = message.field("requestState").or(message.field("inputResponses")).is_some();
        let token = message.meta("progressToken").and_then(Id::of);
        let call = Call {
            id: id.clone(),
            tool: ToolName::from(&*name),
            arguments: arguments_of(&line, message),
            line,
            retry: is_retry.then(|| request_state(message)),
            fetches: self.tools.begun,
            knows: self.host_knows,
            deadline: self.now + self.ask_timeout().max(self.host.patience),
            progress: token.map(|token| Progress::new(token, self.now)),
            wants_task: !self.is_stateless() && message.field("task").is_some(),
            question: None,
            approved: None,
            confirmation: None,
            inspection: None,
            sampling: None,
            hooked: None,
        };
        self.last_call = self.now;
        self.wake(self.now + IDLE_LIMIT);
        if !(self.greeting.begun
            || self.is_stateless()
            || self.tools.is_wanted()
            || self.tools.listing().is_some())
        {
            return self.refuse(&call, &NotRun::Fault("The host has not sent initialize."));
        }
        self.list_again_if_old();
        self.admit(call);
    }

    pub(super) fn sampling_call(
        &self,
        id: Id,
        line: Bytes,
        arguments: Bytes,
        kind: Sampling,
    ) -> Call {
        let tool = crate::sampling::SAMPLING.into();
        Call { sampling: Some(kind), ..self.plain_call(id, line, tool, arguments) }
    }

    /// One that no `tools/call` of the host's has brought.
    pub(super) fn plain_call(&self, id: Id, line: Bytes, tool: ToolName, arguments: Bytes) -> Call {
        Call {
            id,
            line,
            tool,
            arguments,
            retry: None,
            fetches: 0,
            knows: self.host_knows,
            deadline: self.now + self.ask_timeout(),
            progress: None,
            wants_task: false,
            question: None,
            approved: None,
            confirmation: None,
            inspection: None,
            sampling: None,
            hooked: None,
        }
    }

    pub(super) fn admit(&mut self, call: Call) {
        let Some(call) = self.judge(call) else { return };
        let bytes: usize = self.calls.iter().chain([&call]).map(|call| call.line.len()).sum();
        if self.calls.len() >= MOST_CALLS || bytes > MOST_BYTES {
            return self.refuse(&call, &NotRun::TooManyCalls);
        }
        self.calls.push(call);
        self.fetch_tools_if_needed();
    }

    /// Lets through one call that the person approved by saving it as the server's example.
    pub fn approve_example(
        &mut self,
        now: Moment,
        tool: &crate::definition::Definition,
        arguments: &str,
    ) {
        self.approvals.add(Pass::example(ticket(tool.digest(), arguments.as_bytes()), now));
    }

    pub(super) fn note_malformed_call(&mut self, message: &Message<'_>, reason: &str) {
        let tool =
            ToolName::from(&*message.field("name").and_then(Json::as_str).unwrap_or_default());
        let call = self.bare_note(tool, Bytes::from_static(b"null"));
        self.actions.push_back(Action::NotRun {
            call,
            decision: "refused",
            reason: format!("Malformed: {reason}."),
        });
    }

    pub(super) fn ask_timeout(&self) -> Duration {
        let set = self.terms.as_ref().ok().and_then(|terms| terms.rules.ask_timeout);
        let timeout = set.unwrap_or(self.host.patience);
        if self.is_hooked() { timeout.min(LONGEST_HOOK) } else { timeout }
    }

    pub(super) fn some_call_needs_the_list(&self) -> bool {
        self.calls.iter().any(|call| call.question.is_none())
    }

    /// Judges every waiting call again, after anything that could change a verdict.
    pub(super) fn judge_waiting(&mut self) {
        if !self.calls.is_empty() {
            self.list_again_if_old();
        }
        loop {
            self.judge_from(0);
            // A call that left may have taken with it a question that earlier calls shared.
            if !self.detach_from_closed_questions() {
                break;
            }
        }
        self.close_pointless_questions();
    }

    pub(super) fn judge_from(&mut self, first: usize) {
        for call in self.calls.split_off(first) {
            let kept = self.judge(call);
            self.calls.extend(kept);
        }
    }

    /// Forwards the call, refuses it, or gives it back to wait.
    fn judge(&mut self, mut call: Call) -> Option<Call> {
        let terms =
            self.terms().inspect_err(|cause| self.refuse(&call, &NotRun::Fault(cause))).ok()?;
        if call.sampling.is_some() {
            return self.judge_sampling(call, &terms);
        }
        let listing = self.tools.fresh().filter(|_| self.link.is_up() || self.is_hooked()).cloned();
        let Some(listing) = listing.filter(|_| !self.is_being_answered(&call)) else {
            if self.paused {
                self.refuse(&call, &NotRun::Refused(Refusal::Paused));
                return None;
            }
            return Some(self.keep_waiting(call));
        };
        let listed = call.hooked.as_ref().or(listing.get(call.tool.as_str())).cloned();
        let tool = listed.or_else(|| {
            self.utilities(&terms, &listing).into_iter().find(|own| *own.name() == call.tool)
        });
        let is_unlisted = self.tools.current_is > call.fetches;
        let tool =
            tool.or_else(|| is_unlisted.then(|| apps::unlisted(&terms, &listing, &call.tool))?);
        let Some(tool) = tool.map(|tool| terms.assess(&tool)) else {
            if is_unlisted {
                self.refuse_as_unknown(&call, "The server does not list it.");
                return None;
            }
            // The server may have added it without saying so.
            self.tools.doubt();
            return Some(self.keep_waiting(call));
        };

        if !tool.hidden && !self.paused && !self.inspect(&mut call, &tool) {
            return Some(self.keep_waiting(call));
        }
        let facts = self.facts(&terms, &tool, &mut call);
        match decide(&facts) {
            Verdict::Run(_) | Verdict::Ask(_)
                if !tool.effects.is_reader() && self.restarts.must_tell(call.knows) =>
            {
                self.refuse(&call, &NotRun::StateLost)
            }
            Verdict::Run(_) if call.doubt_paths() => return self.judge(call),
            Verdict::Run(permit) => self.forward(permit, call, &terms, &tool),
            Verdict::Ask(_) if self.host_ended => self.refuse(&call, &NotRun::HostEnded),
            Verdict::Ask(concern) => {
                call.note_waiting();
                if self.ask(&mut call, concern, &terms, &listing, tool) {
                    return Some(self.keep_waiting(call));
                }
                self.refuse(&call, &NotRun::TooManyQuestions);
            }
            Verdict::Preview => self.preview(&call, &tool),
            Verdict::Refuse(refusal) => self.refuse(&call, &NotRun::Refused(refusal)),
            Verdict::Hide => match terms.rules.ruling(&tool.tool).hidden_by {
                Some(key) => self.refuse_as_unknown(&call, &format!("The {key} rule hides it.")),
                None => self.refuse_as_unknown(&call, "It is blocked."),
            },
        }
        None
    }

    fn facts(&mut self, terms: &Terms, tool: &Assessment, call: &mut Call) -> Facts {
        let two_phase = terms.is_two_phase(tool);
        let first = call.confirmation.is_none_or(|old| two_phase && old == Confirmation::NotStrict);
        if first {
            let confirmed = two_phase && take_flag(call, strict::flag(tool));
            let may_run = confirmed || !two_phase || call.retry.is_some();
            let pass = may_run.then(|| self.approvals.take_pass(call, tool, self.now)).flatten();
            call.approved = pass.map(|reason| (tool.tool.digest(), reason));
            call.confirmation = Some(if !two_phase {
                Confirmation::NotStrict
            } else if pass.is_some() {
                Confirmation::Confirmed
            } else if !confirmed {
                Confirmation::Absent
            } else if self.approvals.take_preview(call.ticket(tool), self.now) {
                Confirmation::Confirmed
            } else {
                Confirmation::Unmatched
            });
        }
        let coverage = self.coverage(terms, tool);
        Facts {
            paused: self.paused,
            confirmation: call
                .confirmation
                .filter(|_| two_phase)
                .unwrap_or(Confirmation::NotStrict),
            approved: call.approved.is_some_and(|(definition, _)| definition == tool.tool.digest()),
            silenced: self.approvals.is_silenced(&call.tool),
            bar: call.bar(),
            guard: self.guards(call, tool, &coverage).first().copied(),
            ..terms.facts_under(tool, coverage.cover(&call.aims().targets))
        }
    }

    pub(super) fn coverage<'a>(&'a self, terms: &'a Terms, tool: &'a Assessment) -> Coverage<'a> {
        Coverage::new(terms, tool, &self.approvals.grants, self.time_at(self.now))
    }

    /// Whether a call to this definition would still be put to the person.
    pub(super) fn would_ask(
        &self,
        terms: &Terms,
        listing: &Listing,
        tool: &Arc<crate::definition::Definition>,
        (aims, guard): (&Aims, Option<Guard>),
    ) -> bool {
        if crate::sampling::is_sampling(tool) {
            return matches!(decide(&self.sampling_facts(terms)), Verdict::Ask(_));
        }
        let assessed = terms.assess(tool);
        let coverage = self.coverage(terms, &assessed);
        // Of the guards, only this one ends with an answer to another question.
        let guard = guard.filter(|guard| *guard != Guard::NewSource);
        let facts = Facts {
            guard: guard.or(coverage.guards(aims, self.alert().is_some()).next()),
            paused: self.paused,
            confirmation: Confirmation::NotStrict,
            silenced: self.approvals.is_silenced(tool.name()),
            ..terms.facts_under(&assessed, coverage.cover(&aims.targets))
        };
        let listed = listing.get(tool.name().as_str()) == Some(tool)
            || Utility::of(tool).is_some()
            || tool.is_unlisted();
        listed && matches!(decide(&facts), Verdict::Ask(_))
    }

    pub(super) fn keep_waiting(&mut self, call: Call) -> Call {
        self.wake(
            call.progress
                .as_ref()
                .map_or(call.deadline, |progress| progress.next.min(call.deadline)),
        );
        call
    }

    fn preview(&mut self, call: &Call, tool: &Assessment) {
        self.approvals.add(Pass::preview(call.ticket(tool), self.now));
        self.note_not_run(call, "previewed", "Strict mode: a preview.".to_owned());
        // A host rejects a result that lacks the promised structure, unless it is an error.
        let structured =
            tool.accepted.as_ref().is_some_and(|shown| shown.json().get("outputSchema").is_some());
        let text = strict::preview(&self.server, tool, call.arguments().raw());
        self.answer_for_tool(&call.id, &text, structured, call.wants_task);
    }

    pub(super) fn note(&self, call: &Call) -> CallNote {
        let reach = call.inspection.as_ref().map(Inspection::reach);
        CallNote { reach, ..self.bare_note(call.tool.clone(), call.arguments.clone()) }
    }

    fn bare_note(&self, tool: ToolName, arguments: Bytes) -> CallNote {
        let (host, session) = (self.host.given_name.clone(), self.id.clone());
        CallNote { host, session, tool, arguments, reach: None, grants: Vec::new() }
    }

    pub(super) fn expire_calls(&mut self) {
        let now = self.now;
        self.lapse_questions();
        let slow = format!("{} was not ready in time.", self.server);
        self.refuse_where(&NotRun::Fault(&slow), |call| {
            call.deadline <= now && call.question.is_none()
        });
        self.refuse_where(&NotRun::TimedOut, |call| call.deadline <= now);
        let waiting = self.calls.iter_mut().filter_map(|call| call.progress.as_mut());
        let notifications: Vec<_> = waiting.filter_map(|progress| progress.due(now)).collect();
        for line in notifications {
            self.tell_host(line);
        }
        self.judge_waiting();
    }
}

/// Takes strict mode's flag off a call, and returns whether it was true.
fn take_flag(call: &mut Call, flag: &str) -> bool {
    let Some((line, confirmed)) = strict::without_flag(&call.line, flag) else { return false };
    call.line = line.into();
    if let Some(message) = Message::read(&call.line) {
        call.arguments = arguments_of(&call.line, &message);
    }
    confirmed
}
