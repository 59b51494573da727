//! A profile's list of accounts, which is an entry because keyrings cannot all be searched, and
//! its upgrade from one sign-in for each address to one for each server.

use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_store::{Result, StoreError, Vault};
use askfirst_upstream::oauth::Binding;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const VERSION: u64 = 2;

/// A server, and the digest of its address, which may hold a secret.
pub(super) type AccountId = (ServerName, Digest);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Index {
    pub uses: Vec<AccountId>,
    /// Those that still use the sign-in that version 1 kept for their address.
    #[serde(default)]
    pub sharing: Vec<AccountId>,
    /// The client secrets that have been sent. They outlast a sign-out.
    #[serde(default)]
    pub bindings: Vec<(ServerName, Binding)>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Misdirected {
    #[error(
        "the server now names the issuer {named}, but the profile's client secret belongs to \
         {bound}, and is not sent elsewhere; if you trust the new issuer, register a client there, \
         and give this server its oauth.client_id and oauth.client_secret"
    )]
    Secret { named: String, bound: String },
    #[error(
        "the server now names the issuer {named}, but the profile's client belongs to {bound}; if \
         its new secret is from the new issuer, sign in from the tray, or with `askfirst login`"
    )]
    Client { named: String, bound: String },
}

impl Index {
    /// Reads it, and gives each server that is alone with a shared sign-in that as its own. Every
    /// step can be run again after a crash.
    pub(super) fn load(vault: &Vault, profile: &ProfileName) -> Result<Self> {
        let entry = index_entry(profile);
        let Some(text) = vault.get(&entry)? else { return Ok(Self::default()) };
        let value: Value = serde_json::from_str(&text).unwrap_or_default();
        let version = value["version"].as_u64();
        if let Some(found) = version.filter(|found| *found > VERSION) {
            let what = format!("The keyring's entry \"{entry}\"");
            return Err(StoreError::Newer { what, found });
        }
        let index = version.and_then(|_| serde_json::from_value::<Self>(value).ok());
        let mut index = index.ok_or(StoreError::KeyringDamaged(entry))?;
        if version == Some(1) {
            index.sharing = index.uses.clone();
            for (server, address) in &index.uses {
                let record = readable(vault.get(&shared_entry(profile, *address)))?;
                let binding = record.as_deref().and_then(Binding::of_record);
                index.bindings.extend(binding.map(|binding| (server.clone(), binding)));
            }
            index.save(vault, profile)?;
        }
        for id in index.sharing.clone() {
            if vault.get(&own_entry(profile, &id))?.is_some() {
                index.leave_shared(vault, profile, &id)?;
            }
        }
        for id in index.sharing.clone() {
            if !index.is_shared_with_another(&id) {
                if let Some(record) = readable(vault.get(&shared_entry(profile, id.1)))? {
                    vault.set(&own_entry(profile, &id), &record)?;
                }
                index.leave_shared(vault, profile, &id)?;
            }
        }
        Ok(index)
    }

    pub(super) fn save(&self, vault: &Vault, profile: &ProfileName) -> Result<()> {
        let entry = index_entry(profile);
        if *self == Self::default() {
            return vault.delete(&entry);
        }
        let Self { uses, sharing, bindings } = self;
        let value = serde_json::json!({
            "version": VERSION, "uses": uses, "sharing": sharing, "bindings": bindings,
        });
        vault.set(&entry, &value.to_string())
    }

    fn is_shared_with_another(&self, (server, address): &AccountId) -> bool {
        self.sharing.iter().any(|(other, at)| at == address && other != server)
    }

    /// True if it was the last to use that sign-in, which is then deleted.
    pub(super) fn leave_shared(
        &mut self,
        vault: &Vault,
        profile: &ProfileName,
        id: &AccountId,
    ) -> Result<bool> {
        let is_last = !self.is_shared_with_another(id);
        if is_last {
            vault.delete(&shared_entry(profile, id.1))?;
        }
        self.sharing.retain(|sharer| sharer != id);
        self.save(vault, profile).map(|()| is_last)
    }

    /// A new secret for a known client may have been rotated, or be from a new issuer. Only the
    /// person knows which.
    pub(super) fn check(
        &self,
        server: &ServerName,
        new: &Binding,
        deliberate: bool,
    ) -> Result<(), Misdirected> {
        let bindings = || self.bindings.iter().rev();
        let of_secret: Vec<_> = bindings().filter(|(_, it)| it.has_the_secret_of(new)).collect();
        if of_secret.iter().any(|(_, bound)| bound.has_the_issuer_of(new)) {
            return Ok(());
        }
        let named = new.issuer();
        if let Some((_, bound)) = of_secret.first() {
            return Err(Misdirected::Secret { named, bound: bound.issuer() });
        }
        match bindings().find(|(own, bound)| own == server && bound.has_the_client_of(new)) {
            Some((_, bound)) if !deliberate && !bound.has_the_issuer_of(new) => {
                Err(Misdirected::Client { named, bound: bound.issuer() })
            }
            Some(_) | None => Ok(()),
        }
    }
}

/// One damaged sign-in must not keep the others from being upgraded.
fn readable(read: Result<Option<String>>) -> Result<Option<String>> {
    match read {
        Err(StoreError::KeyringDamaged(_)) => Ok(None),
        read => read,
    }
}

fn index_entry(profile: &ProfileName) -> String {
    format!("accounts/{profile}")
}

pub(super) fn shared_entry(profile: &ProfileName, address: Digest) -> String {
    format!("account/{profile}/{address}")
}

pub(super) fn own_entry(profile: &ProfileName, (server, address): &AccountId) -> String {
    format!("account/{profile}/{address}/{server}")
}
