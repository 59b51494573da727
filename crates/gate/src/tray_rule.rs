//! The rule that only the person widens access, in a home that the tray app has used.

use askfirst_store::profiles;
use serde::{Deserialize, Serialize};

use crate::gate::Gate;

const ENTRY: &str = "tray";
const FORMAT: u32 = 1;

/// Kept in the keyring, where deleting a file does not reach it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct TrayRule {
    version: u32,
    tray_used: bool,
    pub terminal_approval: bool,
}

impl Gate {
    /// Whether commands and outside edits need the person's click to widen access.
    pub(crate) fn person_rules(&self) -> Result<bool, String> {
        let cached = self.state.lock().tray_rule;
        let rule = cached.map_or_else(|| self.read_tray_rule(), Ok)?;
        let mut state = self.state.lock();
        state.tray_rule = Some(rule);
        Ok((rule.tray_used || state.home.tray_used) && !rule.terminal_approval)
    }

    fn read_tray_rule(&self) -> Result<TrayRule, String> {
        match self.vault.get(ENTRY).map_err(|error| error.to_string())? {
            Some(text) => serde_json::from_str(&text).ok().filter(|rule: &TrayRule| rule.version == FORMAT).ok_or_else(|| {
                format!("The keyring's entry \"{ENTRY}\" is damaged, or from a newer Askfirst. Upgrade Askfirst.")
            }),
            None if self.face.is_tray() => self.store_tray_rule(false),
            None => Ok(TrayRule::default()),
        }
    }

    pub(crate) fn set_terminal_approval(&self, allowed: bool) -> Result<(), String> {
        if self.person_rules()? == allowed {
            let rule = self.store_tray_rule(allowed)?;
            let mut state = self.state.lock();
            state.tray_rule = Some(rule);
            state.profiles.values_mut().for_each(|loaded| loaded.doubt());
            drop(state);
            let decision = if allowed { "widened" } else { "narrowed" };
            self.journal_profile(
                &Default::default(),
                "rules",
                decision,
                "Whether commands may approve was changed.",
            );
            self.refresh_profiles();
            self.changed();
        }
        Ok(())
    }

    /// When the rule begins, the profiles count as accepted as they are.
    fn store_tray_rule(&self, terminal_approval: bool) -> Result<TrayRule, String> {
        if !terminal_approval {
            for name in profiles::list(&self.home).map_err(|error| error.to_string())? {
                if let Ok(text) = profiles::read(&self.home, &name) {
                    self.store_accepted(&name, &text)?;
                }
            }
        }
        let rule = TrayRule { version: FORMAT, tray_used: true, terminal_approval };
        let text = serde_json::to_string(&rule).map_err(|error| error.to_string())?;
        self.vault.set(ENTRY, &text).map_err(|error| error.to_string())?;
        Ok(rule)
    }
}
