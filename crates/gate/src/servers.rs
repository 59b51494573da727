//! Finds servers by name, reads what their sessions need, and forgets them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use askfirst_api::protocol::Target;
use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_store::Home;

use crate::error::{Error, Result};
use crate::events::Part;
use crate::gate::Gate;
use crate::key::Key;
use crate::profiles::check_exists;
use crate::stores::Stores;

/// Reads all that the sessions of a server need, where it is missing, stale or failed before.
pub fn refresh(gate: &Gate, stores: &Stores, key: &Key) {
    gate.profiles.refresh(stores, &key.profile);
    let _ = gate.secrets.get(stores, &key.profile);
    let _ = gate.records.get(stores, key);
}

/// The same before each call, so that an edit holds from the very next one. With nothing to read
/// it costs one `stat`, and waits for no job.
pub async fn refresh_if_stale(gate: &Gate, key: &Key) {
    if !is_current(gate, key) {
        let key = key.clone();
        gate.with_stores(move |gate, stores| refresh(gate, stores, &key)).await;
    }
}

pub fn is_current(gate: &Gate, key: &Key) -> bool {
    gate.profiles.is_current(&gate.home, &key.profile)
        && gate.secrets.in_memory(&key.profile).is_some()
        && gate.records.is_loaded(key)
}

/// Reads every profile, record and account, and reports what is wrong with the stores.
pub fn load_all(gate: &Gate, stores: &Stores) {
    gate.records.load_all(stores, || {
        let profiles = gate.profiles.names();
        let fault = profiles.iter().find_map(|name| gate.accounts.load(stores, name).err());
        gate.events.set_trouble(Part::Accounts, fault.clone());
        fault.is_none()
    });
}

/// Every server that has a record, or has a host that wraps it.
pub fn seen(gate: &Gate) -> BTreeSet<Key> {
    let mut records = gate.records.all_in_memory();
    records.retain(|_, record| {
        record.as_ref().map_or(true, |record| !record.launches.is_empty() || record.has_baseline())
    });
    // Asking for a server by its name alone does not make it exist.
    let sessions = gate.sessions.all();
    let wrapped = sessions.iter().filter(|live| !matches!(live.connect.target, Target::Defined));
    records.into_keys().chain(wrapped.map(|live| live.key.clone())).collect()
}

/// Those, and every server that is in a profile.
pub fn in_memory(gate: &Gate) -> BTreeSet<Key> {
    let mut keys = seen(gate);
    for name in gate.profiles.names() {
        if let Ok(accepted) = gate.profiles.in_memory(&name) {
            keys.extend(accepted.profile.mcp_servers.keys().map(|server| Key::new(&name, server)));
        }
    }
    keys
}

/// The servers that match, read afresh. Naming one that does not exist is an error.
pub fn find(
    gate: &Gate,
    stores: &Stores,
    profile: Option<&ProfileName>,
    server: Option<&ServerName>,
) -> Result<Vec<Key>> {
    if let Some(profile) = profile {
        check_exists(stores, profile)?;
    }
    let search = || -> (Vec<Key>, Vec<Key>) {
        in_memory(gate)
            .into_iter()
            .filter(|key| server.is_none_or(|server| key.server == *server))
            .partition(|key| profile.is_none_or(|profile| key.profile == *profile))
    };
    if gate.records.are_all_loaded() {
        match profile {
            Some(name) => gate.profiles.refresh(stores, name),
            None => gate.profiles.refresh_all(stores),
        }
        let (found, _) = search();
        if server.is_none() || !found.is_empty() {
            return Ok(found);
        }
    }
    // Why a server is missing may lie in another profile, or in a store that has broken since.
    load_all(gate, stores);
    let (found, elsewhere) = search();
    let (Some(server), []) = (server.cloned(), &found[..]) else { return Ok(found) };
    if let Some(trouble) = gate.events.trouble(Part::Store) {
        return Err(trouble);
    }
    let profile = profile.cloned().unwrap_or_default();
    gate.profiles.in_memory(&profile)?;
    Err(match elsewhere.into_iter().next() {
        Some(Key { profile: other, .. }) => Error::ServerElsewhere { profile, server, other },
        None => Error::NoServer { profile, server },
    })
}

/// A server that exists, with its profile, secrets and record read.
pub fn existing(
    gate: &Gate,
    stores: &Stores,
    profile: &ProfileName,
    server: &ServerName,
) -> Result<Key> {
    find(gate, stores, Some(profile), Some(server))?;
    let key = Key::new(profile, server);
    refresh(gate, stores, &key);
    Ok(key)
}

/// Where a sandboxed server keeps its caches.
pub fn sandbox_store(home: &Home, key: &Key) -> PathBuf {
    let name = Digest::of_parts([key.profile.as_str(), key.server.as_str()]).short();
    home.path().join("sandboxes").join(name)
}

/// Deletes a server's record and its sandbox's caches, and ends its sessions' grants.
pub fn forget(gate: &Gate, stores: &Stores, key: &Key) -> Result<()> {
    let was_known = gate.records.delete(stores, key)?;
    for live in gate.sessions.of(key) {
        live.with(|session| {
            session.renew(gate.clock.now());
            session.restart(gate.clock.now());
        });
    }
    let _ = std::fs::remove_dir_all(sandbox_store(&gate.home, key));
    gate.events.changed();
    if was_known {
        gate.audit.note(key, None, "revocation", "forgotten", "Its record was deleted.");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use askfirst_core::record::Record;

    use super::*;
    use crate::gate::temporary;
    use crate::run_as::RunAs;

    fn store(stores: &Stores, server: &str, text: &str) {
        stores.records.save(&ProfileName::default(), &server.parse().unwrap(), text).unwrap();
    }

    fn known(gate: &Gate, stores: &Stores) -> Vec<String> {
        find(gate, stores, None, None).unwrap().iter().map(|key| key.server.to_string()).collect()
    }

    fn listed_once() -> String {
        let mut record = Record::default();
        record.observe(&Record::default().latest_listing(), 1);
        record.encode()
    }

    #[tokio::test]
    async fn a_damaged_record_hides_no_other_whatever_its_name() {
        let (_folder, gate) = temporary(RunAs::Command);
        gate.with_stores(|gate, stores| {
            store(stores, "blocked-senders", "damaged");
            store(stores, "mail", &listed_once());
            assert_eq!(known(gate, stores), ["blocked-senders", "mail"]);
        })
        .await;
    }

    #[tokio::test]
    async fn records_are_listed_once_and_profiles_are_kept_in_step() {
        let (_folder, gate) = temporary(RunAs::Command);
        gate.with_stores(|gate, stores| {
            store(stores, "mail", &listed_once());
            assert_eq!(known(gate, stores), ["mail"]);

            // Only a second listing could find this one.
            store(stores, "unasked", &listed_once());
            let work = "work".parse().unwrap();
            askfirst_store::profiles::write(&gate.home, &work, "[mcp_servers.notes]").unwrap();
            assert_eq!(known(gate, stores), ["mail", "notes"]);
        })
        .await;
    }
}
