//! What a record keeps for its server's trust card.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::check::CheckRecord;
use crate::digest::Digest;
use crate::names::ToolName;
use crate::text;

/// Any program can connect under any name, and the record must not grow without end.
const MOST_HOSTS: usize = 32;

/// The part of a server's record that its card shows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The hosts that have connected, each with the secret-like variables and headers it gave.
    pub hosts: BTreeMap<String, BTreeSet<String>>,
    /// The version that the server last gave for itself.
    pub reported_version: Option<String>,
    pub owner: String,
    pub notes: String,
    pub example: Option<Example>,
    pub check: Option<CheckRecord>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ExampleCall {
    pub tool: ToolName,
    /// A JSON object.
    pub arguments: String,
    /// Text that the result must contain. Empty takes any result that is not an error.
    pub expect: String,
}

/// Saving it approves this call, to this definition, for Askfirst's own use.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub call: ExampleCall,
    pub definition: Digest,
}

impl Evidence {
    /// Every text in it that a person or a server wrote.
    pub(crate) fn texts(&mut self) -> Vec<&mut String> {
        let mut texts = vec![&mut self.owner, &mut self.notes];
        texts.extend(&mut self.reported_version);
        if let Some(Example { call, .. }) = &mut self.example {
            texts.extend([&mut call.arguments, &mut call.expect]);
        }
        if let Some(CheckRecord { report, .. }) = &mut self.check {
            texts.extend(report.tests.iter_mut().map(|test| &mut test.detail));
            texts.extend(&mut report.version);
        }
        texts
    }

    pub fn note_host(&mut self, host: &str, credentials: BTreeSet<String>) {
        if self.hosts.len() < MOST_HOSTS || self.hosts.contains_key(host) {
            let names = credentials.iter().take(MOST_HOSTS).map(|name| text::line(name, 128));
            self.hosts.insert(host.to_owned(), names.collect());
        }
    }
}
