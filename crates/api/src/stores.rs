//! What the control API shows of the state of the keyring and the database.

use askfirst_core::names::ProfileName;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Where a home keeps its approvals and secrets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StoreKind {
    Keyring,
    /// The home also holds a `vault.json`, which is never read.
    KeyringBesideFile,
    File,
}

/// What a lost, damaged or rolled-back database has taken of the records, in whole sentences.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct LostRecords {
    /// If looking has found the database damaged, and set it aside.
    pub damage: Option<String>,
    pub records: Vec<(ProfileName, String)>,
}
