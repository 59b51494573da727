//! The control API as a command sees it.

use askfirst_store::Home;
use serde_json::Value;

use crate::api::{Ask, Caller, Failure, Request};
use crate::gate::{Face, Gate};
use crate::protocol::{self, Purpose};
use crate::service::OpenError;

pub struct Client {
    home: Home,
    needs_gate: bool,
}

impl Client {
    /// Speaks only to a running gate. `None` if none runs.
    pub async fn running(home: &Home) -> Result<Option<Self>, Failure> {
        let called = protocol::call(home, Purpose::Control).await.map_err(Failure::new)?;
        Ok(called.map(|_| Self { home: home.clone(), needs_gate: true }))
    }

    /// Where no gate runs, this process is the gate for the length of each request.
    pub fn any(home: &Home) -> Self {
        Self { home: home.clone(), needs_gate: false }
    }

    pub async fn ask<A: Ask>(&self, request: A) -> Result<A::Reply, Failure> {
        let reply = self.send(request.into()).await?;
        serde_json::from_value(reply).map_err(|_| {
            Failure::new("The running gate is another release. Quit Askfirst and start it again.")
        })
    }

    async fn send(&self, request: Request) -> Result<Value, Failure> {
        let lost = |error| {
            Failure::new(format!("The gate stopped before it answered ({error}). Try again."))
        };
        // A second round is for a gate that started between the two looks.
        for _ in 0..2 {
            if let Some((mut inbox, mut outbox)) =
                protocol::call(&self.home, Purpose::Control).await.map_err(Failure::new)?
            {
                outbox.send(&request).await.map_err(lost)?;
                return inbox.receive().await.map_err(lost)?;
            } else if self.needs_gate {
                break;
            }
            match Gate::open(self.home.clone(), Face::Command).await {
                Ok(gate) => {
                    let reply = gate.handle(Caller::Terminal, request).await;
                    gate.close().await;
                    return reply;
                }
                Err(OpenError::AlreadyRunning) => {}
                Err(OpenError::Failed(failure)) => return Err(failure),
            }
        }
        Err(Failure::new(
            "The gate has stopped, or is not answering. Start the Askfirst app or `askfirst serve`.",
        ))
    }
}
