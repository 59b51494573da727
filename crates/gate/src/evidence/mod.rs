//! Trust cards, checks, pins and the catalog: gathers what `review` judges, and carries
//! out what the person decides on it.

mod catalog;
mod check;
mod credentials;
mod dossier;
mod installed;
mod notes;
mod pin;
mod trial;
mod visit;
mod wishes;

use askfirst_review::card::Card;
pub use catalog::entries;
pub use pin::warning;
pub use trial::{empty_account, usable_secrets};
pub use visit::Visit;

use crate::gate::Gate;
use askfirst_api::{GetCards, Origin};

impl Gate {
    pub(crate) async fn cards(&self, request: GetCards) -> Result<Vec<Card>, String> {
        let GetCards { profile, server, origin } = request;
        let origin = origin.unwrap_or_else(Origin::here);
        let keys = self.at_desk(move |gate| gate.known_servers(Some(&profile), server.as_ref()));
        let keys = keys.await?;
        let audit_fault = self.audit_fault().await;
        let mut cards = Vec::new();
        for key in keys {
            let (mut dossier, _) = self.dossier(&key, &origin).await?;
            dossier.audit_fault = audit_fault.clone();
            cards.push(Card::new(&dossier));
        }
        Ok(cards)
    }

    async fn audit_fault(&self) -> Option<String> {
        let gate = self.clone();
        match tokio::task::spawn_blocking(move || gate.audit.verify()).await {
            Ok(Ok(verdict)) => verdict.err().map(|fault| fault.to_string()),
            Ok(Err(error)) => Some(error.to_string()),
            Err(error) => Some(error.to_string()),
        }
    }
}
