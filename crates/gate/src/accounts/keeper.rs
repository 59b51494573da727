//! Gives an account what it needs of the gate: the keyring, the mask and the person.

use askfirst_core::digest::Digest;
use askfirst_upstream::oauth::Keeper;

use super::account_entry;
use crate::gate::Gate;
use crate::state::Key;

/// Older tokens than these have long expired.
const MOST_SECRETS: usize = 256;

pub(super) struct VaultKeeper {
    pub gate: Gate,
    /// The first server that used it. Any other with the same address shares it.
    pub key: Key,
    pub digest: Digest,
}

impl Keeper for VaultKeeper {
    fn load(&self) -> Result<Option<String>, String> {
        self.gate.vault.get(&account_entry(&self.key.profile, self.digest)).map_err(clause)
    }

    /// The account is listed first, so that a crash leaves no token that nothing lists.
    fn save(&self, record: &str) -> Result<(), String> {
        let _desk = self.gate.desk.lock();
        self.gate.store_index(&self.key.profile).map_err(clause)?;
        self.gate.vault.set(&account_entry(&self.key.profile, self.digest), record).map_err(clause)
    }

    fn conceal(&self, secrets: &[&str]) {
        let mut accounts = self.gate.accounts.lock();
        let known = &mut accounts.books.entry(self.key.profile.clone()).or_default().secrets;
        known.retain(|secret| !secrets.contains(&secret.as_str()));
        known.extend(secrets.iter().map(ToString::to_string));
        known.drain(..known.len().saturating_sub(MOST_SECRETS));
        drop(accounts);
        for live in self.gate.sessions_in(&self.key.profile) {
            self.gate.extend_mask(&live, Vec::new());
        }
    }

    fn changed(&self) {
        self.gate.follow_sign_in(&self.key.profile, self.digest);
        self.gate.changed();
    }

    fn asks(&self) -> Result<bool, String> {
        if self.gate.face.is_tray() {
            Ok(true)
        } else if self.gate.person_rules().map_err(clause)? {
            Err("this server needs a sign-in, and in a home that the Askfirst app has used, only \
                 its window can start one; start the app"
                .to_owned())
        } else {
            Ok(false)
        }
    }

    fn login_command(&self) -> String {
        let Key { profile, server } = &self.key;
        let flag = if profile.is_default() { String::new() } else { format!("-p {profile} ") };
        format!("askfirst {flag}login {server}")
    }
}

fn clause(sentence: impl ToString) -> String {
    sentence.to_string().trim_end_matches('.').to_owned()
}
