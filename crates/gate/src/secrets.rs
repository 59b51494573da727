//! A profile's stored secrets, and the mask that keeps them out of logs and errors.

use std::collections::BTreeMap;
use std::sync::Arc;

use askfirst_core::names::{ProfileName, SecretName};
use askfirst_core::record::Record;
use askfirst_inspect::secrets::{Mask, Secret};
use askfirst_store::profiles::secrets::written;

use crate::gate::Gate;
use crate::launch::mentions;
use crate::state::{Key, Live};
use askfirst_api::{Caller, SetSecret};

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
    pub(crate) fn mask_of(&self, profile: &ProfileName) -> Result<Arc<Mask>, String> {
        self.check_profile_exists(profile)?;
        self.secrets(profile)?;
        Ok(self.learn(profile, Vec::new()))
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
        self.conceal_records(profile);
        for live in self.sessions_in(profile) {
            if live.memory.lock().started_with.take_if(|server| mentions(server, name)).is_some() {
                live.with(|session| session.restart(self.clock.now()));
            }
        }
        Ok(())
    }

    /// Has a session mask the secrets that its server is given. The strong ones are masked in
    /// every session of the profile from now on: one server's secret is no business of the next.
    pub(crate) fn extend_mask(&self, live: &Live, given: Vec<Secret>) {
        live.memory.lock().weak.extend(given.iter().filter(|secret| secret.is_weak()).cloned());
        self.learn(&live.key.profile, given);
        let state = self.state.lock();
        if let Some(guards) = state.guards.get(&live.key.profile) {
            live.take_mask(&guards.mask);
        }
    }

    /// Adds these to what the profile's mask knows, with its tokens and all that it stores or spells
    /// out. It reads no store.
    fn learn(&self, profile: &ProfileName, mut secrets: Vec<Secret>) -> Arc<Mask> {
        let tokens = self.accounts.lock().secrets(profile);
        secrets.extend(tokens.into_iter().flat_map(|token| Secret::with_parts("", &token)));
        let mut state = self.state.lock();
        for (name, value) in state.secrets.get(profile).into_iter().flatten().flat_map(|it| &**it) {
            secrets.extend(Secret::with_parts(name.as_str(), value));
        }
        if let Ok(accepted) = state.profile(profile) {
            secrets.extend(accepted.profile.mcp_servers.values().flat_map(written));
        }
        let guards = state.guards.entry(profile.clone()).or_default();
        let known = guards.secrets.len();
        guards.secrets.extend(secrets.into_iter().filter(|secret| !secret.is_weak()));
        if guards.secrets.len() == known {
            return guards.mask.clone();
        }
        let mask = Arc::new(Mask::of(guards.secrets.iter().cloned()));
        guards.mask = mask.clone();
        for live in state.sessions.iter().filter(|live| live.key.profile == *profile) {
            live.take_mask(&mask);
        }
        mask
    }

    /// Masks what a record quotes of the secrets known by now. Returns whether it did.
    pub(crate) fn conceal(&self, profile: &ProfileName, record: &mut Record) -> bool {
        let spelt = record.spelt_secrets();
        let weak = spelt.iter().filter(|secret| secret.is_weak()).cloned().collect();
        let accepted = self.state.lock().profile(profile);
        let key_formats = accepted.map_or(true, |own| own.profile.masks_key_formats());
        record.conceal(&self.learn(profile, spelt).with_weak(weak), key_formats)
    }

    /// Does that to the profile's records in memory, and stores them. Call it at the desk.
    pub(crate) fn conceal_records(&self, profile: &ProfileName) {
        let state = self.state.lock();
        let own = state.servers.iter().filter(|(key, _)| key.profile == *profile);
        let keys: Vec<Key> = own
            .filter(|(_, slot)| matches!(slot.record, Some(Ok(_))))
            .map(|(key, _)| key.clone())
            .collect();
        drop(state);
        for key in keys {
            if let Ok(record) = self.record(&key) {
                self.without_secrets(&key, record);
            }
        }
    }

    /// The record, after whatever it still quotes has been masked in memory and in the stores. If
    /// it cannot be stored now, that is reported and tried again as for any change.
    pub(crate) fn without_secrets(&self, key: &Key, record: Arc<Record>) -> Arc<Record> {
        let _ = self.secrets(&key.profile);
        let mut concealed = Record::clone(&record);
        if !self.conceal(&key.profile, &mut concealed) {
            return record;
        }
        // A masked definition equals the plain one, so no change would be seen.
        self.state.lock().servers.entry(key.clone()).or_default().unsaved = true;
        let _ = self.narrow(key, |own| own.clone_from(&concealed));
        Arc::new(concealed)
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
