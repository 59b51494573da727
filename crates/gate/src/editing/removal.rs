//! Removes a server, a profile or a secret: all of it or none, and never a key's only copy.

use askfirst_core::names::{ProfileName, SecretName, ServerName};
use askfirst_core::profile::{is_alike, moved};
use askfirst_core::text;
use askfirst_hosts::{FileState, Located};
use askfirst_store::profiles;

use super::{all_or_nothing, change_secret};
use crate::error::{EditError, HostError, Result};
use crate::gate::Gate;
use crate::host_files::moved_keys::{placeholders, secret_of};
use crate::host_files::{machine, reader};
use crate::key::Key;
use crate::stores::Stores;
use crate::{secrets, servers};

/// What is about to be deleted.
#[derive(Clone, Copy)]
pub enum Deletion<'a> {
    Profile,
    Server(&'a ServerName),
    Secret(&'a SecretName),
}

/// Fails if the server cannot be removed.
pub fn check_removable(gate: &Gate, stores: &Stores, key: &Key) -> Result<()> {
    servers::existing(gate, stores, &key.profile, &key.server)?;
    spare_moved_keys(stores, &key.profile, Deletion::Server(&key.server))?;
    let accepted = gate.profiles.get(stores, &key.profile)?;
    let copies = accepted.profile.limited_only_by(&key.server, &accepted.aliases);
    let Some(first) = copies.first().cloned() else { return Ok(()) };
    let copies = text::names(copies.iter().map(ServerName::as_str), 10);
    Err(EditError::LimitsCopies { name: key.server.clone(), first, copies }.into())
}

/// The caller deletes its sign-in afterwards, as that cannot be undone.
pub fn remove_server(gate: &Gate, stores: &Stores, key: &Key) -> Result<()> {
    check_removable(gate, stores, key)?;
    gate.accounts.load(stores, &key.profile)?;
    all_or_nothing(gate, stores, [&key.profile], std::slice::from_ref(key), || {
        gate.profiles.edit(stores, &key.profile, |draft| _ = draft.remove_server(&key.server))?;
        servers::forget(gate, stores, key)
    })
}

/// The caller deletes its sign-ins afterwards, as that cannot be undone.
pub fn delete_profile(gate: &Gate, stores: &Stores, name: &ProfileName) -> Result<()> {
    spare_moved_keys(stores, name, Deletion::Profile)?;
    gate.accounts.load(stores, name)?;
    let keys = servers::find(gate, stores, Some(name), None)?;
    all_or_nothing(gate, stores, [name], &keys, || {
        keys.iter().try_for_each(|key| servers::forget(gate, stores, key))?;
        for secret in secrets::names(stores, name)? {
            change_secret(gate, stores, name, &secret, None)?;
        }
        profiles::delete(&stores.home, name)?;
        gate.profiles.accept_text(stores, name, "")
    })?;
    gate.audit.note_profile(name, "rules", "deleted", "The profile was deleted.");
    gate.profiles.refresh_all(stores);
    Ok(())
}

/// Fails, naming them, if hosts' entries would be left without their keys.
pub fn spare_moved_keys(
    stores: &Stores,
    profile: &ProfileName,
    deletion: Deletion<'_>,
) -> Result<()> {
    let stored = secrets::names(stores, profile)?;
    if !stored.iter().any(|name| moved::may_be_secret_name(name.as_str())) {
        return Ok(());
    }
    let entries =
        reader(&stores.home, &machine(&stores.home, None)?).entries().map_err(HostError::config)?;
    let mut lines = Vec::new();
    for (entry, route, variable) in placeholders(&stores.home, &entries, profile) {
        let secret = secret_of(route, variable)?;
        let is_lost = match deletion {
            Deletion::Profile => true,
            Deletion::Server(name) => is_alike(name, &route.name),
            // This is how the key of a file that is gone for good is given up.
            Deletion::Secret(name) => *name == secret && entry.file != FileState::Missing,
        };
        if is_lost && stored.contains(&secret) {
            lines.push(needed(entry, variable, &secret));
        }
    }
    if lines.is_empty() { Ok(()) } else { Err(HostError::OnlyCopy(lines).into()) }
}

fn needed(
    Located { place, server, file }: &Located,
    variable: &str,
    secret: &SecretName,
) -> String {
    let (variable, server) = (text::line(variable, 64), text::line(&server.name, 128));
    let (host, path) = (place.host, text::line(&place.path.to_string_lossy(), 400));
    let fix = match file {
        FileState::Read => format!(
            "To put it back, unprotect {host} under AI apps. In a terminal: `askfirst unprotect --host {}`",
            host.id()
        ),
        FileState::Unreadable => format!("Mend that file, and unprotect {host} to put it back"),
        FileState::Missing => format!(
            "That file is gone. If it has moved, use `askfirst unprotect --file` on it. If not, \
             delete the secret {secret}"
        ),
    };
    format!("{variable} of {server} was moved out of {path}. {fix}.")
}
