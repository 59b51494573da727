//! Shows, protects and unprotects hosts.

use askfirst_api::{
    ApplyHosts, Caller, GetHosts, GetStrayRules, HostView, HostsAction, HostsApplied, HostsPlan,
    LookInPrivateFolders, PlanHosts, StrayRule,
};

use super::Handler;
use super::access::{Access, Confirm, Window};
use crate::error::Result;
use crate::gate::Gate;
use crate::protect;
use crate::run_as::RunAs;
use crate::stores::Stores;

impl Handler for GetHosts {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main.unless_from(&self.origin))
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Vec<HostView>> {
        gate.with_stores(move |gate, stores| protect::host_views(gate, stores, self.origin)).await
    }
}

impl Handler for LookInPrivateFolders {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(|gate, stores| {
            gate.settings.change(stores, |home| home.looks_in_private_folders = true)
        })
        .await?;
        gate.events.changed();
        Ok(())
    }
}

impl Handler for GetStrayRules {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main.unless_from(&self.origin))
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Vec<StrayRule>> {
        gate.with_stores(move |gate, stores| {
            protect::stray_rules(gate, stores, self.origin.as_ref())
        })
        .await
    }
}

impl Handler for PlanHosts {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main.unless_from(&self.options.origin))
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<HostsPlan> {
        gate.with_stores(move |_, stores| protect::plan(stores, &self.options)).await
    }
}

impl Handler for ApplyHosts {
    fn access(&self) -> Access<Self> {
        let window = Window::guarded(self.plan).unless_from(&self.options.origin);
        if self.options.action == HostsAction::Protect && !self.options.move_keys {
            return Access::harmless(window);
        }
        Access::widening(window, describe).unless(is_plain_file_edit)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<HostsApplied> {
        gate.with_stores(move |gate, stores| protect::apply(gate, stores, &self)).await
    }
}

fn describe(ApplyHosts { options, .. }: &ApplyHosts, _: &Gate, stores: &Stores) -> Result<Confirm> {
    let wants = match options.action {
        HostsAction::Protect => "protect servers and move their keys into the keyring",
        HostsAction::Add => "add a server to an AI app",
        HostsAction::TakeOut => "take a server out of an AI app",
        HostsAction::Unprotect => "let servers run without asking you",
    };
    Confirm::command(
        wants,
        protect::plan(stores, options)?.edits.iter().map(protect::summary).collect(),
    )
}

/// With no gate running, a command may do to a host's file what any editor could. Taking a key
/// out of the keyring is more than that.
fn is_plain_file_edit(request: &ApplyHosts, gate: &Gate, stores: &Stores) -> bool {
    let moves_no_key = |plan: HostsPlan| {
        plan.id == request.plan && plan.edits.iter().all(|edit| edit.keys.is_empty())
    };
    gate.run_as == RunAs::Command && protect::plan(stores, &request.options).is_ok_and(moves_no_key)
}
