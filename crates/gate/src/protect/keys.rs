//! Moves keys between hosts' files and the keyring.

use askfirst_core::names::ServerName;
use askfirst_core::profile::moved::{is_reference, reference};
use askfirst_core::profile::{Server, is_alike};
use askfirst_hosts::{Editor, Key};
use askfirst_store::profiles::edit::Draft;
use serde_json::Value;

use crate::editing::change_secret;
use crate::error::Result;
use crate::gate::Gate;
use crate::host_files::moved_keys::{placeholders, secret_of};
use crate::stores::Stores;

/// What the server's table says for a variable.
fn written(draft: &Draft, server: &ServerName, variable: &str) -> Option<String> {
    draft.profile().ok()?.server(server)?.env.get(variable).cloned()
}

/// A value that the profile already gives the variable stays, as it beat the host's before.
pub(super) fn keep(gate: &Gate, stores: &Stores, key: &Key) -> Result<()> {
    let Key { route, variable, value, .. } = key;
    gate.profiles.edit(stores, &route.profile, |draft| {
        if written(draft, &route.name, variable).is_none() {
            let reference = reference(&route.name, variable).into();
            draft.set_for(&route.name, &["env", variable], &reference);
        }
    })?;
    let secret = secret_of(route, variable)?;
    change_secret(gate, stores, &route.profile, &secret, Some(value))?;
    // The server has had this key all along, and the person has just agreed to where it is kept.
    gate.records.update(stores, &owner(key), |record| record.secrets.extend([secret]))
}

pub(super) fn owner(Key { route, .. }: &Key) -> crate::key::Key {
    crate::key::Key::new(&route.profile, &route.name)
}

/// Deletes the keys that no entry needs any longer. One that stays behind does no harm.
pub(super) fn release(gate: &Gate, stores: &Stores, editor: &Editor<'_>, keys: &[Key]) {
    let Ok(entries) = editor.entries() else { return };
    for Key { route, variable, .. } in keys {
        let users: Vec<&ServerName> = placeholders(&gate.home, &entries, &route.profile)
            .filter(|(_, other, kept)| kept == variable && is_alike(&other.name, &route.name))
            .map(|(_, other, _)| &other.name)
            .collect();
        let forget = |draft: &mut Draft| {
            let line = written(draft, &route.name, variable);
            if !line.is_some_and(|line| is_reference(&route.name, variable, &line)) {
                return;
            }
            draft.set_for(&route.name, &["env", variable], &Value::Null);
            let rest = draft.profile().ok().and_then(|it| it.server(&route.name).cloned());
            if rest == Some(Server::default()) {
                draft.remove_server(&draft.section(&route.name));
            } else if rest.is_some_and(|rest| rest.env.is_empty()) {
                draft.set_for(&route.name, &["env"], &Value::Null);
            }
        };
        let is_free = match users[..] {
            [] => gate.profiles.edit(stores, &route.profile, forget).is_ok(),
            _ => !users.contains(&&route.name),
        };
        if is_free && let Ok(name) = secret_of(route, variable) {
            let _ = change_secret(gate, stores, &route.profile, &name, None);
        }
    }
}
