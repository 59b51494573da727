//! The accounts at remote servers: one for each profile, server and address.
//!
//! Locks are taken in the order `state`, `accounts`, then one account's own.

mod index;
mod keeper;
mod sign_in;
mod sign_out;
mod views;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use askfirst_core::digest::Digest;
use askfirst_core::names::ProfileName;
use askfirst_store::StoreError;
use askfirst_upstream::Address;
use askfirst_upstream::oauth::{Account, SignIn, Slot};

use self::index::{AccountId, Index};
use self::keeper::VaultKeeper;
use crate::gate::Gate;
use crate::state::Key;

#[derive(Default)]
pub struct Accounts {
    books: BTreeMap<ProfileName, Book>,
    /// The latest sign-ins, so that a command can learn how one ended.
    sign_ins: VecDeque<(Key, SignIn)>,
}

/// One profile's accounts.
#[derive(Default)]
struct Book {
    /// The one that was used last comes last.
    accounts: Vec<(AccountId, Arc<Account>)>,
    /// As it is in the keyring, once that has been read.
    index: Option<Index>,
    /// The latest tokens, for the mask.
    secrets: VecDeque<String>,
}

impl Accounts {
    /// The accounts that a server has used, the latest first.
    pub(crate) fn of(&self, key: &Key) -> Vec<(Digest, Arc<Account>)> {
        let Some(book) = self.books.get(&key.profile) else { return Vec::new() };
        let used = book.accounts.iter().rev().filter(|((server, _), _)| *server == key.server);
        used.map(|((_, address), account)| (*address, account.clone())).collect()
    }

    pub fn secrets(&self, profile: &ProfileName) -> Vec<String> {
        self.books.get(profile).iter().flat_map(|book| &book.secrets).cloned().collect()
    }
}

impl Gate {
    /// The account for a server at this address. Call it at the desk.
    pub(crate) fn account(&self, key: &Key, address: &Address) -> Result<Arc<Account>, String> {
        self.load_accounts(&key.profile)?;
        let id = (key.server.clone(), Digest::of(address.expose()));
        let mut accounts = self.accounts.lock();
        let book = accounts.books.entry(key.profile.clone()).or_default();
        let account = match book.accounts.iter().position(|(known, _)| *known == id) {
            Some(place) => book.accounts.remove(place).1,
            None => self.open_account(&key.profile, &id, None),
        };
        book.accounts.push((id, account.clone()));
        Ok(account)
    }

    /// Reads a profile's accounts, unless that has been done. Call it at the desk.
    pub(crate) fn load_accounts(&self, profile: &ProfileName) -> Result<(), String> {
        if self.accounts.lock().books.get(profile).is_some_and(|book| book.index.is_some()) {
            return Ok(());
        }
        let index = Index::load(&self.vault, profile).map_err(|error| error.to_string())?;
        let mut slots = BTreeMap::<Digest, Slot>::new();
        let open = |id: &AccountId| {
            let shared = index.sharing.contains(id).then(|| slots.entry(id.1).or_default().clone());
            (id.clone(), self.open_account(profile, id, shared))
        };
        let opened: Vec<_> = index.uses.iter().map(open).collect();
        let mut accounts = self.accounts.lock();
        let book = accounts.books.entry(profile.clone()).or_default();
        (book.accounts, book.index) = (opened.clone(), Some(index));
        drop(accounts);
        // One that cannot be read says why when it is used.
        for (_, account) in opened {
            account.preload();
        }
        Ok(())
    }

    fn open_account(
        &self,
        profile: &ProfileName,
        id: &AccountId,
        shared: Option<Slot>,
    ) -> Arc<Account> {
        let key = Key { profile: profile.clone(), server: id.0.clone() };
        Account::new(VaultKeeper { gate: self.clone(), key, address: id.1 }, shared)
    }

    /// Works on a copy of the index, which counts once `change` has stored it.
    fn with_index<T>(
        &self,
        profile: &ProfileName,
        change: impl FnOnce(&mut Index) -> Result<T, StoreError>,
    ) -> Result<T, String> {
        let _desk = self.desk.lock();
        self.load_accounts(profile)?;
        let index = self.accounts.lock().books.get(profile).and_then(|book| book.index.clone());
        let mut index = index.unwrap_or_default();
        let outcome = change(&mut index).map_err(|error| error.to_string())?;
        self.accounts.lock().books.entry(profile.clone()).or_default().index = Some(index);
        Ok(outcome)
    }

    /// Waits for any refresh to be stored: its old token is spent. Then lets go of the accounts,
    /// each of which holds the gate.
    pub(crate) async fn close_accounts(&self) {
        let open: Vec<Arc<Account>> = {
            let accounts = self.accounts.lock();
            accounts
                .books
                .values()
                .flat_map(|book| &book.accounts)
                .map(|(_, it)| it.clone())
                .collect()
        };
        for account in open {
            account.settled().await;
        }
        let closed = std::mem::take(&mut *self.accounts.lock());
        drop(closed);
    }
}

/// An account's words as a sentence of the gate's.
fn sentence(cause: String) -> String {
    let mut letters = cause.trim_end_matches('.').chars();
    let first = letters.next().unwrap_or(' ');
    let first = if cause.starts_with("http") { first } else { first.to_ascii_uppercase() };
    format!("{first}{}.", letters.as_str())
}
