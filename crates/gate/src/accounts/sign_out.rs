//! Signs out, and deletes the accounts of a server or a profile that is being removed.

use askfirst_core::digest::Digest;
use askfirst_core::names::{ProfileName, ServerName};

use super::{account_entry, sentence};
use crate::api::SignedOut;
use crate::gate::Gate;
use crate::state::Key;

impl Gate {
    /// Covers every address that the server has had.
    pub(crate) async fn sign_out(&self, key: Key) -> Result<SignedOut, String> {
        let own = key.clone();
        self.at_desk(move |gate| {
            gate.load_accounts(&own.profile)?;
            let unused = gate.accounts.lock().of(&own).is_empty();
            if unused {
                gate.known_servers(Some(&own.profile), Some(&own.server)).map(drop)
            } else {
                Ok(())
            }
        })
        .await?;
        let accounts = self.accounts.lock().of(&key);
        let mut outcome = SignedOut::default();
        for (_, account) in accounts {
            outcome.was_signed_in |= account.standing().signed_in;
            outcome.warnings.extend(account.sign_out().await.map_err(sentence)?);
        }
        if outcome.was_signed_in {
            self.journal(&key, None, "sign_in", "signed_out", &outcome.warnings.join(" "));
        }
        Ok(outcome)
    }

    /// An account that another server still uses stays.
    pub(crate) async fn delete_accounts(
        &self,
        profile: &ProfileName,
        server: Option<&ServerName>,
    ) -> Result<(), String> {
        let own = profile.clone();
        self.at_desk(move |gate| gate.load_accounts(&own)).await?;
        let leaves = |name: &ServerName| server.is_none_or(|server| server == name);
        let unused: Vec<_> = {
            let mut accounts = self.accounts.lock();
            let book = accounts.books.entry(profile.clone()).or_default();
            let stays = |digest: &Digest| {
                book.uses.iter().any(|(name, used)| used == digest && !leaves(name))
            };
            let unused = book.accounts.iter().filter(|(digest, _)| !stays(digest));
            unused.map(|(digest, account)| (*digest, account.clone())).collect()
        };
        for (_, account) in &unused {
            account.sign_out().await.map_err(sentence)?;
        }
        {
            let mut accounts = self.accounts.lock();
            let book = accounts.books.entry(profile.clone()).or_default();
            book.uses.retain(|(name, _)| !leaves(name));
            book.accounts.retain(|digest, _| unused.iter().all(|(gone, _)| gone != digest));
        }
        let profile = profile.clone();
        self.at_desk(move |gate| {
            for (digest, _) in unused {
                let deleted = gate.vault.delete(&account_entry(&profile, digest));
                deleted.map_err(|error| error.to_string())?;
            }
            gate.store_index(&profile)
        })
        .await
    }
}
