//! Signs out, and deletes the accounts of a server or a profile that is being removed.

use askfirst_core::names::{ProfileName, ServerName};

use super::index::own_entry;
use super::sentence;
use crate::gate::Gate;
use crate::state::Key;
use askfirst_api::SignedOut;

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

    /// A shared sign-in that another server still uses stays.
    pub(crate) async fn delete_accounts(
        &self,
        profile: &ProfileName,
        server: Option<&ServerName>,
    ) -> Result<(), String> {
        let own = profile.clone();
        self.at_desk(move |gate| gate.load_accounts(&own)).await?;
        let (profile, server) = (profile.clone(), server.cloned());
        let leaves = move |name: &ServerName| server.as_ref().is_none_or(|server| server == name);
        let mut leaving = {
            let accounts = self.accounts.lock();
            accounts.books.get(&profile).map(|book| book.accounts.clone()).unwrap_or_default()
        };
        leaving.retain(|((name, _), _)| leaves(name));
        for (_, account) in &leaving {
            account.sign_out().await.map_err(sentence)?;
        }
        self.at_desk(move |gate| {
            gate.with_index(&profile, |index| {
                let before = index.clone();
                for id in before.uses.iter().filter(|(name, _)| leaves(name)) {
                    if index.sharing.contains(id) {
                        index.leave_shared(&gate.vault, &profile, id)?;
                    }
                    gate.vault.delete(&own_entry(&profile, id))?;
                }
                index.uses.retain(|(name, _)| !leaves(name));
                index.bindings.retain(|(name, _)| !leaves(name));
                if *index == before { Ok(()) } else { index.save(&gate.vault, &profile) }
            })?;
            let mut accounts = gate.accounts.lock();
            let book = accounts.books.entry(profile).or_default();
            book.accounts.retain(|((name, _), _)| !leaves(name));
            Ok(())
        })
        .await
    }
}
