//! Removes a server, a profile or a secret: all of it or none, and never a key's only copy.

use askfirst_core::names::{ProfileName, SecretName, ServerName};
use askfirst_core::text;
use askfirst_store::profiles;

use super::failed;
use crate::gate::Gate;
use crate::hosts::Deletion;
use crate::state::Key;
use askfirst_api::RemoveServer;

impl Gate {
    /// The server, if it can be removed.
    pub(crate) fn plan_removal(&self, request: &RemoveServer) -> Result<Key, String> {
        let key = self.existing(request.profile.clone(), request.server.clone())?;
        self.spare_moved_keys(&key.profile, Deletion::Server(&key.server))?;
        let accepted = self.accepted_profile(&key.profile)?;
        let copies = accepted.profile.limited_only_by(&key.server, &accepted.aliases);
        if let Some(first) = copies.first() {
            return Err(format!(
                "Nothing was removed: the limits of {name} hold for {copies} too, which a host \
                 also calls {name}, and would end. In the profile's file, copy them to \
                 [mcp_servers.{first}], or delete them if they are to end.",
                name = key.server,
                copies = text::names(copies.iter().map(ServerName::as_str), 10),
            ));
        }
        Ok(key)
    }

    /// Its sign-in is deleted afterwards, as that cannot be undone.
    pub(crate) fn remove_server(&self, request: &RemoveServer) -> Result<(), String> {
        let key = self.plan_removal(request)?;
        self.load_accounts(&key.profile)?;
        self.all_or_nothing([&key.profile], std::slice::from_ref(&key), || {
            self.edit_profile(&key.profile, |draft| _ = draft.remove_server(&key.server))?;
            self.forget(&key)
        })
    }

    /// Its sign-ins are deleted afterwards, as that cannot be undone.
    pub(crate) fn delete_profile(&self, name: &ProfileName) -> Result<(), String> {
        self.spare_moved_keys(name, Deletion::Profile)?;
        self.load_accounts(name)?;
        let servers = self.known_servers(Some(name), None)?;
        self.all_or_nothing([name], &servers, || {
            servers.iter().try_for_each(|key| self.forget(key))?;
            for secret in self.secret_names(name)? {
                self.change_secret(name, &secret, None)?;
            }
            profiles::delete(&self.home, name).map_err(failed)?;
            self.store_accepted(name, "")
        })?;
        self.journal_profile(name, "rules", "deleted", "The profile was deleted.");
        self.refresh_profiles();
        Ok(())
    }

    pub(crate) fn delete_secret(
        &self,
        profile: &ProfileName,
        name: &SecretName,
    ) -> Result<(), String> {
        self.spare_moved_keys(profile, Deletion::Secret(name))?;
        self.change_secret(profile, name, None)
    }
}
