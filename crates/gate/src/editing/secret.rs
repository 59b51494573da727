//! Changes a stored secret, with all that follows from that.

use askfirst_core::names::{ProfileName, SecretName};

use crate::error::Result;
use crate::gate::Gate;
use crate::launch::mentions;
use crate::stores::Stores;

/// Sets or deletes it, masks it in the records, and restarts the servers that are given it.
pub fn change_secret(
    gate: &Gate,
    stores: &Stores,
    profile: &ProfileName,
    name: &SecretName,
    value: Option<&str>,
) -> Result<()> {
    gate.secrets.set(stores, profile, name, value)?;
    gate.records.conceal_all(stores, profile);
    gate.sessions.restart_where(profile, |settings| mentions(settings, name));
    Ok(())
}
