//! Owns each profile's stored secrets, and the mask that keeps secrets out of what is shown.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use askfirst_core::names::{ProfileName, SecretName};
use askfirst_core::record::Record;
use askfirst_inspect::secrets::{Mask, Secret};
use askfirst_store::profiles::secrets::written;
use parking_lot::Mutex;
use secrecy::{ExposeSecret as _, SecretString};

use crate::audit::AuditLog;
use crate::error::{Error, Result};
use crate::events::Events;
use crate::profiles::{Profiles, check_exists};
use crate::sessions::{Live, Sessions};
use crate::stores::Stores;
use crate::terms::TermsInForce;

pub type StoredSecrets = BTreeMap<SecretName, SecretString>;

/// The other parts that [`Secrets`] may use.
pub struct Uses {
    pub audit: Arc<AuditLog>,
    pub events: Arc<Events>,
    pub profiles: Arc<Profiles>,
    pub sessions: Arc<Sessions>,
    pub terms: Arc<TermsInForce>,
}

pub struct Secrets {
    uses: Uses,
    /// Read once, so that no call waits for the keyring.
    stored: Mutex<BTreeMap<ProfileName, Result<Arc<StoredSecrets>>>>,
    masks: Mutex<BTreeMap<ProfileName, Masked>>,
}

#[derive(Default)]
struct Masked {
    /// Every strong secret that the profile has stored or given to a server since the gate started.
    secrets: BTreeSet<Secret>,
    mask: Arc<Mask>,
}

/// What a mask must know of these.
pub fn parts(stored: &StoredSecrets) -> impl Iterator<Item = Secret> {
    stored.iter().flat_map(|(name, value)| Secret::with_parts(name.as_str(), value.expose_secret()))
}

pub fn names(stores: &Stores, profile: &ProfileName) -> Result<Vec<SecretName>> {
    check_exists(stores, profile)?;
    Ok(stores.vault.secret_names(profile)?)
}

fn read(stores: &Stores, profile: &ProfileName) -> Result<Arc<StoredSecrets>> {
    let mut stored = StoredSecrets::new();
    for name in stores.vault.secret_names(profile)? {
        if let Some(value) = stores.vault.secret(profile, &name)? {
            stored.insert(name, value.into());
        }
    }
    Ok(Arc::new(stored))
}

impl Secrets {
    pub fn new(uses: Uses) -> Self {
        Self { uses, stored: Mutex::default(), masks: Mutex::default() }
    }

    pub fn in_memory(&self, profile: &ProfileName) -> Option<Arc<StoredSecrets>> {
        self.stored.lock().get(profile)?.as_ref().ok().cloned()
    }

    pub fn get(&self, stores: &Stores, profile: &ProfileName) -> Result<Arc<StoredSecrets>> {
        let earlier_fault = match self.stored.lock().get(profile) {
            Some(Ok(stored)) => return Ok(stored.clone()),
            Some(Err(fault)) => Some(fault.clone()),
            None => None,
        };
        let read = read(stores, profile);
        if read.is_ok() || read.as_ref().err() != earlier_fault.as_ref() {
            // The mask comes first, so that no call runs before it.
            self.learn(profile, read.iter().flat_map(|stored| parts(stored)).collect());
            self.uses.terms.set_secrets_fault(profile, read.as_ref().err().cloned());
            self.stored.lock().insert(profile.clone(), read.clone());
            self.uses.events.changed();
        }
        read
    }

    /// Sets or deletes a secret.
    pub fn set(
        &self,
        stores: &Stores,
        profile: &ProfileName,
        name: &SecretName,
        value: Option<&str>,
    ) -> Result<()> {
        check_exists(stores, profile)?;
        match value {
            Some(value) => stores.vault.set_secret(profile, name, value)?,
            None if stores.vault.delete_secret(profile, name)? => {}
            None => return Err(Error::NoSecret { profile: profile.clone(), name: name.clone() }),
        }
        let decision = if value.is_some() { "set" } else { "deleted" };
        self.uses.audit.note_profile(profile, "secret", decision, name.as_str());
        self.stored.lock().remove(profile);
        self.get(stores, profile).map(drop)
    }

    /// Knows the profile's stored secrets, and those that its servers have been given.
    pub fn mask(&self, stores: &Stores, profile: &ProfileName) -> Result<Arc<Mask>> {
        check_exists(stores, profile)?;
        self.get(stores, profile)?;
        Ok(self.learn(profile, Vec::new()))
    }

    /// Has a session mask the secrets that its server is given. The strong ones are masked in
    /// every session of the profile from now on, so that one server cannot learn another's.
    pub fn mask_for(&self, live: &Live, given: Vec<Secret>) {
        let weak = given.iter().filter(|secret| secret.is_weak()).cloned().collect();
        self.learn(&live.key.profile, given);
        // Under the lock, so that an older mask cannot replace a newer one.
        let mut masks = self.masks.lock();
        live.set_mask(&masks.entry(live.key.profile.clone()).or_default().mask, weak);
    }

    /// Adds the strong ones among these to the profile's mask, with those that its file spells out.
    pub fn learn(&self, profile: &ProfileName, mut secrets: Vec<Secret>) -> Arc<Mask> {
        if let Ok(accepted) = self.uses.profiles.in_memory(profile) {
            secrets.extend(accepted.profile.mcp_servers.values().flat_map(written));
        }
        let mut masks = self.masks.lock();
        let masked = masks.entry(profile.clone()).or_default();
        let known = masked.secrets.len();
        masked.secrets.extend(secrets.into_iter().filter(|secret| !secret.is_weak()));
        if masked.secrets.len() > known {
            masked.mask = Arc::new(Mask::of(masked.secrets.iter().cloned()));
            for live in self.uses.sessions.in_profile(profile) {
                live.set_mask(&masked.mask, Vec::new());
            }
        }
        masked.mask.clone()
    }

    /// Masks what a record quotes of the secrets known by now. Returns whether it did.
    pub fn conceal(&self, profile: &ProfileName, record: &mut Record) -> bool {
        let spelt = record.spelt_secrets();
        let weak = spelt.iter().filter(|secret| secret.is_weak()).cloned().collect();
        let accepted = self.uses.profiles.in_memory(profile);
        let key_formats = accepted.map_or(true, |own| own.profile.masks_key_formats());
        record.conceal(&self.learn(profile, spelt).with_weak(weak), key_formats)
    }
}
