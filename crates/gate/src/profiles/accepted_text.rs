//! The keyring's copy of the text of each profile that the person has accepted.

use std::time::Duration;

use askfirst_core::diff::{Span, SpanKind};
use askfirst_core::names::ProfileName;
use askfirst_inspect::secrets::Mask;
use askfirst_store::{Result, StoreError};
use similar::{ChangeTag, TextDiff};

use crate::stores::Stores;

const FORMAT: &str = "1\n";

fn entry(name: &ProfileName) -> String {
    format!("profile/{name}")
}

/// Empty if nothing was accepted, or if the entry has no version line.
pub fn load(stores: &Stores, name: &ProfileName) -> Result<String> {
    let entry = entry(name);
    let stored = stores.vault.get(&entry)?.unwrap_or_default();
    match stored.lines().next().and_then(|line| line.parse().ok()) {
        Some(found @ 2..) => {
            Err(StoreError::Newer { what: format!("The keyring's entry \"{entry}\""), found })
        }
        Some(_) | None => Ok(stored.strip_prefix(FORMAT).unwrap_or_default().to_owned()),
    }
}

pub(super) fn save(stores: &Stores, name: &ProfileName, text: &str) -> Result<()> {
    if let Err(newer @ StoreError::Newer { .. }) = load(stores, name) {
        return Err(newer);
    }
    match text {
        "" => stores.vault.delete(&entry(name)),
        text => stores.vault.set(&entry(name), &format!("{FORMAT}{text}")),
    }
}

pub(super) fn line_diff(before: &str, after: &str) -> Vec<Span> {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(before, after);
    let span = |change: similar::Change<&str>| Span {
        kind: match change.tag() {
            ChangeTag::Equal => SpanKind::Same,
            ChangeTag::Insert => SpanKind::Added,
            ChangeTag::Delete => SpanKind::Removed,
        },
        text: Mask::default().text(change.value().trim_end_matches(['\r', '\n'])).into_owned(),
    };
    diff.iter_all_changes().map(span).collect()
}
