//! What a person can weigh before trusting a server: where its code comes from, its trust card,
//! the abuse tests, and the catalog.

pub mod abuse;
pub mod card;
pub mod catalog;
pub mod check;
pub mod dossier;
mod findings;
mod markdown;
pub mod notes;
mod rehearsal;
mod rollback;
pub mod source;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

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
    pub example: Option<notes::Example>,
    pub check: Option<check::CheckRecord>,
}

impl Evidence {
    /// Every text in it that a person or a server wrote.
    pub(crate) fn texts(&mut self) -> Vec<&mut String> {
        let mut texts = vec![&mut self.owner, &mut self.notes];
        texts.extend(&mut self.reported_version);
        if let Some(notes::Example { call, .. }) = &mut self.example {
            texts.extend([&mut call.arguments, &mut call.expect]);
        }
        if let Some(check::CheckRecord { report, .. }) = &mut self.check {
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
