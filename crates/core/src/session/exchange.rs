//! The host's open requests. Each is answered at most once, and a batch is answered as a batch.

use std::collections::HashMap;

use askfirst_wire::{Id, MAX_MESSAGE, compose, mcp};
use bytes::Bytes;

use super::Action;

const MOST_OPEN: usize = 10_000;

#[derive(Default)]
pub struct Exchange {
    open: HashMap<Id, Option<u64>>,
    batches: HashMap<u64, Batch>,
    /// The batch whose members are being read.
    reading: Option<u64>,
    serial: u64,
}

#[derive(Default)]
struct Batch {
    parts: Vec<Bytes>,
    answers: Vec<(Id, bool)>,
    unanswered: usize,
    bytes: usize,
}

impl Exchange {
    pub fn open(&self) -> impl Iterator<Item = &Id> {
        self.open.keys()
    }

    pub fn is_open(&self, id: &Id) -> bool {
        self.open.contains_key(id)
    }

    /// False if too many are open.
    pub fn begin(&mut self, id: Id) -> bool {
        if self.open.len() >= MOST_OPEN {
            return false;
        }
        self.open.insert(id, self.reading);
        if let Some(batch) = self.reading.and_then(|key| self.batches.get_mut(&key)) {
            batch.unanswered += 1;
        }
        true
    }

    /// Ends a request, with a response unless it was cancelled.
    pub fn close(&mut self, id: &Id, response: Option<(Bytes, bool)>) -> Option<Action> {
        let (id, key) = self.open.remove_entry(id)?;
        let Some(key) = key else {
            return response
                .map(|(line, succeeded)| Action::ToHost { line, answers: vec![(id, succeeded)] });
        };
        let batch = self.batches.get_mut(&key)?;
        batch.unanswered -= 1;
        if let Some((mut line, mut succeeded)) = response {
            if batch.bytes + line.len() > MAX_MESSAGE {
                let text = "Askfirst: the responses to this batch add up to more than the limit of \
                            64 MiB. The request may have run.";
                (line, succeeded) =
                    (compose::error(Some(&id), mcp::INTERNAL_ERROR, text).into(), false);
            }
            batch.bytes += line.len();
            batch.parts.push(line);
            batch.answers.push((id, succeeded));
        }
        self.complete(key)
    }

    /// Answers a message that never became an open request.
    pub fn reject(&mut self, id: Option<&Id>, line: Bytes) -> Option<Action> {
        let answers =
            id.filter(|id| !self.is_open(id)).map(|id| (id.clone(), false)).into_iter().collect();
        let Some(batch) = self.reading.and_then(|key| self.batches.get_mut(&key)) else {
            return Some(Action::ToHost { line, answers });
        };
        batch.parts.push(line);
        batch.answers.extend(answers);
        None
    }

    pub fn begin_batch(&mut self) {
        self.serial += 1;
        self.reading = Some(self.serial);
        self.batches.insert(self.serial, Batch::default());
    }

    pub fn end_batch(&mut self) -> Option<Action> {
        let key = self.reading.take()?;
        self.complete(key)
    }

    fn complete(&mut self, key: u64) -> Option<Action> {
        if self.reading == Some(key) || self.batches.get(&key)?.unanswered > 0 {
            return None;
        }
        let Batch { parts, answers, .. } =
            self.batches.remove(&key).filter(|batch| !batch.parts.is_empty())?;
        // Each part is freed as it is copied, so that the batch is never in memory twice.
        let mut line = Vec::with_capacity(parts.iter().map(|it| it.len() + 1).sum::<usize>() + 1);
        for part in parts {
            line.push(if line.is_empty() { b'[' } else { b',' });
            line.extend_from_slice(&part);
        }
        line.push(b']');
        Some(Action::ToHost { line: line.into(), answers })
    }
}
