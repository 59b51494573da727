//! Reads and changes each server's record. All of it runs at the desk.

use std::sync::Arc;

use askfirst_core::changes::{Change, describe, describe_baseline, describe_flagged};
use askfirst_core::record::Record;
use askfirst_core::session::Sighting;
use askfirst_store::Stored;

use crate::api::Notice;
use crate::clock::timestamp;
use crate::gate::Gate;
use crate::state::Key;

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

    /// Reads every profile and record.
    pub(crate) fn load_all(&self) {
        let kind = self.vault.kind().and_then(|kind| {
            self.state.lock().store = kind;
            self.records.list()
        });
        self.refresh_profiles();
        self.set_trouble("store", kind.as_ref().err().map(ToString::to_string));
        for (profile, server) in kind.unwrap_or_default() {
            // One locked keyring would make each of the others wait as long.
            if self.record(&Key { profile, server }).is_err_and(|cause| cause.contains("locked")) {
                return;
            }
        }
        let profiles: Vec<_> = self.state.lock().profiles.keys().cloned().collect();
        if !self.state.lock().troubles.contains_key("store") {
            let unread = profiles.iter().find_map(|profile| self.load_accounts(profile).err());
            self.set_trouble("accounts", unread);
        }
    }

    pub(crate) fn record(&self, key: &Key) -> Result<Arc<Record>, String> {
        let cached = self.state.lock().servers.get(key).and_then(|slot| slot.record.clone());
        if let Some(Ok(record)) = cached {
            return Ok(record);
        }
        let read = self.read_record(key).map(Arc::new);
        if read.is_ok() {
            self.set_trouble("store", None);
        }
        if cached.as_ref() != Some(&read) {
            self.state.lock().servers.entry(key.clone()).or_default().record = Some(read.clone());
            self.publish(|own| own == key);
        }
        read
    }

    fn read_record(&self, key: &Key) -> Result<Record, String> {
        match self.records.load(&key.profile, &key.server).map_err(|error| error.to_string())? {
            Stored::Nothing => Ok(Record::default()),
            Stored::Vouched(text) => Record::decode(&text)
                .map_err(|why| format!("{} is refused because {why}.", key.server)),
            Stored::Unvouched => {
                let body = format!(
                    "The database does not match the keyring, so the approvals of {} no longer count. Its tools will ask again.",
                    key.server
                );
                self.journal(key, None, "record", "distrusted", &body);
                self.notify(Notice::Trouble { title: "Approvals were reset".to_owned(), body });
                Ok(Record::default())
            }
        }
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
        Ok(result)
    }

    /// Brings the stores into line with memory, after a failed write or a lost database.
    pub(crate) fn save_unsaved(&self) {
        if self.state.lock().servers.is_empty() {
            return;
        }
        let stored = self.records.list();
        let unsaved = |(key, slot): (&Key, &mut crate::state::Slot)| {
            let is_own =
                |(profile, server): &(_, _)| key.profile == *profile && key.server == *server;
            slot.unsaved |= matches!(&slot.record, Some(Ok(record)) if **record != Record::default())
                && stored.as_ref().is_ok_and(|stored| !stored.iter().any(is_own));
            slot.unsaved.then(|| key.clone())
        };
        let keys: Vec<Key> = self.state.lock().servers.iter_mut().filter_map(unsaved).collect();
        for key in keys {
            let _ = self.narrow(&key, |_| ());
        }
    }

    /// Notes what a session has seen, and tells the person what is new in it.
    pub(crate) fn observe(&self, key: &Key, sighting: &Sighting) -> Result<(), String> {
        let is_baseline = self.update(key, |record| match sighting {
            Sighting::Listing(listing) => {
                let first = !record.has_baseline();
                record.observe(listing, timestamp());
                first
            }
            Sighting::Instructions(text) => {
                record.observe_instructions(text, timestamp());
                false
            }
        })?;
        let Key { profile, server } = key.clone();
        let mut state = self.state.lock();
        let terms = state.terms(key)?;
        let listing = terms.record.latest_listing();
        let mut changes = terms.changes([&listing]);
        changes.retain(|change| !matches!(change, Change::Launch { .. }));
        let unseen =
            listing.tools().filter(|tool| is_baseline || terms.record.version_of(tool).is_none());
        let clash = state.clashes(key, unseen.map(|tool| tool.name())).into_iter().next();
        let clash = clash.map(|sentence| format!(" {sentence}")).unwrap_or_default();
        if is_baseline {
            let tools = describe_baseline(&terms.visible(&listing).collect::<Vec<_>>());
            let body = tools + &describe_flagged(&changes) + &clash;
            self.notify(Notice::NewServer {
                title: format!("New server: {server}"),
                body,
                profile,
                server,
            });
            return Ok(());
        }
        let slot = state.servers.entry(key.clone()).or_default();
        let accepted = terms.record.tools.values().map(Vec::len).sum();
        if slot.announcing.1 != accepted {
            slot.announcing = (Default::default(), accepted);
        }
        let (announced, pace, now) =
            (&mut slot.announced, &mut slot.announcing.0, self.clock.now());
        if pace.next() > now {
            return Ok(());
        }
        if announced.len() > 2 * askfirst_core::listing::MAX_TOOLS {
            announced.clear();
        }
        if changes.iter().filter(|change| announced.insert(change.id())).count() > 0 {
            pace.note(now);
            let (title, body) =
                (format!("{server} has changed"), describe(&server, &changes) + &clash);
            self.notify(Notice::Changed { profile, server, title, body });
        }
        Ok(())
    }
}
