//! The control API as a command sees it.

use std::pin::Pin;

use serde_json::Value;

use crate::failure::Failure;
use crate::home::Home;
use crate::protocol::{self, Purpose};
use crate::requests::{Ask, Request};

/// What the gate's entry points return. An `async fn` is compiled, with all that it awaits, in each
/// program that awaits it and at that program's level of optimisation. Boxed, it is compiled once.
pub type Boxed<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Answers a request where no gate runs. It yields `None` if a gate has started after all.
pub type StandIn = fn(Home, Request) -> Boxed<'static, Option<Result<Value, Failure>>>;

pub struct Client {
    home: Home,
    stand_in: Option<StandIn>,
}

impl Client {
    /// Speaks only to a running gate. `None` if none runs.
    pub async fn running(home: &Home) -> Result<Option<Self>, Failure> {
        let called = protocol::call(home, Purpose::Control).await.map_err(Failure::new)?;
        Ok(called.map(|_| Self { home: home.clone(), stand_in: None }))
    }

    /// Speaks to a running gate, or else to the stand-in.
    pub fn any(home: &Home, stand_in: StandIn) -> Self {
        Self { home: home.clone(), stand_in: Some(stand_in) }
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
            }
            let Some(stand_in) = self.stand_in else { break };
            if let Some(reply) = stand_in(self.home.clone(), request.clone()).await {
                return reply;
            }
        }
        Err(Failure::new(
            "The gate has stopped, or is not answering. Start the Askfirst app or `askfirst serve`.",
        ))
    }
}
