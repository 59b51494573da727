//! What an answer will do, between the person's giving it and the gate's storing it.

use std::sync::Arc;

use crate::definition::Definition;
use crate::grant::Grant;
use crate::names::{QuestionId, SessionId, ToolName};
use crate::prompt::{Answer, Choice, Prompt};
use crate::record::{Record, Timestamp};

const LONGEST_REASON: usize = 2000;

#[derive(Debug)]
pub struct Plan {
    pub(super) question: QuestionId,
    pub(super) session: SessionId,
    pub tool: ToolName,
    pub choice: Choice,
    pub grant: Option<Grant>,
    pub acknowledged: Vec<Arc<Definition>>,
    /// The tools that are to ask outside their targets from now on, in every mode.
    pub(super) bounded: Vec<ToolName>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum AnswerError {
    #[error("That question is no longer open: it was answered, withdrawn or has expired.")]
    Closed,
    #[error("\"{0}\" is not an answer to this question. It takes {1}.")]
    NotOffered(&'static str, String),
    #[error("\"{0}\" cannot be remembered. Only within, tool, reading and server can.")]
    NotLasting(&'static str),
    #[error("That time has passed. Give one in the future.")]
    Over,
    #[error("\"{0}\" cannot be made wider or narrower for this call. Give it as it is.")]
    NoSuchBreadth(&'static str),
    #[error("A reason goes with \"deny\" only, and has at most 2,000 characters.")]
    BadReason,
}

impl Prompt {
    pub fn check(&self, answer: Answer) -> Result<(), AnswerError> {
        let offered = || self.offers.iter().map(|offer| offer.answer);
        if offered().any(|own| own == answer) {
            return Ok(());
        }
        let names: Vec<_> = offered().map(Answer::name).collect();
        Err(AnswerError::NotOffered(answer.name(), names.join(", ")))
    }
}

impl Choice {
    /// Whether its parts go together.
    pub(super) fn check(&self, now: Timestamp) -> Result<(), AnswerError> {
        let Self { answer, always, until, reason, .. } = self;
        if (*always && *answer == Answer::Once) || (until.is_some() && !answer.grants()) {
            return Err(AnswerError::NotLasting(answer.name()));
        }
        if until.is_some_and(|until| until <= now) {
            return Err(AnswerError::Over);
        }
        let is_bad =
            |own: &String| *answer != Answer::Deny || own.chars().nth(LONGEST_REASON).is_some();
        if reason.as_ref().is_some_and(is_bad) { Err(AnswerError::BadReason) } else { Ok(()) }
    }
}

impl Plan {
    /// Makes the lasting part of the answer.
    pub fn apply(&self, record: &mut Record, now: Timestamp) {
        if !self.acknowledged.is_empty() {
            record.acknowledge(&self.acknowledged, &[], now);
        }
        for tool in &self.bounded {
            record.revoked.remove(tool);
            record.bounded.insert(tool.clone());
        }
        // A grant with an end must leave the tool as it found it.
        if self
            .grant
            .as_ref()
            .is_some_and(|grant| grant.bounds.is_none() && grant.expires.is_none())
        {
            record.bounded.remove(&self.tool);
        }
        if let Some(grant) = self.grant.clone().filter(|_| self.choice.lasts()) {
            record.grants.add(grant);
        }
        if self.choice.answer == Answer::Block {
            record.blocked.insert(self.tool.clone());
        }
    }
}
