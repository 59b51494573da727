//! Asks the tray app about its desktop.

use askfirst_api::{Caller, CheckDesktop, DesktopState, Tried, TryNotification};

use super::Handler;
use super::access::{Access, Window};
use crate::error::Result;
use crate::gate::Gate;

impl Handler for CheckDesktop {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Option<DesktopState>> {
        let Some(desktop) = gate.desktop.get() else { return Ok(None) };
        Ok(Some(desktop.state().await))
    }
}

impl Handler for TryNotification {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::None)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Tried> {
        let Some(desktop) = gate.desktop.get() else { return Ok(Tried::NotShown) };
        tokio::select! {
            tried = desktop.try_notification() => Ok(tried),
            () = gate.tasks.stopped() => Ok(Tried::Unanswered),
        }
    }
}
