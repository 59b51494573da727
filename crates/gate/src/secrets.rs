//! A profile's stored secrets, and the mask that keeps them out of logs and errors.

use std::collections::BTreeMap;
use std::sync::Arc;

use askfirst_core::names::{ProfileName, SecretName};
use askfirst_inspect::secrets::Mask;

use crate::api::{Caller, SetSecret};
use crate::gate::Gate;
use crate::launch::mentions;
use crate::state::{Key, Live};

pub type Secrets = BTreeMap<SecretName, String>;

impl Gate {
    /// Read once, so that no call waits for the keyring.
    pub(crate) fn secrets(&self, profile: &ProfileName) -> Result<Arc<Secrets>, String> {
        let cached = self.state.lock().secrets.get(profile).cloned();
        if let Some(Ok(secrets)) = cached {
            return Ok(secrets);
        }
        let value =
            |name: SecretName| Ok(self.vault.secret(profile, &name)?.map(|value| (name, value)));
        let read = self.vault.secret_names(profile).and_then(|names| {
            names
                .into_iter()
                .filter_map(|name| value(name).transpose())
                .collect::<askfirst_store::Result<Secrets>>()
        });
        let read = read.map(Arc::new).map_err(|error| error.to_string());
        if cached.as_ref() != Some(&read) {
            self.state.lock().secrets.insert(profile.clone(), read.clone());
            self.sessions_in(profile).iter().for_each(|live| self.extend_mask(live, Vec::new()));
            self.publish(|key| key.profile == *profile);
        }
        read
    }

    pub(crate) fn secret_names(&self, profile: &ProfileName) -> Result<Vec<SecretName>, String> {
        self.check_profile_exists(profile)?;
        self.vault.secret_names(profile).map_err(|error| error.to_string())
    }

    /// Knows the profile's stored secrets, and those that its servers have been given.
    pub(crate) fn mask_of(&self, profile: &ProfileName) -> Result<Mask, String> {
        self.check_profile_exists(profile)?;
        let stored = self.secrets(profile)?;
        let given = self.state.lock().guards.get(profile).map(|guards| guards.secrets.clone());
        Ok(Mask::new(stored.values().chain(given.iter().flatten())))
    }

    /// A secret can stand in an address or a command, so one that a command has replaced is a first
    /// use again.
    pub(crate) fn set_secret(&self, caller: Caller, request: &SetSecret) -> Result<(), String> {
        let SetSecret { profile, name, value } = request;
        if caller == Caller::Terminal && self.person_rules()? {
            let servers = self.records.list().map_err(|error| error.to_string())?;
            for (profile, server) in servers.into_iter().filter(|(own, _)| own == profile) {
                self.narrow(&Key { profile, server }, |record| record.secrets.remove(name))?;
            }
        }
        self.change_secret(profile, name, Some(value))
    }

    /// Sets or deletes a secret, and restarts the servers that are given it.
    pub(crate) fn change_secret(
        &self,
        profile: &ProfileName,
        name: &SecretName,
        value: Option<&str>,
    ) -> Result<(), String> {
        self.check_profile_exists(profile)?;
        let existed = match value {
            Some(value) => self.vault.set_secret(profile, name, value).map(|()| true),
            None => self.vault.delete_secret(profile, name),
        };
        if !existed.map_err(|error| error.to_string())? {
            return Err(format!(
                "The profile {profile} has no secret {name}. `askfirst secret list` names those it has."
            ));
        }
        self.journal_profile(
            profile,
            "secret",
            if value.is_some() { "set" } else { "deleted" },
            name.as_str(),
        );
        self.state.lock().secrets.remove(profile);
        self.secrets(profile)?;
        for live in self.sessions_in(profile) {
            if live.memory.lock().started_with.take_if(|server| mentions(server, name)).is_some() {
                live.with(|session| session.restart(self.clock.now()));
            }
        }
        Ok(())
    }

    /// Has every session of this one's profile mask these values, the profile's secrets, and all
    /// that was masked before. One server's secret is no business of the next.
    pub(crate) fn extend_mask(&self, live: &Live, values: Vec<String>) {
        let profile = &live.key.profile;
        let tokens = self.accounts.lock().secrets(profile);
        let mut state = self.state.lock();
        let stored = state.secrets.get(profile).and_then(|read| read.clone().ok());
        let guards = state.guards.entry(profile.clone()).or_default();
        let known = guards.secrets.len();
        guards.secrets.extend(values.into_iter().chain(tokens));
        guards.secrets.extend(stored.iter().flat_map(|stored| stored.values().cloned()));
        if guards.secrets.len() > known {
            guards.mask = Arc::new(Mask::new(&guards.secrets));
        }
        let mask = guards.mask.clone();
        for live in state.sessions.iter().filter(|live| live.key.profile == *profile) {
            if !Arc::ptr_eq(&std::mem::replace(&mut live.memory.lock().mask, mask.clone()), &mask) {
                live.session.lock().set_mask(mask.clone());
            }
        }
    }

    pub(crate) fn sessions_in(&self, profile: &ProfileName) -> Vec<Arc<Live>> {
        self.state
            .lock()
            .sessions
            .iter()
            .filter(|live| live.key.profile == *profile)
            .cloned()
            .collect()
    }
}
