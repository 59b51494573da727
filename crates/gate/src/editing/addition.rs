//! Takes back the adding of a server, when the person backs out of picking its tools. Its name may
//! have had rules, a record and a sign-in before, as a wrapped server's has, and those stay.

use askfirst_core::names::SecretName;
use askfirst_core::profile::Server;
use askfirst_core::record::Record;
use askfirst_store::profiles::edit::Draft;

use super::{all_or_nothing, change_secret};
use crate::additions::Addition;
use crate::error::{EditError, Result};
use crate::gate::Gate;
use crate::key::Key;
use crate::servers;
use crate::stores::Stores;

/// Runs `add`, which defines this server and stores these new secrets.
pub fn add_undoably(
    gate: &Gate,
    stores: &Stores,
    key: &Key,
    secrets: Vec<SecretName>,
    add: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let before = gate.profiles.open_draft(stores, &key.profile)?.text();
    let record = gate.records.get(stores, key)?;
    gate.accounts.load(stores, &key.profile)?;
    let had_account = !gate.accounts.of(key).is_empty();
    add()?;
    let after = gate.profiles.open_draft(stores, &key.profile)?.text();
    gate.additions.remember(key, Addition { before, after, secrets, record, had_account });
    Ok(())
}

/// A new sign-in is deleted last, as that cannot be undone.
pub async fn undo_add(gate: &Gate, key: Key) -> Result<()> {
    let own = key.clone();
    if gate.with_stores(move |gate, stores| take_back(gate, stores, &own)).await?.had_account {
        return Ok(());
    }
    gate.accounts.delete(key.profile, Some(key.server)).await
}

fn take_back(gate: &Gate, stores: &Stores, key: &Key) -> Result<Addition> {
    let changed = || EditError::EditedSinceAdded(key.server.clone());
    let addition = gate.additions.get(key).ok_or_else(changed)?;
    let draft = draft_without(gate, stores, key, &addition)?.ok_or_else(changed)?;
    all_or_nothing(gate, stores, [&key.profile], std::slice::from_ref(key), || {
        gate.profiles.save_draft(stores, &key.profile, &draft)?;
        for name in &addition.secrets {
            change_secret(gate, stores, &key.profile, name, None)?;
        }
        if *addition.record == Record::default() {
            return servers::forget(gate, stores, key);
        }
        // What the person has taken away in the meantime stays away.
        gate.records.update(stores, key, |now| {
            let Record { grants, blocked, revoked, bounded, .. } = std::mem::take(now);
            *now = Record { grants, blocked, revoked, bounded, ..Record::clone(&addition.record) };
        })
    })?;
    gate.additions.forget(key);
    Ok(addition)
}

/// The profile with this server's table as it was. `None` if that has been edited since.
fn draft_without(
    gate: &Gate,
    stores: &Stores,
    key: &Key,
    addition: &Addition,
) -> Result<Option<Draft>> {
    let parse = |text| Draft::from_text(&stores.home, &key.profile, text);
    let table = |draft: &Draft| -> Result<Option<Server>> {
        Ok(draft.profile()?.mcp_servers.remove(&key.server))
    };
    let mut draft = gate.profiles.open_draft(stores, &key.profile)?;
    let before = parse(&addition.before)?;
    if draft.text() == addition.after {
        return Ok(Some(before));
    }
    if table(&draft)? != table(&parse(&addition.after)?)? {
        return Ok(None);
    }
    draft.remove_server(&key.server);
    if let Some(earlier) = table(&before)? {
        draft.add_server(&key.server, &earlier);
    }
    Ok(Some(draft))
}
