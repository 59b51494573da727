//! Owns the accounts at remote servers: one for each profile, server and address.

mod index;
mod keeper;
mod sign_ins;
mod view;
mod withdrawn;

use std::collections::BTreeMap;
use std::sync::Arc;

use askfirst_api::{AccountView, SignedOut};
use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_store::StoreError;
use askfirst_upstream::Address;
use askfirst_upstream::oauth::{Account, Slot};
use parking_lot::Mutex;
pub use sign_ins::{SignIns, wait_for};
pub use withdrawn::withdrawn;

use self::index::{AccountId, Index, own_entry};
use self::keeper::VaultKeeper;
use crate::audit::AuditLog;
use crate::error::{Error, Result};
use crate::events::Events;
use crate::key::Key;
use crate::profiles::Profiles;
use crate::run_as::RunAs;
use crate::secrets::Secrets;
use crate::stores::{StoreQueue, Stores};

/// The other parts that [`Accounts`] may use.
pub struct Uses {
    pub run_as: RunAs,
    pub audit: Arc<AuditLog>,
    pub events: Arc<Events>,
    pub profiles: Arc<Profiles>,
    pub queue: StoreQueue,
    pub secrets: Arc<Secrets>,
    pub sign_ins: Arc<SignIns>,
}

pub struct Accounts {
    uses: Uses,
    /// A profile is here once its accounts have been read.
    profiles: Mutex<BTreeMap<ProfileName, OfProfile>>,
}

#[derive(Default)]
struct OfProfile {
    /// The one that was used last comes last.
    accounts: Vec<(AccountId, Arc<Account>)>,
    /// As it is in the keyring.
    index: Index,
}

impl Accounts {
    pub fn new(uses: Uses) -> Self {
        Self { uses, profiles: Mutex::default() }
    }

    /// The latest first.
    fn matching(
        &self,
        profile: &ProfileName,
        wanted: impl Fn(&AccountId) -> bool,
    ) -> Vec<Arc<Account>> {
        let profiles = self.profiles.lock();
        let accounts = profiles.get(profile).into_iter().flat_map(|own| own.accounts.iter().rev());
        accounts.filter(|(id, _)| wanted(id)).map(|(_, account)| account.clone()).collect()
    }

    /// The accounts that a server has used, the latest first.
    pub fn of(&self, key: &Key) -> Vec<Arc<Account>> {
        self.matching(&key.profile, |(server, _)| *server == key.server)
    }

    pub fn view(&self, key: &Key) -> Option<AccountView> {
        view::of(self.of(key).first()?.standing())
    }

    /// The account for a server at this address.
    pub fn get(
        self: &Arc<Self>,
        stores: &Stores,
        key: &Key,
        address: &Address,
    ) -> Result<Arc<Account>> {
        self.load(stores, &key.profile)?;
        let id = (key.server.clone(), Digest::of(address.expose()));
        let mut profiles = self.profiles.lock();
        let accounts = &mut profiles.entry(key.profile.clone()).or_default().accounts;
        let account = match accounts.iter().position(|(known, _)| *known == id) {
            Some(place) => accounts.remove(place).1,
            None => self.open(stores, &key.profile, &id, None),
        };
        accounts.push((id, account.clone()));
        Ok(account)
    }

    /// Reads a profile's accounts, unless that has been done.
    pub fn load(self: &Arc<Self>, stores: &Stores, profile: &ProfileName) -> Result<()> {
        if self.profiles.lock().contains_key(profile) {
            return Ok(());
        }
        let index = Index::load(&stores.vault, profile)?;
        let mut slots = BTreeMap::<Digest, Slot>::new();
        let open = |id: &AccountId| {
            let shared = index.sharing.contains(id).then(|| slots.entry(id.1).or_default().clone());
            (id.clone(), self.open(stores, profile, id, shared))
        };
        let accounts: Vec<_> = index.uses.iter().map(open).collect();
        let loaded = OfProfile { accounts: accounts.clone(), index };
        self.profiles.lock().insert(profile.clone(), loaded);
        // One that cannot be read says why when it is used.
        for (_, account) in accounts {
            account.preload();
        }
        Ok(())
    }

    fn open(
        self: &Arc<Self>,
        stores: &Stores,
        profile: &ProfileName,
        id: &AccountId,
        shared: Option<Slot>,
    ) -> Arc<Account> {
        let (key, vault) = (Key::new(profile, &id.0), stores.vault.clone());
        Account::new(VaultKeeper { accounts: self.clone(), vault, key, address: id.1 }, shared)
    }

    /// Works on a copy of the index, which counts once `change` has stored it.
    fn with_index<T>(
        self: &Arc<Self>,
        stores: &Stores,
        profile: &ProfileName,
        change: impl FnOnce(&mut Index) -> Result<T, StoreError>,
    ) -> Result<T> {
        self.load(stores, profile)?;
        let mut index = self.profiles.lock().entry(profile.clone()).or_default().index.clone();
        let outcome = change(&mut index)?;
        self.profiles.lock().entry(profile.clone()).or_default().index = index;
        Ok(outcome)
    }

    /// Covers every address that the server has had. Its profile's accounts must be loaded.
    pub async fn sign_out(&self, key: &Key) -> Result<SignedOut> {
        let mut outcome = SignedOut::default();
        for account in self.of(key) {
            outcome.was_signed_in |= account.standing().signed_in;
            outcome.warnings.extend(account.sign_out().await.map_err(Error::Account)?);
        }
        if outcome.was_signed_in {
            self.uses.audit.note(key, None, "sign_in", "signed_out", &outcome.warnings.join(" "));
        }
        Ok(outcome)
    }

    /// Deletes one server's accounts, or all. A shared sign-in that another server uses stays.
    pub async fn delete(
        self: &Arc<Self>,
        profile: ProfileName,
        server: Option<ServerName>,
    ) -> Result<()> {
        let (this, own) = (self.clone(), profile.clone());
        self.uses.queue.run(move |stores| this.load(stores, &own)).await?;
        let leaves = move |name: &ServerName| server.as_ref().is_none_or(|server| server == name);
        for account in self.matching(&profile, |(name, _)| leaves(name)).into_iter().rev() {
            account.sign_out().await.map_err(Error::Account)?;
        }
        let this = self.clone();
        let delete = move |stores: &Stores| {
            let vault = &stores.vault;
            this.with_index(stores, &profile, |index| {
                let before = index.clone();
                for id in before.uses.iter().filter(|(name, _)| leaves(name)) {
                    if index.sharing.contains(id) {
                        index.leave_shared(vault, &profile, id)?;
                    }
                    vault.delete(&own_entry(&profile, id))?;
                }
                index.uses.retain(|(name, _)| !leaves(name));
                index.bindings.retain(|(name, _)| !leaves(name));
                if *index == before { Ok(()) } else { index.save(vault, &profile) }
            })?;
            let mut profiles = this.profiles.lock();
            profiles.entry(profile).or_default().accounts.retain(|((name, _), _)| !leaves(name));
            Ok(())
        };
        self.uses.queue.run(delete).await
    }

    /// Waits for any refresh to be stored, as its old token is spent. Then drops the accounts, each
    /// of which keeps this owner alive.
    pub async fn close(&self) {
        let profiles: Vec<ProfileName> = self.profiles.lock().keys().cloned().collect();
        for profile in profiles {
            for account in self.matching(&profile, |_| true) {
                account.settled().await;
            }
        }
        let closed = std::mem::take(&mut *self.profiles.lock());
        drop(closed);
    }
}
