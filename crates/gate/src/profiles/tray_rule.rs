//! The rule that only the person widens access, in a home that the tray app has used.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::stores::Stores;

const ENTRY: &str = "tray";
const FORMAT: u32 = 1;

/// Kept in the keyring, where deleting a file does not reach it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct TrayRule {
    version: u32,
    pub tray_used: bool,
    pub terminal_approval: bool,
}

impl TrayRule {
    pub fn load(stores: &Stores) -> Result<Option<Self>> {
        let Some(text) = stores.vault.get(ENTRY)? else { return Ok(None) };
        let rule = serde_json::from_str(&text).ok().filter(|rule: &Self| rule.version == FORMAT);
        rule.ok_or(Error::UnknownEntry(ENTRY)).map(Some)
    }

    pub fn save(stores: &Stores, terminal_approval: bool) -> Result<Self> {
        let rule = Self { version: FORMAT, tray_used: true, terminal_approval };
        stores.vault.set(ENTRY, &serde_json::to_string(&rule).map_err(Error::bug)?)?;
        Ok(rule)
    }
}
