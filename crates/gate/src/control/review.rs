//! Decides a server's first listing and its changes.

use askfirst_api::{Acknowledge, Caller, Page, Review, ReviewVerdict};
use askfirst_core::names::ToolName;
use askfirst_core::terms::Assessment;
use askfirst_core::text;

use super::Handler;
use super::access::{Access, Confirm, Window};
use crate::acknowledge::{self, Due};
use crate::error::Result;
use crate::gate::Gate;
use crate::key::Key;
use crate::stores::Stores;

impl Handler for Review {
    fn access(&self) -> Access<Self> {
        let ids = self.changes.iter().map(ToString::to_string).collect();
        let window = Window::DecidingChanges(Key::new(&self.profile, &self.server), ids);
        if self.verdict == ReviewVerdict::Block {
            return Access::harmless(window);
        }
        Access::widening(window, |Self { profile, server, .. }, _, _| {
            Ok(Confirm::On(Page::Changes { profile: profile.clone(), server: server.clone() }))
        })
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| {
            let key = Key::new(&self.profile, &self.server);
            acknowledge::by_id(gate, stores, &key, &self.changes, self.verdict)
        })
        .await
    }
}

impl Handler for Acknowledge {
    fn access(&self) -> Access<Self> {
        Access::widening(Window::None, describe).in_profile(&self.profile).unless(
            |request, gate, stores| {
                due(request, gate, stores)
                    .is_ok_and(|due| due.baseline.is_empty() && due.changes.is_empty())
            },
        )
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Vec<ToolName>> {
        gate.with_stores(move |gate, stores| {
            let key = Key::new(&self.profile, &self.server);
            acknowledge::by_name(gate, stores, &key, &self.tools, self.keep_wording)
        })
        .await
    }
}

fn due(request: &Acknowledge, gate: &Gate, stores: &Stores) -> Result<Due> {
    acknowledge::due(gate, stores, &Key::new(&request.profile, &request.server), &request.tools)
}

fn describe(request: &Acknowledge, gate: &Gate, stores: &Stores) -> Result<Confirm> {
    let Due { baseline, changes } = due(request, gate, stores)?;
    let (profile, server) = (request.profile.clone(), request.server.clone());
    if !changes.is_empty() {
        return Ok(Confirm::On(Page::Changes { profile, server }));
    }
    let can = |Assessment { tool, effects, .. }: &Assessment| {
        format!("{} can {}.", text::line(tool.name().as_str(), 64), effects.abilities())
    };
    let wants = format!("accept the tools of {server}");
    // Held by digest, so that a change that comes before the click is no part of it.
    let changes = baseline.iter().map(|tool| tool.tool.digest()).collect();
    let review = Review { profile, server, changes, verdict: ReviewVerdict::Accept };
    let details = baseline.iter().map(can).collect();
    Ok(Confirm::Command { wants, details, instead: Some(Box::new(review.into())) })
}
