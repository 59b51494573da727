//! Owns each server's record: its acknowledgements, lasting grants and blocks.

mod announce;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use announce::Announced;
use askfirst_api::Notice;
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::record::Record;
use askfirst_core::session::Sighting;
use askfirst_core::terms::Terms;
use askfirst_store::{StoreError, Stored};
use parking_lot::Mutex;

use crate::audit::AuditLog;
use crate::clock::{Clock, timestamp};
use crate::error::{Error, Result};
use crate::events::{Events, Part};
use crate::inbox::Inbox;
use crate::key::Key;
use crate::profiles::Profiles;
use crate::secrets::Secrets;
use crate::sessions::{OWN_HOST, Visit};
use crate::stores::Stores;
use crate::terms::TermsInForce;

/// The other parts that [`Records`] may use.
pub struct Uses {
    pub audit: Arc<AuditLog>,
    pub clock: Arc<Clock>,
    pub events: Arc<Events>,
    pub inbox: Arc<Inbox>,
    pub profiles: Arc<Profiles>,
    pub secrets: Arc<Secrets>,
    pub terms: Arc<TermsInForce>,
}

pub struct Records {
    uses: Uses,
    loaded: Mutex<Loaded>,
    announced: Mutex<BTreeMap<Key, Announced>>,
}

#[derive(Default)]
struct Loaded {
    records: BTreeMap<Key, Result<Arc<Record>>>,
    /// The stores may not hold these as they are in memory: a write failed, or they lost it.
    unsaved: BTreeSet<Key>,
    /// Whether `records` has every stored record.
    is_complete: bool,
    /// "keyring" or "file", once that is known.
    store_kind: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    OnceStored,
    AtOnce,
}

impl Records {
    pub fn new(uses: Uses) -> Self {
        Self { uses, loaded: Mutex::default(), announced: Mutex::default() }
    }

    /// An empty one if it has not been read.
    pub fn in_memory(&self, key: &Key) -> Result<Arc<Record>> {
        self.loaded.lock().records.get(key).cloned().unwrap_or_else(|| Ok(Arc::default()))
    }

    pub fn all_in_memory(&self) -> BTreeMap<Key, Result<Arc<Record>>> {
        self.loaded.lock().records.clone()
    }

    pub fn is_loaded(&self, key: &Key) -> bool {
        matches!(self.loaded.lock().records.get(key), Some(Ok(_)))
    }

    /// Whether memory holds every record. The gate alone writes them, so it then goes on doing so.
    pub fn are_all_loaded(&self) -> bool {
        let loaded = self.loaded.lock();
        loaded.is_complete && loaded.records.values().all(Result::is_ok)
    }

    pub fn store_kind(&self) -> &'static str {
        self.loaded.lock().store_kind
    }

    /// Reads every profile and record, and reports what is wrong with the stores. If nothing is,
    /// `load_rest` runs, and says whether all else could be read too.
    pub fn load_all(&self, stores: &Stores, load_rest: impl FnOnce() -> bool) {
        let Uses { events, profiles, .. } = &self.uses;
        self.loaded.lock().is_complete = false;
        let stored = self.list(stores);
        profiles.refresh_all(stores);
        events.set_trouble(Part::Store, stored.as_ref().err().cloned());
        // One locked keyring would make each of the others wait as long.
        let is_locked = |(profile, server)| {
            let read = self.get(stores, &Key { profile, server });
            matches!(
                read,
                Err(Error::Store(StoreError::KeyringLocked(_) | StoreError::KeyringAsking))
            )
        };
        if stored.unwrap_or_default().into_iter().any(is_locked) {
            return;
        }
        // The database cannot name the servers whose records it has lost.
        match stores.records.fallbacks.list() {
            Ok(known) if !known.iter().cloned().any(is_locked) => self.save_unsaved(stores),
            Ok(_) => return,
            Err(error) => return events.set_trouble(Part::Store, Some(error.into())),
        }
        let is_complete = events.trouble(Part::Store).is_none() && load_rest();
        self.loaded.lock().is_complete = is_complete;
    }

    fn list(&self, stores: &Stores) -> Result<Vec<(ProfileName, ServerName)>> {
        let kind = stores.vault.kind()?;
        self.loaded.lock().store_kind = kind;
        match stores.records.list() {
            Err(damage @ StoreError::DatabaseSetAside { .. }) => {
                tracing::error!(cause = %damage, "the database was damaged");
                let (title, body) = ("The database was damaged".to_owned(), damage.to_string());
                self.uses.events.notify(Notice::Trouble { title, body });
                Ok(stores.records.list()?)
            }
            listed => Ok(listed?),
        }
    }

    pub fn get(&self, stores: &Stores, key: &Key) -> Result<Arc<Record>> {
        let cached = self.loaded.lock().records.get(key).cloned();
        if let Some(Ok(record)) = cached {
            return Ok(record);
        }
        let read = self.read(stores, key).map(Arc::new);
        if read.is_ok() {
            self.uses.events.set_trouble(Part::Store, None);
        }
        if cached.as_ref() != Some(&read) {
            self.put_in_force(key, read.clone());
        }
        read.map(|record| self.without_secrets(stores, key, record))
    }

    fn read(&self, stores: &Stores, key: &Key) -> Result<Record> {
        let Key { profile, server } = key;
        match stores.records.load(profile, server)? {
            Stored::Nothing => Ok(Record::default()),
            Stored::Vouched(text) => {
                let mut record = Record::decode(&text).map_err(|why| Error::RecordUnreadable {
                    server: server.clone(),
                    why: why.to_string(),
                })?;
                record.grants.drop_expired(timestamp());
                self.keep_fallback(stores, key, &Arc::new(record.clone()));
                Ok(record)
            }
            Stored::Unvouched => {
                tracing::warn!(%profile, %server, "the keyring does not vouch for a record");
                let unknown = stores.records.unknown(profile, server)?;
                let unknown = unknown.and_then(|text| Record::decode(&text).ok());
                let (record, loss) =
                    stores.records.fallbacks.recover(&names(key), unknown.as_ref())?;
                self.report_losses(stores);
                let (title, body) = ("Approvals were reset".to_owned(), loss.to_string());
                self.uses.audit.note(key, None, "record", "distrusted", &body);
                self.uses.events.notify(Notice::Trouble { title, body });
                Ok(record)
            }
        }
    }

    /// The lock is held until the sessions know, so that nobody reads the record before they do.
    fn put_in_force(&self, key: &Key, record: Result<Arc<Record>>) {
        let mut loaded = self.loaded.lock();
        loaded.records.insert(key.clone(), record.clone());
        self.uses.terms.set_record(key, record);
    }

    fn mark_unsaved(&self, key: &Key) {
        self.loaded.lock().unsaved.insert(key.clone());
    }

    /// A failure is made good by [`Self::save_unsaved`].
    fn keep_fallback(&self, stores: &Stores, key: &Key, record: &Arc<Record>) {
        let rules = self.uses.profiles.in_memory(&key.profile).map(|own| own.rules(&key.server));
        let terms = rules.map(|rules| Terms::new(rules, record.clone()));
        let is_shown = |tool: &_| !terms.as_ref().is_ok_and(|terms| terms.assess(tool).hidden);
        if stores.records.fallbacks.follow(&names(key), record, is_shown).is_err() {
            self.mark_unsaved(key);
        }
        self.report_losses(stores);
    }

    fn report_losses(&self, stores: &Stores) {
        let losses: Vec<String> =
            stores.records.fallbacks.losses().iter().map(ToString::to_string).collect();
        let trouble = (!losses.is_empty()).then_some(Error::RecordsLost(losses));
        self.uses.events.set_trouble(Part::LostRecords, trouble);
    }

    /// Stores a change, and only then lets sessions see it.
    pub fn update<T>(
        &self,
        stores: &Stores,
        key: &Key,
        change: impl FnOnce(&mut Record) -> T,
    ) -> Result<T> {
        let before = self.get(stores, key)?;
        let mut record = Record::clone(&before);
        let result = change(&mut record);
        stores.records.fallbacks.check_first_sight(&names(key), &before, &mut record)?;
        if record != *before {
            self.save(stores, key, Arc::new(record), Holds::OnceStored)?;
        }
        Ok(result)
    }

    /// For a change that takes access away: it holds at once, even if it cannot be stored.
    pub fn narrow<T>(
        &self,
        stores: &Stores,
        key: &Key,
        change: impl FnOnce(&mut Record) -> T,
    ) -> Result<T> {
        let before = self.get(stores, key)?;
        let mut record = Record::clone(&before);
        let result = change(&mut record);
        if record != *before || self.loaded.lock().unsaved.contains(key) {
            self.save(stores, key, Arc::new(record), Holds::AtOnce)?;
        }
        Ok(result)
    }

    fn save(&self, stores: &Stores, key: &Key, record: Arc<Record>, holds: Holds) -> Result<()> {
        let adopt = || {
            self.put_in_force(key, Ok(record.clone()));
            self.uses.inbox.settle_launches(key, &record);
        };
        if holds == Holds::AtOnce {
            adopt();
        }
        let saved = stores.records.save(&key.profile, &key.server, &record.encode());
        self.uses.events.set_trouble(Part::Store, saved.clone().err().map(Error::from));
        if let Err(cause) = saved {
            // Also after a widening: a keyring that did not answer may yet carry the write out.
            self.mark_unsaved(key);
            return Err(match holds {
                Holds::AtOnce => Error::NotStoredYet(cause),
                Holds::OnceStored => cause.into(),
            });
        }
        self.loaded.lock().unsaved.remove(key);
        if holds == Holds::OnceStored {
            adopt();
        }
        self.keep_fallback(stores, key, &record);
        Ok(())
    }

    /// Brings the stores into line with memory, after a failed write or a lost database.
    pub fn save_unsaved(&self, stores: &Stores) {
        if self.loaded.lock().records.is_empty() {
            return;
        }
        // A damaged file is set aside by the first look at it.
        let missing = stores.records.missing().or_else(|_| stores.records.missing());
        for (profile, server) in missing.unwrap_or_default() {
            let key = Key { profile, server };
            if self.is_loaded(&key) {
                self.mark_unsaved(&key);
            }
        }
        let unsaved = self.loaded.lock().unsaved.clone();
        for key in unsaved {
            let _ = self.narrow(stores, &key, |_| ());
        }
    }

    /// Returns whether the record had been read.
    pub fn delete(&self, stores: &Stores, key: &Key) -> Result<bool> {
        stores.records.delete(&key.profile, &key.server)?;
        self.report_losses(stores);
        let was_read = self.loaded.lock().records.contains_key(key);
        if was_read {
            self.put_in_force(key, Ok(Arc::default()));
        }
        Ok(was_read)
    }

    /// Masks the secrets known by now in the profile's records, in memory and in the stores.
    pub fn conceal_all(&self, stores: &Stores, profile: &ProfileName) {
        for key in self.all_in_memory().keys().filter(|key| key.profile == *profile) {
            if let Ok(record) = self.in_memory(key) {
                self.without_secrets(stores, key, record);
            }
        }
    }

    /// If the masked record cannot be stored now, that is reported and tried again as for any
    /// change.
    fn without_secrets(&self, stores: &Stores, key: &Key, record: Arc<Record>) -> Arc<Record> {
        let _ = self.uses.secrets.get(stores, &key.profile);
        let mut concealed = Record::clone(&record);
        if !self.uses.secrets.conceal(&key.profile, &mut concealed) {
            return record;
        }
        let concealed = Arc::new(concealed);
        let _ = self.save(stores, key, concealed.clone(), Holds::AtOnce);
        concealed
    }

    /// Records what a server has listed, and tells the person of a new server or a change.
    pub fn observe(&self, stores: &Stores, key: &Key, seen: &Sighting) -> Result<()> {
        let is_first = self.update(stores, key, |record| match seen {
            Sighting::Listing(listing) => {
                let is_first = !record.has_baseline();
                record.observe(listing, timestamp());
                is_first
            }
            Sighting::Instructions(text) => {
                record.observe_instructions(text, timestamp());
                false
            }
        })?;
        let Uses { clock, events, terms, .. } = &self.uses;
        let mut announced = self.announced.lock();
        let announced = announced.entry(key.clone()).or_default();
        if let Some(notice) = announced.next(terms, key, is_first, clock.now())? {
            events.notify(notice);
        }
        Ok(())
    }

    /// `given` names the credentials that the host gives the server. A store that fails is
    /// reported by whatever else needs it.
    pub fn note_visit(&self, stores: &Stores, key: &Key, visit: Visit, given: BTreeSet<String>) {
        let _ = self.update(stores, key, |record| {
            let evidence = &mut record.evidence;
            evidence.reported_version = visit.version.or(evidence.reported_version.take());
            if visit.host != OWN_HOST {
                evidence.note_host(&visit.host, given);
            }
        });
    }
}

fn names(key: &Key) -> (ProfileName, ServerName) {
    (key.profile.clone(), key.server.clone())
}
