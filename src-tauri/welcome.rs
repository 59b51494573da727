//! Opens the welcome at the first start.

use askfirst_api::{Caller, GetHosts, GetWelcome, Page};
use askfirst_gate::Service;

use crate::action::{Action, Actions};

/// With no host on this machine there is nothing to protect, and no reason to open a window.
pub async fn offer(gate: Service, actions: Actions) {
    if gate.ask(Caller::Person, GetWelcome {}).await == Ok(true)
        && let Ok(hosts) = gate.ask(Caller::Person, GetHosts { origin: None }).await
        && hosts.iter().any(|host| host.found)
    {
        actions.send(Action::Open(Page::Home));
    }
}
