//! Trust cards, and what the person adds to one: notes, an example call, a check and a pin.

use askfirst_api::{
    Caller, Card, CheckReport, CheckServer, ExampleCall, ExampleOutcome, GetCards, Origin,
    PinServer, Pinned, SetExample, SetNotes, TryExample,
};

use super::Handler;
use super::access::{Access, Confirm, Window};
use crate::error::Result;
use crate::evidence::{self, check, notes, pin, trial};
use crate::gate::Gate;

impl Handler for GetCards {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main.unless_from(&self.origin))
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Vec<Card>> {
        let origin = self.origin.unwrap_or_else(Origin::here);
        evidence::cards(gate, self.profile, self.server, &origin).await
    }
}

impl Handler for SetNotes {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| notes::set_notes(gate, stores, &self)).await
    }
}

impl Handler for SetExample {
    fn access(&self) -> Access<Self> {
        if self.example.is_none() {
            return Access::harmless(Window::Main);
        }
        Access::widening(Window::guarded("set_example"), |request: &Self, gate, stores| {
            let (_, example) = notes::plan_example(gate, stores, request)?;
            let call = example.map(|example| {
                let ExampleCall { tool, arguments, .. } = example.call;
                format!("Each test and check would call {tool} with {arguments}")
            });
            Confirm::quoting(format!("save an example call for {}", request.server), call)
        })
        .in_profile(&self.profile)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| notes::set_example(gate, stores, &self)).await
    }
}

impl Handler for TryExample {
    fn access(&self) -> Access<Self> {
        // It calls nothing but the example, which was approved when it was saved.
        Access::harmless(Window::Main.unless_from(&self.origin))
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Option<ExampleOutcome>> {
        trial::try_example(gate, self).await
    }
}

impl Handler for CheckServer {
    fn access(&self) -> Access<Self> {
        // It calls nothing but the example, which was approved when it was saved.
        Access::harmless(Window::Main.unless_from(&self.origin))
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<CheckReport> {
        check::run(gate, self).await
    }
}

impl Handler for PinServer {
    fn access(&self) -> Access<Self> {
        let window = Window::guarded("pin_server").unless_from(&self.origin);
        Access::widening(window, |request: &Self, gate, stores| {
            let (_, Pinned { from, to, .. }, _) = pin::plan(gate, stores, request)?;
            let change = format!("{from} would become {to}.");
            Confirm::quoting(format!("pin {}", request.server), [change])
        })
        .in_profile(&self.profile)
        .unless(|request, gate, stores| {
            pin::plan(gate, stores, request).is_ok_and(|(_, pinned, _)| !pinned.applied)
        })
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Pinned> {
        gate.with_stores(move |gate, stores| pin::apply(gate, stores, self)).await
    }
}
