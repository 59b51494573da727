//! Progress for a call that waits for the person. A host expects it only to rise, also when the
//! server takes over and starts from zero.

use std::collections::HashMap;
use std::time::Duration;

use askfirst_wire::{Id, Message, compose, mcp, with_member};
use bytes::Bytes;

use super::calls::Call;
use super::{Moment, Session};

const FIRST: Duration = Duration::from_secs(1);
const NEXT: Duration = Duration::from_secs(5);
const MOST_FLOORS: usize = 10_000;

pub struct Progress {
    token: Id,
    sent: u32,
    pub next: Moment,
}

impl Progress {
    pub fn new(token: Id, now: Moment) -> Self {
        Self { token, sent: 0, next: now + FIRST }
    }

    /// The notification that is due, if one is.
    pub fn due(&mut self, now: Moment) -> Option<String> {
        if self.next > now {
            return None;
        }
        let params = format!(
            r#"{{"progressToken":{},"progress":{},"message":"Waiting for the user"}}"#,
            self.token.raw(),
            value(self.sent)
        );
        (self.sent, self.next) = (self.sent + 1, now + NEXT);
        Some(compose::notification(mcp::PROGRESS, Some(&params)))
    }
}

/// Far below whatever a server reports, but for zero.
fn value(step: u32) -> f64 {
    f64::from(step) / 1e6
}

/// By token, the running calls that Askfirst has reported on, each with its next step.
#[derive(Default)]
pub struct Floors(HashMap<Id, (Id, u32)>);

impl Floors {
    pub fn keep(&mut self, call: &Call) {
        let Some(Progress { token, sent, .. }) = &call.progress else { return };
        if *sent == 0 {
            self.0.remove(token);
        } else if self.0.len() < MOST_FLOORS {
            self.0.insert(token.clone(), (call.id.clone(), *sent));
        }
    }

    pub fn forget(&mut self, call: &Id) {
        self.0.retain(|_, (own, _)| own != call);
    }
}

impl Session {
    /// The server's progress, raised above Askfirst's if need be.
    pub(super) fn rising(&mut self, line: Bytes) -> Bytes {
        let floors = &mut self.progress.0;
        let mut raised = || {
            let message = (!floors.is_empty()).then(|| Message::read(&line))??;
            let token = Id::of(message.field("progressToken")?)?;
            let (_, step) = floors.get_mut(&token)?;
            let least = value(*step);
            if message.field("progress")?.raw().parse::<f64>().ok()? >= least {
                floors.remove(&token);
                return None;
            }
            *step = step.saturating_add(1);
            Some(with_member(message.json, &["params", "progress"], &least.to_string()))
        };
        raised().map_or(line, Bytes::from)
    }
}
