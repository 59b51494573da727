//! What a lost, damaged or rolled-back database has taken with it, for `status` and `doctor`.

use askfirst_store::{Audit, Records, StoreError, Vault};

use crate::commands::Context;

pub struct Losses {
    pub records: Vec<String>,
    pub audit: Option<String>,
}

/// A running gate writes back what it remembers, so ask it for its overview first.
pub fn find(context: &Context) -> Result<Losses, StoreError> {
    // Looking must not make the choice between the keyring and a file.
    if !context.home.path().join("store.json").exists() {
        return Ok(Losses { records: Vec::new(), audit: None });
    }
    let vault = Vault::beside_gate(&context.home);
    let records = Records::new(&context.home, vault.clone());
    let (losses, damage) = match records.losses([]) {
        Err(damage @ StoreError::DatabaseSetAside { .. }) => (records.losses([])?, Some(damage)),
        losses => (losses?, None),
    };
    let losses = losses.iter().filter(|loss| context.covers(&loss.profile));
    Ok(Losses {
        records: damage
            .iter()
            .map(ToString::to_string)
            .chain(losses.map(ToString::to_string))
            .collect(),
        audit: Audit::new(&context.home, vault).loss()?,
    })
}
