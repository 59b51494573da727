//! The state of the keyring and the database, for `status` and `doctor`. A running gate looks
//! itself: it alone opens the keyring then, and the one that it reaches is the one that counts.

use askfirst_api::{CheckStore, Client, FindLostRecords, FindLostRows, StoreKind};
use askfirst_store::{Audit, Vault, checkup};

use super::{Context, Outcome};

/// What a lost, damaged or rolled-back database has taken with it, in whole sentences.
#[derive(Default)]
pub struct Losses {
    pub records: Vec<String>,
    pub audit: Option<String>,
}

pub async fn store_kind(context: &Context, gate: Option<&Client>) -> Outcome<StoreKind> {
    Ok(match gate {
        Some(gate) => gate.ask(CheckStore { profile: context.profile.clone() }).await?,
        None => checkup::store_kind(&Vault::beside_gate(&context.home), &context.profile)?,
    })
}

pub async fn losses(context: &Context, gate: Option<&Client>) -> Outcome<Losses> {
    let home = &context.home;
    let (lost, audit) = match gate {
        Some(gate) => (
            gate.ask(FindLostRecords { also: Vec::new() }).await?,
            gate.ask(FindLostRows {}).await?,
        ),
        // Looking must not make the choice between the keyring and a file.
        None if !home.path().join("store.json").exists() => return Ok(Losses::default()),
        None if crate::start::app_owns_keyring(home) => return Ok(Losses::default()),
        None => {
            let vault = Vault::beside_gate(home);
            (checkup::lost_records(home, &vault, &[])?, Audit::new(home, vault).loss()?)
        }
    };
    let records = lost.records.into_iter().filter(|(profile, _)| context.covers(profile));
    let records = lost.damage.into_iter().chain(records.map(|(_, loss)| loss)).collect();
    Ok(Losses { records, audit })
}
