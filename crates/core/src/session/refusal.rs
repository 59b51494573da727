//! Ends a call without running it, and says why to the model and the audit log. No refusal says
//! how to approve a call.

use askfirst_wire::{Id, compose, mcp};

use super::calls::Call;
use super::{Action, Session};
use crate::consent::{Basis, Concern, Cover, Guard, Refusal, Standing};
use crate::names::ToolName;
use crate::text;

pub enum NotRun<'a> {
    Refused(Refusal),
    /// With the person's words for the model, if they gave any.
    Denied(Option<&'a str>),
    Blocked,
    TimedOut,
    Cancelled,
    HostEnded,
    TooManyQuestions,
    TooManyCalls,
    StateLost,
    /// Something broke. The cause is whole sentences.
    Fault(&'a str),
}

impl NotRun<'_> {
    pub fn decision(&self) -> &'static str {
        match self {
            Self::Denied(_) | Self::Blocked => "denied",
            Self::TimedOut => "timed_out",
            Self::Cancelled | Self::HostEnded => "cancelled",
            Self::Refused(_)
            | Self::TooManyQuestions
            | Self::TooManyCalls
            | Self::StateLost
            | Self::Fault(_) => "refused",
        }
    }

    pub fn reason(&self) -> String {
        match self {
            Self::Refused(Refusal::Paused) => "Askfirst is paused, and refuses everything.",
            Self::Refused(Refusal::Barred(bar)) => return bar.to_string(),
            Self::Refused(Refusal::NotPreviewed) => {
                "It was confirmed with no unused preview of the same arguments in the last five minutes."
            }
            Self::Refused(Refusal::Silenced) => "The user has denied this tool three times in a row.",
            Self::Refused(Refusal::Unattended(concern)) => {
                return format!("This profile is unattended, and {}.", unattended(*concern));
            }
            Self::Denied(None) => "The user denied it.",
            Self::Denied(Some(words)) => return format!("The user denied it, and says: \"{words}\""),
            Self::Blocked => "The user denied it and blocked the tool.",
            Self::TimedOut => {
                "It timed out while it waited for the user. You may try it again once the user says so."
            },
            Self::Cancelled => "The host cancelled it.",
            Self::HostEnded => "The host closed the connection while it waited.",
            Self::TooManyQuestions => "The limit of 100 waiting questions is reached.",
            Self::TooManyCalls => "Too many calls are waiting: the limit is 1,000, or 128 MiB in all.",
            Self::StateLost => crate::restarts::STATE_LOST,
            Self::Fault(cause) => cause,
        }
        .to_owned()
    }
}

impl Session {
    pub(super) fn refuse(&mut self, call: &Call, why: &NotRun<'_>) {
        let reason = why.reason();
        self.note_not_run(call, why.decision(), reason.clone());
        if call.sampling.is_some() {
            return self.refuse_sampling(call, &reason);
        }
        let reason = if matches!(why, NotRun::Fault(_)) { self.vetted(&reason) } else { reason };
        self.answer_with_refusal(&call.id, &call.tool, &reason, call.wants_task);
    }

    pub(super) fn answer_with_refusal(
        &mut self,
        id: &Id,
        tool: &ToolName,
        reason: &str,
        wants_task: bool,
    ) {
        let text = format!(
            "Askfirst did not run {}. {reason} Nothing ran.",
            text::line(tool.as_str(), 128)
        );
        self.answer_for_tool(id, &text, true, wants_task);
    }

    /// Answers a call with Askfirst's own text. A host that asked for a task takes only a task or
    /// an error, and would lose the text of a result.
    pub(super) fn answer_for_tool(
        &mut self,
        id: &Id,
        text: &str,
        is_error: bool,
        wants_task: bool,
    ) {
        let line = if wants_task {
            compose::error(Some(id), mcp::REJECTED, text)
        } else {
            compose::tool_text(id, text, is_error, self.is_stateless())
        };
        self.answer_host(id, line, !wants_task);
    }

    /// The model cannot tell a hidden tool from one that does not exist.
    pub(super) fn refuse_as_unknown(&mut self, call: &Call, reason: &str) {
        self.note_not_run(call, "refused", reason.to_owned());
        let text = format!("Unknown tool: {}. Nothing ran.", text::line(call.tool.as_str(), 128));
        self.answer_host(
            &call.id,
            compose::error(Some(&call.id), mcp::INVALID_PARAMS, &text),
            false,
        );
    }

    pub(super) fn note_not_run(&mut self, call: &Call, decision: &'static str, reason: String) {
        self.leave_question(call);
        let call = self.note(call);
        self.actions.push_back(Action::NotRun { call, decision, reason });
    }

    pub(super) fn refuse_where(
        &mut self,
        why: &NotRun<'_>,
        mut chosen: impl FnMut(&Call) -> bool,
    ) -> bool {
        let refused: Vec<Call> = self.calls.extract_if(.., |call| chosen(call)).collect();
        refused.iter().for_each(|call| self.refuse(call, why));
        !refused.is_empty()
    }

    pub(super) fn cancel_call(&mut self, id: &Id) {
        if self.refuse_where(&NotRun::Cancelled, |call| call.id == *id) {
            self.judge_waiting();
            self.fetch_tools_if_needed();
        }
    }

    /// Calls that wait for the person go on waiting, unless `all` are to end.
    pub(super) fn fail_calls(&mut self, cause: &str, all: bool) {
        self.refuse_where(&NotRun::Fault(cause), |call| all || call.question.is_none());
        self.close_pointless_questions();
    }
}

fn unattended(concern: Concern) -> &'static str {
    match concern {
        Concern::Unacknowledged(Standing::New) => "the tool is new and not acknowledged",
        Concern::Unacknowledged(Standing::Changed) => {
            "the tool has changed since it was acknowledged"
        }
        Concern::Unacknowledged(Standing::Baseline | Standing::Acknowledged) => {
            "the tool is not acknowledged"
        }
        Concern::ConsentRequired => "the tool needs consent for every call",
        Concern::Guard(Guard::CarriesSecret) => "the call carries a secret",
        Concern::Guard(Guard::MovesMasked) => {
            "the call takes a masked value somewhere other than where it was read"
        }
        Concern::Guard(Guard::ChangesHost) => "the call may change a host's config or hooks",
        Concern::Guard(Guard::FillsPassword) => "the call fills in a password",
        Concern::Guard(Guard::SendsCard) => "the call sends a card number",
        Concern::Guard(Guard::NewSource) => "the call carries text from another server or project",
        Concern::Guard(Guard::OutsideProfile) => "a target of the call is outside what it permits",
        Concern::OutsideBounds => "the tool was approved for other targets only",
        Concern::Guard(Guard::AfterFlaggedResult) => "a recent result was flagged as untrusted",
        Concern::Revoked => "the tool was revoked",
        Concern::NewEffect => "the tool brought a new effect",
        Concern::NotGranted => "the tool does more than read",
    }
}

/// Why a call ran, for the audit log.
pub fn basis(basis: Basis) -> &'static str {
    match basis {
        Basis::Answer => "an answer",
        Basis::Covered(Cover::SessionGrant) => "a session grant",
        Basis::Covered(Cover::LastingGrant) => "a lasting grant",
        Basis::Covered(Cover::AllowRule) => "the allow rule",
        Basis::Trusted => "mode trust",
        Basis::UnattendedReader => "mode unattended: a reader",
        Basis::Confirmed => "confirmed after a preview",
    }
}
