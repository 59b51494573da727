//! Looks into the stores for a command, which must not open the keyring beside a running gate.

use askfirst_api::{
    Caller, CheckStore, FindLostRecords, FindLostRows, LostRecords, MoveToKeyring, StoreKind,
    TryStore,
};
use askfirst_store::{Audit, checkup};

use super::Handler;
use super::access::{Access, Window};
use crate::error::Result;
use crate::gate::Gate;
use crate::{keyring, random, servers};

impl Handler for CheckStore {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<StoreKind> {
        gate.with_stores(move |_, stores| Ok(checkup::store_kind(&stores.vault, &self.profile)?))
            .await
    }
}

impl Handler for TryStore {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::None)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<StoreKind> {
        gate.with_stores(|_, stores| Ok(checkup::try_store(&stores.vault, &random::short_id())?))
            .await
    }
}

impl Handler for MoveToKeyring {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(keyring::move_in).await
    }
}

impl Handler for FindLostRecords {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::None)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<LostRecords> {
        gate.with_stores(move |gate, stores| {
            // It writes back the records that it remembers, and those are not lost.
            servers::load_all(gate, stores);
            Ok(checkup::lost_records(&stores.home, &stores.vault, &self.also)?)
        })
        .await
    }
}

impl Handler for FindLostRows {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::None)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Option<String>> {
        gate.audit.read(Audit::loss).await
    }
}
