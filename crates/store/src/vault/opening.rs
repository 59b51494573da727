//! Decides between keyring and file, and brings a home's entries to where and how they belong.
//! Each step can be run again after a crash.

use std::collections::BTreeMap;
use std::env;
use std::fs::TryLockError;

use super::choice::Choice;
use super::keyring::{Keyring, Unclaimed};
use super::pieces::{self, Slots};
use super::{Kind, Shared, Vault, marks};
use crate::{Home, Result, StoreError, files, os};

/// A home can go from a file to the keyring, and never back.
pub(super) fn choose(vault: &Vault) -> Result<Kind> {
    let Shared { home, keyring, file, .. } = &*vault.0;
    let is_keyring = |choice: &Option<Choice>| {
        matches!(choice, Some(Choice::Keyring { .. } | Choice::UncheckedKeyring))
    };
    if is_keyring(&Choice::load(home)?) {
        marks::make_inside(home);
        return Ok(Kind::Keyring);
    }
    // Asked before the lock is taken, because a keyring that hangs would keep others waiting.
    let known = marks::found(home) || keyring.knows_the_home();
    let _lock = vault.lock("vault")?;
    let stored = Choice::load(home)?;
    let choice = match (&stored, asked_for()) {
        _ if is_keyring(&stored) => return Ok(Kind::Keyring),
        _ if known => Choice::UncheckedKeyring,
        (None, Err(error)) => return Err(error),
        (None, Ok(Some(Kind::File))) => Choice::File,
        (None, Ok(_)) if file.exists() => move_if_possible(vault, Choice::FileUntilKeyring)?,
        (None, Ok(None)) if !keyring.exists() => Choice::FileUntilKeyring,
        (None, Ok(_)) => Choice::UncheckedKeyring,
        (Some(choice @ Choice::FileUntilKeyring), Ok(None))
        | (Some(choice), Ok(Some(Kind::Keyring))) => move_if_possible(vault, choice.clone())?,
        (Some(choice), _) => choice.clone(),
    };
    if stored.as_ref() != Some(&choice) {
        choice.save(home)?;
    }
    if choice != Choice::UncheckedKeyring {
        return Ok(Kind::File);
    }
    marks::make_inside(home);
    Ok(Kind::Keyring)
}

fn asked_for() -> Result<Option<Kind>> {
    match env::var("ASKFIRST_STORE").unwrap_or_default().trim().to_ascii_lowercase().as_str() {
        "file" => Ok(Some(Kind::File)),
        "keyring" => Ok(Some(Kind::Keyring)),
        "" => Ok(None),
        _ => Err(StoreError::Keyring("set ASKFIRST_STORE to keyring or file".into())),
    }
}

pub(super) fn awaits_keyring(home: &Home) -> bool {
    asked_for() == Ok(None) && Choice::load(home) == Ok(Some(Choice::FileUntilKeyring))
}

/// The claim is written last, and makes the copy count.
fn move_if_possible(vault: &Vault, otherwise: Choice) -> Result<Choice> {
    let Shared { keyring, file, .. } = &*vault.0;
    if another_gate_runs(vault) || copy(keyring, &file.entries()?).is_err() {
        return Ok(otherwise);
    }
    match keyring.claim() {
        Err(StoreError::KeyringAbsent(_)) => Ok(otherwise),
        // A claim that timed out may still land, so the file must not be used meanwhile.
        claimed => claimed.map(|()| Choice::UncheckedKeyring),
    }
}

/// The first half of a move in a gate that is running.
pub(super) fn copy_now(vault: &Vault) -> Result<()> {
    let _lock = vault.lock("vault")?;
    copy(&vault.0.keyring, &vault.0.file.entries()?)
}

pub(super) fn claim_now(vault: &Vault) -> Result<()> {
    let _lock = vault.lock("vault")?;
    vault.0.keyring.claim()?;
    Choice::UncheckedKeyring.save(&vault.0.home)
}

/// Into a keyring that does not know the home.
fn copy(keyring: &Keyring, entries: &BTreeMap<String, String>) -> Result<()> {
    // It may know the home after all, if it did not answer a moment ago.
    let leftovers = keyring.names()?;
    if keyring.is_claimed()? {
        return Ok(());
    }
    leftovers.iter().try_for_each(|name| keyring.remove(name))?;
    entries.iter().try_for_each(|(key, value)| {
        pieces::put(&Unclaimed(keyring), &pieces::entry_name(key), Some(value))
    })
}

/// Makes what an earlier version stored safe, or fetches the entries of a home that was moved.
pub(super) fn prepare_keyring(vault: &Vault) -> Result<()> {
    let Shared { home, keyring, .. } = &*vault.0;
    let here = Choice::keyring_at(home);
    if os::KEEPS_ONE_ITEM && !another_gate_runs(vault) {
        let _lock = vault.lock("vault")?;
        keyring.gather()?;
    }
    if Choice::load(home)?.as_ref() != Some(&here) {
        let _lock = vault.lock("vault")?;
        match Choice::load(home)? {
            Some(choice) if choice == here => {}
            Some(Choice::Keyring { path }) => {
                follow_move(&Home::former(&path), keyring)?;
                here.save(home)?;
            }
            // It may be of the earlier version, which would go on writing as it did.
            _ if another_gate_runs(vault) => return Ok(()),
            _ => {
                // A write unlocks it, but must otherwise wait until the old values have been read.
                if !keyring.is_claimed()? {
                    keyring.claim()?;
                }
                // Only a Secret Service takes harm.
                if cfg!(target_os = "linux") {
                    pieces::make_safe(keyring, &keyring.names()?)?;
                }
                keyring.claim()?;
                delete_copied_file(vault)?;
                here.save(home)?;
            }
        }
    }
    marks::make_outside(home);
    Ok(())
}

/// A copy gets nothing, and nor does a home that has entries of its own.
fn follow_move(former: &Home, keyring: &Keyring) -> Result<()> {
    let old = Keyring::new(former);
    if !files::is_missing(former.path()) || keyring.is_claimed()? {
        return keyring.claim();
    }
    // Some keyrings hide their entries while locked. Only one that is unlocked takes a write.
    old.gather()?;
    old.claim()?;
    for name in old.names()? {
        if let Some(entry) = old.read(&name)? {
            keyring.write(&name, &entry)?;
        }
    }
    keyring.claim()?;
    marks::remove_outside(former);
    old.clear()
}

/// A file that holds anything else is not ours to delete.
fn delete_copied_file(vault: &Vault) -> Result<()> {
    let Shared { keyring, file, .. } = &*vault.0;
    let Some(Ok(entries)) = file.exists().then(|| file.entries()) else { return Ok(()) };
    for (key, value) in entries {
        match pieces::get(keyring, &pieces::entry_name(&key)) {
            Ok(kept) if kept == Some(value) => {}
            Ok(_) | Err(StoreError::KeyringDamaged(_)) => return Ok(()),
            Err(error) => return Err(error),
        }
    }
    file.delete()
}

fn another_gate_runs(vault: &Vault) -> bool {
    let is_held = |lock: std::fs::File| matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
    !vault.0.is_the_gates && vault.0.home.open_file("gate.lock").is_ok_and(is_held)
}
