//! Reads and changes each server's record. All of it runs at the desk.

use std::sync::Arc;

use askfirst_core::names::{ProfileName, ServerName};
use askfirst_core::record::Record;
use askfirst_core::terms::Terms;
use askfirst_store::{StoreError, Stored};

use crate::gate::Gate;
use crate::state::Key;
use askfirst_api::Notice;

/// Why a record could not be read.
#[derive(Debug, thiserror::Error)]
enum Unread {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("{server} is refused because {why}.")]
    Content { server: ServerName, why: String },
}

impl Gate {
    /// Reads all that the sessions of a server need, where it is missing, stale or failed before.
    pub(crate) fn refresh(&self, key: &Key) {
        self.refresh_profile(&key.profile);
        let _ = self.secrets(&key.profile);
        let _ = self.record(key);
    }

    /// Whether [`Self::refresh`] has work to do. It costs one `stat`, and is asked before each
    /// call, so that an edit holds from the very next one.
    pub(crate) fn is_stale(&self, key: &Key) -> bool {
        let stamp = askfirst_store::profiles::stamp(&self.home, &key.profile);
        let state = self.state.lock();
        !(state.profiles.get(&key.profile).is_some_and(|loaded| loaded.is_current(stamp))
            && matches!(state.secrets.get(&key.profile), Some(Ok(_)))
            && state.servers.get(key).is_some_and(|slot| matches!(slot.record, Some(Ok(_)))))
    }

    /// Reads every profile and record, and notes what is wrong with the stores.
    pub(crate) fn load_all(&self) {
        self.state.lock().has_listed = false;
        let stored = self.vault.kind().and_then(|kind| {
            self.state.lock().store = kind;
            match self.records.list() {
                Err(damage @ StoreError::DatabaseSetAside { .. }) => {
                    let (title, body) = ("The database was damaged".to_owned(), damage.to_string());
                    self.notify(Notice::Trouble { title, body });
                    self.records.list()
                }
                listed => listed,
            }
        });
        self.refresh_profiles();
        self.set_trouble("store", stored.as_ref().err().map(ToString::to_string));
        // One locked keyring would make each of the others wait as long.
        let is_locked = |(profile, server)| {
            let read = self.load_record(&Key { profile, server });
            matches!(read, Err(Unread::Store(StoreError::KeyringLocked(_))))
        };
        if stored.unwrap_or_default().into_iter().any(is_locked) {
            return;
        }
        // The database cannot name the servers whose records it has lost.
        match self.records.fallbacks.list() {
            Ok(known) if !known.iter().cloned().any(is_locked) => self.save_unsaved(),
            Ok(_) => return,
            Err(error) => return self.set_trouble("store", Some(error.to_string())),
        }
        let profiles: Vec<_> = self.state.lock().profiles.keys().cloned().collect();
        if !self.state.lock().troubles.contains_key("store") {
            let unread = profiles.iter().find_map(|profile| self.load_accounts(profile).err());
            self.state.lock().has_listed = unread.is_none();
            self.set_trouble("accounts", unread);
        }
    }

    /// Whether memory holds every record. The gate alone writes them, so it then goes on doing so.
    pub(crate) fn has_loaded_all(&self) -> bool {
        let state = self.state.lock();
        state.has_listed && !state.servers.values().any(|slot| matches!(slot.record, Some(Err(_))))
    }

    pub(crate) fn record(&self, key: &Key) -> Result<Arc<Record>, String> {
        self.load_record(key).map_err(|unread| unread.to_string())
    }

    fn load_record(&self, key: &Key) -> Result<Arc<Record>, Unread> {
        let cached = self.state.lock().servers.get(key).and_then(|slot| slot.record.clone());
        if let Some(Ok(record)) = cached {
            return Ok(record);
        }
        let read = self.read_record(key).map(Arc::new);
        if read.is_ok() {
            self.set_trouble("store", None);
        }
        let kept = Some(read.as_ref().cloned().map_err(ToString::to_string));
        if cached != kept {
            self.state.lock().servers.entry(key.clone()).or_default().record = kept;
            self.publish(|own| own == key);
        }
        read.map(|record| self.without_secrets(key, record))
    }

    fn read_record(&self, key: &Key) -> Result<Record, Unread> {
        match self.records.load(&key.profile, &key.server)? {
            Stored::Nothing => Ok(Record::default()),
            Stored::Vouched(text) => {
                let record = Record::decode(&text)
                    .map_err(|why| Unread::Content { server: key.server.clone(), why })?;
                self.keep_fallback(key, &Arc::new(record.clone()));
                Ok(record)
            }
            Stored::Unvouched => {
                let unknown = self.records.unknown(&key.profile, &key.server)?;
                let unknown = unknown.and_then(|text| Record::decode(&text).ok());
                let (record, loss) =
                    self.records.fallbacks.recover(&names(key), unknown.as_ref())?;
                self.report_losses();
                let body = loss.to_string();
                self.journal(key, None, "record", "distrusted", &body);
                self.notify(Notice::Trouble { title: "Approvals were reset".to_owned(), body });
                Ok(record)
            }
        }
    }

    /// A failure is made good by [`Self::save_unsaved`].
    fn keep_fallback(&self, key: &Key, record: &Arc<Record>) {
        let rules = self.state.lock().profile(&key.profile).map(|own| own.rules(&key.server));
        let terms = rules.map(|rules| Terms::new(rules, record.clone()));
        let is_shown = |tool: &_| !terms.as_ref().is_ok_and(|terms| terms.assess(tool).hidden);
        if self.records.fallbacks.follow(&names(key), record, is_shown).is_err() {
            self.state.lock().servers.entry(key.clone()).or_default().unsaved = true;
        }
        self.report_losses();
    }

    pub(crate) fn report_losses(&self) {
        let losses = self.records.fallbacks.losses();
        let sentences: Vec<String> = losses.iter().map(ToString::to_string).collect();
        self.set_trouble("loss", (!sentences.is_empty()).then(|| sentences.join(" ")));
    }

    /// Stores a change, and only then lets sessions see it.
    pub(crate) fn update<T>(
        &self,
        key: &Key,
        change: impl FnOnce(&mut Record) -> T,
    ) -> Result<T, String> {
        self.change_record(key, false, change)
    }

    /// For a change that takes access away: it holds at once, even if it cannot be stored.
    pub(crate) fn narrow<T>(
        &self,
        key: &Key,
        change: impl FnOnce(&mut Record) -> T,
    ) -> Result<T, String> {
        self.change_record(key, true, change)
    }

    fn change_record<T>(
        &self,
        key: &Key,
        narrows: bool,
        change: impl FnOnce(&mut Record) -> T,
    ) -> Result<T, String> {
        let before = self.record(key)?;
        let mut record = Record::clone(&before);
        let result = change(&mut record);
        if !narrows {
            let checked =
                self.records.fallbacks.check_first_sight(&names(key), &before, &mut record);
            checked.map_err(|error| error.to_string())?;
        }
        let owed = narrows && self.state.lock().servers.get(key).is_some_and(|slot| slot.unsaved);
        if record == *before && !owed {
            return Ok(result);
        }
        let record = Arc::new(record);
        let adopt = |unsaved| {
            let mut state = self.state.lock();
            let slot = state.servers.entry(key.clone()).or_default();
            (slot.record, slot.unsaved) = (Some(Ok(record.clone())), unsaved);
            state.settle_launch_questions(key, &record);
            drop(state);
            self.publish(|own| own == key);
        };
        if narrows {
            adopt(true);
        }
        let saved = self
            .records
            .save(&key.profile, &key.server, &record.encode())
            .map_err(|error| error.to_string());
        self.set_trouble("store", saved.clone().err());
        if saved.is_err() {
            // A keyring that did not answer may yet carry the write out.
            self.state.lock().servers.entry(key.clone()).or_default().unsaved = true;
        }
        saved.map_err(|cause| match narrows {
            true => {
                format!("{cause} The change holds until Askfirst stops, but is not stored yet.")
            }
            false => cause,
        })?;
        adopt(false);
        self.keep_fallback(key, &record);
        Ok(result)
    }

    /// Brings the stores into line with memory, after a failed write or a lost database.
    pub(crate) fn save_unsaved(&self) {
        if self.state.lock().servers.is_empty() {
            return;
        }
        // A damaged file is set aside by the first look at it.
        let missing =
            self.records.missing().or_else(|_| self.records.missing()).unwrap_or_default();
        let unsaved = |(key, slot): (&Key, &mut crate::state::Slot)| {
            slot.unsaved |= matches!(slot.record, Some(Ok(_))) && missing.contains(&names(key));
            slot.unsaved.then(|| key.clone())
        };
        let keys: Vec<Key> = self.state.lock().servers.iter_mut().filter_map(unsaved).collect();
        for key in keys {
            let _ = self.narrow(&key, |_| ());
        }
    }
}

fn names(key: &Key) -> (ProfileName, ServerName) {
    (key.profile.clone(), key.server.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn store(gate: &Gate, server: &str, text: &str) {
        gate.records.save(&ProfileName::default(), &server.parse().unwrap(), text).unwrap();
    }

    fn known(gate: &Gate) -> Vec<String> {
        gate.known_servers(None, None).unwrap().iter().map(|key| key.server.to_string()).collect()
    }

    fn seen() -> String {
        let mut record = Record::default();
        record.observe(&Record::default().latest_listing(), 1);
        record.encode()
    }

    #[tokio::test]
    async fn a_damaged_record_hides_no_other_whatever_its_name() {
        let (_folder, gate) = crate::gate::temporary().await;
        store(&gate, "blocked-senders", "damaged");
        store(&gate, "mail", &seen());
        assert_eq!(known(&gate), ["blocked-senders", "mail"]);
    }

    #[tokio::test]
    async fn records_are_listed_once_and_profiles_are_kept_in_step() {
        let (_folder, gate) = crate::gate::temporary().await;
        store(&gate, "mail", &seen());
        assert_eq!(known(&gate), ["mail"]);

        // Only a second listing could find this one.
        store(&gate, "unasked", &seen());
        let work = "work".parse().unwrap();
        askfirst_store::profiles::write(&gate.home, &work, "[mcp_servers.notes]").unwrap();
        assert_eq!(known(&gate), ["mail", "notes"]);
    }
}
