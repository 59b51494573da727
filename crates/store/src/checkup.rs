//! Looks into the stores for `status` and `doctor`: in the gate if one runs, and else in the command.

use askfirst_api::{LostRecords, StoreKind};
use askfirst_core::names::{ProfileName, ServerName};

use crate::{Home, Records, Result, StoreError, Vault};

/// Fails if the profile's entries cannot be read.
pub fn store_kind(vault: &Vault, profile: &ProfileName) -> Result<StoreKind> {
    vault.secret_names(profile)?;
    Ok(match vault.kind()? {
        "file" => StoreKind::File,
        _ if vault.ignores_a_file() => StoreKind::KeyringBesideFile,
        _ => StoreKind::Keyring,
    })
}

/// Stores an entry, reads it back and deletes it.
pub fn try_store(vault: &Vault, value: &str) -> Result<StoreKind> {
    const KEY: &str = "self-test";
    vault.set(KEY, value)?;
    let read = vault.get(KEY)?;
    vault.delete(KEY)?;
    if read.as_deref() != Some(value) || vault.get(KEY)?.is_some() {
        return Err(StoreError::Keyring("it did not keep, or did not delete, an entry".into()));
    }
    store_kind(vault, &ProfileName::default())
}

/// Reads what is stored now, whatever a gate remembers.
pub fn lost_records(
    home: &Home,
    vault: &Vault,
    also: &[(ProfileName, ServerName)],
) -> Result<LostRecords> {
    let records = Records::new(home, vault.clone());
    let find = || records.losses(also.iter().cloned());
    let (losses, damage) = match find() {
        Err(damage @ StoreError::DatabaseSetAside { .. }) => (find()?, Some(damage.to_string())),
        losses => (losses?, None),
    };
    let records = losses.iter().map(|loss| (loss.profile.clone(), loss.to_string())).collect();
    Ok(LostRecords { damage, records })
}
