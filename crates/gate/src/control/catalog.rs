//! Adds a server from the catalog: first its card, then the server with its readers, then the
//! tools that the person picks.

use askfirst_api::{AddEntry, Caller, Card, CatalogEntry, GetCatalog, PickTools, PreviewEntry};

use super::Handler;
use super::access::{Access, Confirm, Window};
use crate::error::Result;
use crate::evidence::catalog;
use crate::gate::Gate;

impl Handler for GetCatalog {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, _: &Gate, _: Caller) -> Result<Vec<CatalogEntry>> {
        Ok(catalog::entries())
    }
}

impl Handler for PreviewEntry {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Card> {
        catalog::preview(gate, self).await
    }
}

impl Handler for AddEntry {
    fn access(&self) -> Access<Self> {
        Access::widening(Window::guarded("add_entry"), |request: &Self, gate, stores| {
            let settings = catalog::plan(gate, stores, request)?;
            let words = settings.command.into_iter().chain(settings.args).chain(settings.url);
            let line = words.collect::<Vec<_>>().join(" ");
            let details = [line, "Only the tools that read would be listed.".to_owned()];
            Confirm::quoting(format!("add {} from the catalog", request.name), details)
        })
        .in_profile(&self.profile)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| catalog::add(gate, stores, &self)).await
    }
}

impl Handler for PickTools {
    fn access(&self) -> Access<Self> {
        Access::widening(Window::guarded("pick_tools"), |request: &Self, _, _| {
            let writing = "Its sandbox would let it change the folders that it may read.";
            let writing = request.may_write.then(|| writing.to_owned());
            let details = writing.into_iter().chain(request.tools.iter().map(ToString::to_string));
            let wants = format!("show and accept these tools of {}", request.server);
            Confirm::quoting(wants, details)
        })
        .in_profile(&self.profile)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| catalog::pick_tools(gate, stores, self)).await
    }
}
