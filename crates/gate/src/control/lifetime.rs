//! The gate as a whole: pausing, quitting, its window, and who may approve.

use askfirst_api::{
    Caller, EndWelcome, GetWelcome, Notice, Page, Quit, SetPaused, SetTerminalApproval, ShowWindow,
};

use super::Handler;
use super::access::{Access, Confirm, Window};
use crate::error::Result;
use crate::gate::Gate;
use crate::inbox::About;
use crate::servers;
use crate::tasks::Stop;

impl Handler for SetPaused {
    fn access(&self) -> Access<Self> {
        if self.paused {
            return Access::harmless(Window::Main);
        }
        Access::widening(Window::guarded("set_paused"), |_, _, _| {
            Confirm::command("end the pause", Vec::new())
        })
        .unless(|_, gate, _| !gate.sessions.is_paused())
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        // Before it is stored, so that a pause holds at once.
        gate.sessions.set_paused(self.paused);
        let decision = if self.paused { "paused" } else { "resumed" };
        tracing::info!("the gate was {decision}");
        gate.audit.note_profile(&Default::default(), "pause", decision, "");
        gate.with_stores(|gate, stores| {
            let paused = gate.sessions.is_paused();
            gate.settings.change(stores, |home| home.paused = paused)
        })
        .await
    }
}

impl Handler for SetTerminalApproval {
    fn access(&self) -> Access<Self> {
        if !self.allowed {
            return Access::harmless(Window::Main);
        }
        // Never a held command: one click must not hand every later decision to commands.
        Access::widening(Window::guarded("set_terminal_approval"), |_, _, _| {
            Ok(Confirm::On(Page::Home))
        })
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| {
            gate.profiles.set_terminal_approval(stores, self.allowed)
        })
        .await
    }
}

impl Handler for ShowWindow {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::None)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        let edit = gate.inbox.list().into_iter().find(|it| matches!(it.about, About::Edit(_)));
        gate.events.notify(Notice::Show { page: edit.map_or(Page::Home, |edit| edit.page()) });
        Ok(())
    }
}

impl Handler for Quit {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.tasks.stop(Stop::Quit);
        Ok(())
    }
}

impl Handler for GetWelcome {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<bool> {
        // Somebody who already has servers, or something broken, needs the views instead.
        Ok(!gate.settings.read(|home| home.welcomed)
            && servers::in_memory(gate).is_empty()
            && gate.events.troubles().is_empty())
    }
}

impl Handler for EndWelcome {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| {
            gate.settings.change(stores, |home| home.welcomed = true)
        })
        .await
    }
}
