//! Trust cards, checks, pins and the catalog: gathers what `review` judges, and carries out what
//! the person decides on it.

pub mod catalog;
pub mod check;
mod dossier;
mod installed;
pub mod notes;
pub mod pin;
pub mod trial;

use askfirst_api::Origin;
use askfirst_core::names::{ProfileName, ServerName};
use askfirst_review::card::Card;
use askfirst_store::Audit;

use crate::error::Result;
use crate::gate::Gate;
use crate::servers;

/// The card of one server, or of each in the profile.
pub async fn cards(
    gate: &Gate,
    profile: ProfileName,
    server: Option<ServerName>,
    origin: &Origin,
) -> Result<Vec<Card>> {
    let keys = gate.with_stores(move |gate, stores| {
        servers::find(gate, stores, Some(&profile), server.as_ref())
    });
    let keys = keys.await?;
    let audit_fault = audit_fault(gate).await;
    let mut cards = Vec::new();
    for key in keys {
        let (mut dossier, _) = dossier::of(gate, &key, origin).await?;
        dossier.audit_fault = audit_fault.clone();
        cards.push(Card::new(&dossier));
    }
    Ok(cards)
}

async fn audit_fault(gate: &Gate) -> Option<String> {
    match gate.audit.read(Audit::verify).await {
        Ok(verdict) => verdict.err().map(|fault| fault.to_string()),
        Err(error) => Some(error.to_string()),
    }
}
