//! What the person has said in this session. It all ends with the session.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use super::Moment;
use super::calls::Call;
use crate::digest::Digest;
use crate::grant::{Grant, Grants, Revocation};
use crate::names::ToolName;
use crate::terms::Assessment;

const LATE_APPROVAL: Duration = Duration::from_secs(2 * 60);
const PREVIEW: Duration = Duration::from_secs(5 * 60);
/// The person may be filling in a form that the server asked for.
const RETRY: Duration = Duration::from_secs(30 * 60);
const DENIALS: u32 = 3;
const MOST_PASSES: usize = 1000;

#[derive(Default)]
pub struct Approvals {
    pub grants: Grants,
    passes: VecDeque<Pass>,
    /// Denials in a row.
    denials: HashMap<ToolName, u32>,
}

/// Names one call: this definition, with these arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ticket {
    pub definition: Digest,
    pub arguments: Digest,
}

/// Good for one call with its ticket, until a moment.
pub struct Pass {
    ticket: Ticket,
    kind: Kind,
    until: Moment,
}

#[derive(PartialEq)]
enum Kind {
    Late,
    /// With the `requestState` that the server gave.
    Retry(String),
    Preview,
    Example,
}

impl Pass {
    pub fn late(ticket: Ticket, now: Moment) -> Self {
        Self { ticket, kind: Kind::Late, until: now + LATE_APPROVAL }
    }

    pub fn retry(ticket: Ticket, state: String, now: Moment) -> Self {
        Self { ticket, kind: Kind::Retry(state), until: now + RETRY }
    }

    pub fn example(ticket: Ticket, now: Moment) -> Self {
        Self { ticket, kind: Kind::Example, until: now + LATE_APPROVAL }
    }

    pub fn preview(ticket: Ticket, now: Moment) -> Self {
        Self { ticket, kind: Kind::Preview, until: now + PREVIEW }
    }
}

impl Approvals {
    /// Two previews of one call allow one confirmation, not two.
    pub fn add(&mut self, pass: Pass) {
        self.passes.retain(|old| {
            !(pass.kind == Kind::Preview && old.kind == pass.kind && old.ticket == pass.ticket)
        });
        if self.passes.len() == MOST_PASSES {
            self.passes.pop_front();
        }
        self.passes.push_back(pass);
    }

    /// Uses up the pass that approves this call, and says which kind it was.
    pub fn take_pass(
        &mut self,
        call: &Call,
        tool: &Assessment,
        now: Moment,
    ) -> Option<&'static str> {
        self.passes.retain(|pass| now < pass.until);
        if self.passes.is_empty() {
            return None;
        }
        let ticket = call.ticket(tool);
        if call.retry.clone().is_some_and(|state| self.take(ticket, &Kind::Retry(state), now)) {
            return Some("the retry of an approved call");
        }
        if self.take(ticket, &Kind::Example, now) {
            return Some("the saved example call");
        }
        self.take(ticket, &Kind::Late, now).then_some("a late answer")
    }

    pub fn take_preview(&mut self, ticket: Ticket, now: Moment) -> bool {
        self.take(ticket, &Kind::Preview, now)
    }

    fn take(&mut self, ticket: Ticket, kind: &Kind, now: Moment) -> bool {
        let found = self
            .passes
            .iter()
            .position(|pass| pass.ticket == ticket && pass.kind == *kind && now < pass.until);
        found.and_then(|index| self.passes.remove(index)).is_some()
    }

    pub fn note_answer(&mut self, tool: &ToolName, approved: bool) {
        if approved {
            self.denials.remove(tool);
        } else {
            *self.denials.entry(tool.clone()).or_default() += 1;
        }
    }

    pub fn is_silenced(&self, tool: &ToolName) -> bool {
        self.denials.get(tool).is_some_and(|denials| *denials >= DENIALS)
    }

    /// Every pass goes too: at worst, a call asks once more.
    pub fn revoke(
        &mut self,
        revocation: &Revocation,
        is_admitted: impl Fn(&Grant) -> bool,
    ) -> usize {
        self.passes.clear();
        self.grants.revoke(revocation, is_admitted)
    }
}
