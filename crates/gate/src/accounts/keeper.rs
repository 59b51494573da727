//! Gives an account what it needs of the gate: the keyring, the mask and the person.

use askfirst_core::digest::Digest;
use askfirst_upstream::oauth::{Binding, Keeper, Whose};

use super::index::{AccountId, own_entry, shared_entry};
use crate::gate::Gate;
use crate::state::Key;

/// Older tokens than these have long expired.
const MOST_SECRETS: usize = 256;

pub(super) struct VaultKeeper {
    pub gate: Gate,
    pub key: Key,
    pub address: Digest,
}

impl VaultKeeper {
    fn id(&self) -> AccountId {
        (self.key.server.clone(), self.address)
    }

    fn entry(&self, whose: Whose) -> String {
        match whose {
            Whose::Own => own_entry(&self.key.profile, &self.id()),
            Whose::Shared => shared_entry(&self.key.profile, self.address),
        }
    }
}

impl Keeper for VaultKeeper {
    fn load(&self, whose: Whose) -> Result<Option<String>, String> {
        self.gate.vault.get(&self.entry(whose)).map_err(clause)
    }

    /// The account is listed first, so that a crash leaves no token that nothing lists.
    fn save(&self, whose: Whose, record: &str) -> Result<(), String> {
        let (vault, profile, id) = (&self.gate.vault, &self.key.profile, self.id());
        let _desk = self.gate.desk.lock();
        let listed = self.gate.with_index(profile, |index| {
            if index.uses.contains(&id) {
                return Ok(());
            }
            index.uses.push(id);
            index.save(vault, profile)
        });
        listed.map_err(clause)?;
        vault.set(&self.entry(whose), record).map_err(clause)
    }

    fn leave_shared(&self) -> Result<bool, String> {
        let (vault, profile) = (&self.gate.vault, &self.key.profile);
        self.gate
            .with_index(profile, |it| it.leave_shared(vault, profile, &self.id()))
            .map_err(clause)
    }

    fn check_binding(&self, binding: &Binding, deliberate: bool) -> Result<(), String> {
        let Key { profile, server } = &self.key;
        let checked = self.gate.with_index(profile, |it| Ok(it.check(server, binding, deliberate)));
        checked.map_err(clause)?.map_err(clause)
    }

    fn bind(&self, binding: &Binding, deliberate: bool) -> Result<(), String> {
        let Key { profile, server } = &self.key;
        let _desk = self.gate.desk.lock();
        self.check_binding(binding, deliberate)?;
        let bound = (server.clone(), binding.clone());
        let stored = self.gate.with_index(profile, |index| {
            index.bindings.retain(|earlier| *earlier != bound);
            index.bindings.push(bound);
            index.save(&self.gate.vault, profile)
        });
        stored.map_err(clause)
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
        self.gate.follow_sign_in(&self.key, self.address);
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
