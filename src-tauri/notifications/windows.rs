//! Notifications as Windows toasts. A toast can be neither changed nor taken down; a click on
//! one whose question has ended matches no ticket, and approves nothing.

use notify_rust::Urgency;

use super::click::await_click;
use super::{Events, Posted, Toast};

/// The `identifier` in tauri.conf.json, which the installer gives to the Start menu shortcut.
const APP_ID: &str = "app.askfirst.tray";

pub type Ticket = u64;

pub struct Service {
    events: Events,
    posted: Ticket,
}

impl Service {
    pub(super) fn new(events: Events) -> Self {
        Self { events, posted: 0 }
    }

    pub(super) async fn post(&mut self, toast: &Toast) -> Option<Posted> {
        // An action named "default" would become a button, so the body's click has none.
        let mut note = toast.notification();
        if is_installed() {
            note.app_id(APP_ID);
        }
        if toast.asks {
            note.urgency(Urgency::Critical);
        }
        let handle = tokio::task::spawn_blocking(move || note.show().ok()).await.ok()??;
        self.posted += 1;
        await_click(handle, self.posted, self.events.clone());
        Some(Posted { ticket: self.posted, has_buttons: true })
    }

    pub async fn revise(&mut self, _: &Ticket, _: &Toast) {}

    pub async fn withdraw(&mut self, _: &Ticket) {}
}

/// Windows drops a toast whose app id no shortcut carries. A build that runs from Cargo's
/// directory has no shortcut, and keeps notify-rust's stand-in, which shows as PowerShell.
fn is_installed() -> bool {
    let program = std::env::current_exe().unwrap_or_default();
    !program.ancestors().any(|directory| directory.ends_with("target"))
}
