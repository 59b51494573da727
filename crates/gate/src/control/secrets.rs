//! Sets, deletes and lists a profile's secrets. No request reads one.

use askfirst_api::{Caller, DeleteSecret, ListSecrets, SetSecret};
use askfirst_core::names::SecretName;

use super::Handler;
use super::access::{Access, Window};
use crate::editing::{Deletion, change_secret, spare_moved_keys};
use crate::error::Result;
use crate::gate::Gate;
use crate::key::Key;
use crate::secrets;

impl Handler for SetSecret {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, caller: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| {
            let Self { profile, name, value } = &self;
            // A secret can stand in an address or a command, so a server that would be given one
            // that a command has replaced asks again.
            if caller == Caller::Terminal && gate.profiles.only_person_widens(stores)? {
                for (_, server) in stores.records.list()?.iter().filter(|(own, _)| own == profile) {
                    let key = Key::new(profile, server);
                    gate.records.narrow(stores, &key, |record| record.secrets.remove(name))?;
                }
            }
            change_secret(gate, stores, profile, name, Some(value))
        })
        .await
    }
}

impl Handler for DeleteSecret {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::guarded("delete_secret"))
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| {
            spare_moved_keys(stores, &self.profile, Deletion::Secret(&self.name))?;
            change_secret(gate, stores, &self.profile, &self.name, None)
        })
        .await
    }
}

impl Handler for ListSecrets {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Vec<SecretName>> {
        gate.with_stores(move |_, stores| secrets::names(stores, &self.profile)).await
    }
}
