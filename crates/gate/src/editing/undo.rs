//! Makes a change of several writes whole: if one fails, the earlier ones are taken back.

use std::sync::Arc;

use askfirst_core::names::ProfileName;
use askfirst_core::record::Record;
use askfirst_store::profiles::Backup;
use secrecy::ExposeSecret as _;

use super::change_secret;
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::key::Key;
use crate::profiles::accepted_text;
use crate::secrets::{self, StoredSecrets};
use crate::stores::Stores;

/// A profile's file and secrets before a change.
struct Snapshot {
    name: ProfileName,
    file: Backup,
    /// The text that the person has accepted, if they must.
    accepted: String,
    secrets: Arc<StoredSecrets>,
}

impl Snapshot {
    fn take(gate: &Gate, stores: &Stores, name: &ProfileName) -> Result<Self> {
        gate.profiles.refresh(stores, name);
        Ok(Self {
            name: name.clone(),
            file: Backup::take(&stores.home, name)?,
            accepted: accepted_text::load(stores, name)?,
            secrets: gate.secrets.get(stores, name)?,
        })
    }

    fn restore(self, gate: &Gate, stores: &Stores) -> Result<()> {
        let Self { name, file, accepted, secrets } = self;
        file.restore()?;
        if accepted_text::load(stores, &name)? != accepted {
            gate.profiles.accept_text(stores, &name, &accepted)?;
        }
        gate.profiles.refresh(stores, &name);
        for added in secrets::names(stores, &name)?.iter().filter(|it| !secrets.contains_key(*it)) {
            change_secret(gate, stores, &name, added, None)?;
        }
        for (secret, value) in secrets.iter() {
            let value = Some(value.expose_secret());
            if stores.vault.secret(&name, secret)?.as_deref() != value {
                change_secret(gate, stores, &name, secret, value)?;
            }
        }
        Ok(())
    }
}

/// Covers the files and secrets of `profiles`, and the records of `servers`.
pub fn all_or_nothing<'a, T>(
    gate: &Gate,
    stores: &Stores,
    profiles: impl IntoIterator<Item = &'a ProfileName>,
    servers: &[Key],
    change: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let snapshots = profiles.into_iter().map(|name| Snapshot::take(gate, stores, name));
    let snapshots = snapshots.collect::<Result<Vec<_>>>()?;
    // A record that cannot be read has nothing to restore, and must stay removable.
    let records: Vec<(&Key, Arc<Record>)> =
        servers.iter().filter_map(|key| Some((key, gate.records.get(stores, key).ok()?))).collect();
    change().map_err(|cause| {
        let restored = snapshots.into_iter().map(|snapshot| snapshot.restore(gate, stores));
        let records = records
            .iter()
            .map(|(key, old)| gate.records.update(stores, key, |it| it.clone_from(old)));
        // Collected, so that one failure does not stop the rest from being restored.
        let failures: Vec<Error> = restored.chain(records).filter_map(Result::err).collect();
        match failures.into_iter().next() {
            Some(failure) if failure != cause => {
                Error::NotUndone { cause: Box::new(cause), undoing: Box::new(failure) }
            }
            Some(_) | None => cause,
        }
    })
}
