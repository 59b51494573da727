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
    pub fn note_host(&mut self, host: &str, credentials: BTreeSet<String>) {
        if self.hosts.len() < MOST_HOSTS || self.hosts.contains_key(host) {
            let names = credentials.iter().take(MOST_HOSTS).map(|name| text::line(name, 128));
            self.hosts.insert(host.to_owned(), names.collect());
        }
    }
}
