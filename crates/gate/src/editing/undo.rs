//! Makes a change of several writes whole: if one fails, the earlier ones are taken back.

use std::sync::Arc;

use askfirst_core::names::ProfileName;
use askfirst_core::record::Record;
use askfirst_store::profiles::Backup;

use super::failed;
use crate::gate::Gate;
use crate::profiles::accepted_text;
use crate::secrets::Secrets;
use crate::state::Key;

/// A profile's file and secrets before a change.
struct Snapshot {
    name: ProfileName,
    file: Backup,
    /// Its accepted text, where the person rules.
    accepted: String,
    secrets: Arc<Secrets>,
}

impl Snapshot {
    fn take(gate: &Gate, name: &ProfileName) -> Result<Self, String> {
        gate.refresh_profile(name);
        Ok(Self {
            name: name.clone(),
            file: Backup::take(&gate.home, name).map_err(failed)?,
            accepted: accepted_text(&gate.vault, name).map_err(failed)?,
            secrets: gate.secrets(name)?,
        })
    }

    fn restore(self, gate: &Gate) -> Result<(), String> {
        let Self { name, file, accepted, secrets } = self;
        file.restore().map_err(failed)?;
        if accepted_text(&gate.vault, &name).map_err(failed)? != accepted {
            gate.store_accepted(&name, &accepted)?;
        }
        gate.refresh_profile(&name);
        for added in gate.secret_names(&name)?.iter().filter(|it| !secrets.contains_key(*it)) {
            gate.change_secret(&name, added, None)?;
        }
        for (secret, value) in secrets.iter() {
            if gate.vault.secret(&name, secret).map_err(failed)?.as_ref() != Some(value) {
                gate.change_secret(&name, secret, Some(value))?;
            }
        }
        Ok(())
    }
}

impl Gate {
    /// Covers the files and secrets of `profiles`, and the records of `servers`.
    pub(crate) fn all_or_nothing<'a, T>(
        &self,
        profiles: impl IntoIterator<Item = &'a ProfileName>,
        servers: &[Key],
        change: impl FnOnce() -> Result<T, String>,
    ) -> Result<T, String> {
        let snapshots = profiles.into_iter().map(|name| Snapshot::take(self, name));
        let snapshots = snapshots.collect::<Result<Vec<_>, _>>()?;
        // A record that cannot be read has nothing to restore, and must stay removable.
        let records: Vec<(&Key, Arc<Record>)> =
            servers.iter().filter_map(|key| Some((key, self.record(key).ok()?))).collect();
        change().map_err(|cause| {
            let restored = snapshots.into_iter().map(|snapshot| snapshot.restore(self));
            let records =
                records.iter().map(|(key, old)| self.update(key, |it| it.clone_from(old)));
            let failures: Vec<String> = restored.chain(records).filter_map(Result::err).collect();
            match failures.first() {
                Some(failure) if *failure != cause => {
                    format!("{cause} What was done before that could not be undone: {failure}")
                }
                Some(_) | None => cause,
            }
        })
    }
}
