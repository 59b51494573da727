//! Opens the main window at the start: for the welcome, or where nothing else would show.

use askfirst_api::{Caller, GetHosts, GetWelcome, Page};
use askfirst_gate::Service;

use crate::action::{Action, Actions};
use crate::platform;

pub async fn offer(gate: Service, actions: Actions, at_login: bool) {
    if (!at_login && platform::start_would_go_unseen().await) || is_due(&gate).await {
        actions.send(Action::Open(Page::Home));
    }
}

/// With no host on this machine there is nothing to protect, and no reason for a welcome.
async fn is_due(gate: &Service) -> bool {
    let hosts = || gate.ask(Caller::Person, GetHosts { origin: None });
    gate.ask(Caller::Person, GetWelcome {}).await == Ok(true)
        && hosts().await.is_ok_and(|hosts| hosts.iter().any(|host| host.found))
}
