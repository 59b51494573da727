//! Gives an account what it needs of the gate: the keyring, the mask and the person. The account
//! quotes each error in a sentence of its own, so they leave here as clauses.

use std::sync::Arc;

use askfirst_core::digest::Digest;
use askfirst_inspect::secrets::Secret;
use askfirst_store::Vault;
use askfirst_upstream::oauth::{AccountError, Binding, Keeper, Whose};

use super::Accounts;
use super::index::{AccountId, Index, own_entry, shared_entry};
use crate::key::Key;

const NEEDS_WINDOW: &str = "this server needs a sign-in, and in a home that the Askfirst app has \
                            used, only its window can start one; start the app";

pub(super) struct VaultKeeper {
    pub accounts: Arc<Accounts>,
    /// Tokens are read without a job, because an account also reads its own from inside one.
    pub vault: Vault,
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

    /// One job on the stores, with the profile's index.
    fn with_index<T>(
        &self,
        job: impl FnOnce(&mut Index, &Vault) -> askfirst_store::Result<T>,
    ) -> crate::error::Result<T> {
        self.accounts.uses.queue.run_here(|stores| {
            self.accounts.with_index(stores, &self.key.profile, |index| job(index, &stores.vault))
        })
    }
}

impl Keeper for VaultKeeper {
    fn load(&self, whose: Whose) -> Result<Option<String>, AccountError> {
        self.vault.get(&self.entry(whose)).map_err(clause)
    }

    /// The account is listed first, so that a crash leaves no token that nothing lists.
    fn save(&self, whose: Whose, record: &str) -> Result<(), AccountError> {
        let saved = self.with_index(|index, vault| {
            if !index.uses.contains(&self.id()) {
                index.uses.push(self.id());
                index.save(vault, &self.key.profile)?;
            }
            Ok(vault.set(&self.entry(whose), record))
        });
        saved.map_err(clause)?.map_err(clause)
    }

    fn leave_shared(&self) -> Result<bool, AccountError> {
        self.with_index(|index, vault| index.leave_shared(vault, &self.key.profile, &self.id()))
            .map_err(clause)
    }

    fn check_binding(&self, binding: &Binding, deliberate: bool) -> Result<(), AccountError> {
        let checked =
            self.with_index(|index, _| Ok(index.check(&self.key.server, binding, deliberate)));
        checked.map_err(clause)?.map_err(clause)
    }

    fn bind(&self, binding: &Binding, deliberate: bool) -> Result<(), AccountError> {
        let Key { profile, server } = &self.key;
        let bound = self.with_index(|index, vault| {
            let checked = index.check(server, binding, deliberate);
            if checked.is_ok() {
                let bound = (server.clone(), binding.clone());
                index.bindings.retain(|earlier| *earlier != bound);
                index.bindings.push(bound);
                index.save(vault, profile)?;
            }
            Ok(checked)
        });
        bound.map_err(clause)?.map_err(clause)
    }

    fn conceal(&self, secrets: &[&str]) {
        let parts = secrets.iter().flat_map(|secret| Secret::with_parts("", secret));
        self.accounts.uses.secrets.learn(&self.key.profile, parts.collect());
    }

    fn changed(&self) {
        let own = self.accounts.matching(&self.key.profile, |id| *id == self.id());
        if let Some(sign_in) = own.first().and_then(|account| account.signing_in()) {
            self.accounts.uses.sign_ins.follow(&self.key, sign_in);
        }
        self.accounts.uses.events.changed();
    }

    fn asks(&self) -> Result<bool, AccountError> {
        let uses = &self.accounts.uses;
        if uses.run_as.is_tray() {
            Ok(true)
        } else if uses.profiles.known_tray_rule().unwrap_or(true) {
            Err(clause(NEEDS_WINDOW))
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

fn clause(sentence: impl ToString) -> AccountError {
    AccountError::Keeper(sentence.to_string().trim_end_matches('.').to_owned())
}
