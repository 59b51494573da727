//! The accounts at remote servers: one for each profile and address, shared by every session.
//!
//! Locks are taken in the order `state`, `accounts`, then one account's own.

mod keeper;
mod sign_in;
mod sign_out;
mod views;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_upstream::Address;
use askfirst_upstream::oauth::{Account, SignIn, Standing};
use serde::{Deserialize, Serialize};

use self::keeper::VaultKeeper;
use crate::gate::Gate;
use crate::state::Key;

const FORMAT: u32 = 1;

#[derive(Default)]
pub struct Accounts {
    books: BTreeMap<ProfileName, Book>,
    /// The latest sign-ins, so that a command can learn how one ended.
    sign_ins: VecDeque<(Key, SignIn)>,
}

/// One profile's accounts.
#[derive(Default)]
struct Book {
    /// By the digest of the address, which may hold a secret.
    accounts: BTreeMap<Digest, Arc<Account>>,
    /// Which servers have used which, the latest last.
    uses: Vec<(ServerName, Digest)>,
    /// The part of `uses` that is in the keyring, once that has been read.
    stored: Option<Vec<(ServerName, Digest)>>,
    /// The latest tokens, for the mask.
    secrets: VecDeque<String>,
}

/// Keyrings cannot all be searched, so the list of accounts is an entry too.
#[derive(Serialize, Deserialize)]
struct Index {
    version: u32,
    uses: Vec<(ServerName, Digest)>,
}

impl Accounts {
    /// The accounts that a server has used, the latest first.
    fn of(&self, key: &Key) -> Vec<(Digest, Arc<Account>)> {
        let Some(book) = self.books.get(&key.profile) else { return Vec::new() };
        let used = book.uses.iter().rev().filter(|(server, _)| *server == key.server);
        used.filter_map(|(_, digest)| Some((*digest, book.accounts.get(digest)?.clone()))).collect()
    }

    pub fn secrets(&self, profile: &ProfileName) -> Vec<String> {
        self.books.get(profile).iter().flat_map(|book| &book.secrets).cloned().collect()
    }
}

impl Gate {
    /// The account for a server at this address. Call it at the desk.
    pub(crate) fn account(&self, key: &Key, address: &Address) -> Result<Arc<Account>, String> {
        self.load_accounts(&key.profile)?;
        let used = (key.server.clone(), Digest::of(address.expose()));
        let account = {
            let mut accounts = self.accounts.lock();
            let book = accounts.books.entry(key.profile.clone()).or_default();
            book.uses.retain(|earlier| *earlier != used);
            book.uses.push(used.clone());
            self.open_account(book, key.clone(), used.1)
        };
        self.store_index(&key.profile)?;
        Ok(account)
    }

    /// Reads a profile's accounts, unless that has been done. Call it at the desk.
    pub(crate) fn load_accounts(&self, profile: &ProfileName) -> Result<(), String> {
        if self.accounts.lock().books.get(profile).is_some_and(|book| book.stored.is_some()) {
            return Ok(());
        }
        let entry = index_entry(profile);
        let uses = match self.vault.get(&entry).map_err(|error| error.to_string())? {
            Some(text) => {
                let index = serde_json::from_str::<Index>(&text).ok();
                index.filter(|index| index.version == FORMAT).map(|index| index.uses).ok_or(format!(
                    "The keyring's entry \"{entry}\" is damaged, or from a newer Askfirst. Upgrade \
                     Askfirst."
                ))?
            }
            None => Vec::new(),
        };
        let mut accounts = self.accounts.lock();
        let book = accounts.books.entry(profile.clone()).or_default();
        let open = |(server, digest): &(ServerName, Digest)| {
            self.open_account(
                book,
                Key { profile: profile.clone(), server: server.clone() },
                *digest,
            )
        };
        let opened: Vec<Arc<Account>> = uses.iter().map(open).collect();
        (book.uses, book.stored) = (uses.clone(), Some(uses));
        drop(accounts);
        // One that cannot be read says why when it is used.
        opened.iter().for_each(|account| account.preload());
        Ok(())
    }

    fn open_account(&self, book: &mut Book, key: Key, digest: Digest) -> Arc<Account> {
        let keeper = || Account::new(VaultKeeper { gate: self.clone(), key, digest });
        book.accounts.entry(digest).or_insert_with(keeper).clone()
    }

    /// Lists the accounts that have an entry, if that list has changed. Call it at the desk.
    fn store_index(&self, profile: &ProfileName) -> Result<(), String> {
        let uses: Vec<(ServerName, Digest)> = {
            let accounts = self.accounts.lock();
            let Some(book) = accounts.books.get(profile) else { return Ok(()) };
            let stored = book.stored.as_deref().unwrap_or_default();
            let has_entry = |(_, digest): &&(ServerName, Digest)| {
                stored.iter().any(|(_, listed)| listed == digest)
                    || book
                        .accounts
                        .get(digest)
                        .is_some_and(|it| it.standing() != Standing::default())
            };
            let uses: Vec<_> = book.uses.iter().filter(has_entry).cloned().collect();
            if uses.len() == stored.len() && uses.iter().all(|used| stored.contains(used)) {
                return Ok(());
            }
            uses
        };
        let entry = index_entry(profile);
        let index = Index { version: FORMAT, uses };
        let text = serde_json::to_string(&index).map_err(|error| error.to_string())?;
        if index.uses.is_empty() {
            self.vault.delete(&entry)
        } else {
            self.vault.set(&entry, &text)
        }
        .map_err(|error| error.to_string())?;
        self.accounts.lock().books.entry(profile.clone()).or_default().stored = Some(index.uses);
        Ok(())
    }

    /// Waits for any refresh to be stored: its old token is spent. Then lets go of the accounts,
    /// each of which holds the gate.
    pub(crate) async fn close_accounts(&self) {
        let open: Vec<Arc<Account>> = {
            let accounts = self.accounts.lock();
            accounts.books.values().flat_map(|book| book.accounts.values().cloned()).collect()
        };
        for account in open {
            account.settled().await;
        }
        let closed = std::mem::take(&mut *self.accounts.lock());
        drop(closed);
    }
}

fn index_entry(profile: &ProfileName) -> String {
    format!("accounts/{profile}")
}

fn account_entry(profile: &ProfileName, digest: Digest) -> String {
    format!("account/{profile}/{digest}")
}

/// An account's words as a sentence of the gate's.
fn sentence(cause: String) -> String {
    let mut letters = cause.trim_end_matches('.').chars();
    let first = letters.next().unwrap_or(' ');
    let first = if cause.starts_with("http") { first } else { first.to_ascii_uppercase() };
    format!("{first}{}.", letters.as_str())
}
