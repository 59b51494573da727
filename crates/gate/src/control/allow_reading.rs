//! Grants a new server's readers ahead of their first call.

use askfirst_api::{AllowReading, Caller};
use askfirst_core::bounds::Bounds;
use askfirst_core::effects::Effects;
use askfirst_core::grant::{Grant, Scope};

use super::Handler;
use super::access::{Access, Confirm, Window};
use crate::clock::timestamp;
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::servers;

impl Handler for AllowReading {
    fn access(&self) -> Access<Self> {
        Access::widening(Window::None, |Self { server, .. }, _, _| {
            Confirm::command(format!("always allow reading from {server}"), Vec::new())
        })
        .in_profile(&self.profile)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| {
            let key = servers::existing(gate, stores, &self.profile, &self.server)?;
            let mut readers = gate.terms.of(&key)?.reviewed_readers();
            readers.retain(|tool| self.readers.contains(&tool.digest()));
            if readers.is_empty() {
                return Err(Error::ChangedAgain(self.server));
            }
            let (bounds, granted) = (Some(Bounds::default()), Some(timestamp()));
            let grant = Grant { bounds, granted, ..Grant::new(Scope::Reading, Effects::READ) };
            gate.records.update(stores, &key, |record| {
                record.acknowledge(&readers, &[], timestamp());
                record.grants.add(grant);
            })?;
            let names: Vec<_> = readers.iter().map(|tool| tool.name().clone()).collect();
            gate.audit.note_acknowledged(&key, &names, "the answer reading");
            gate.audit.note(&key, None, "grant", "granted", "the answer reading: reading, always");
            Ok(())
        })
        .await
    }
}
