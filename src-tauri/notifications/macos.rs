//! Notifications through macOS's user notification centre, which serves only an app bundle.
//!
//! Outside a bundle nothing is posted and the window opens instead. The older interface is no
//! way round that: a click on the title of its drop-down returns the first action, an approval.

use notify_rust::NotificationId;

use super::click::await_click;
use super::{Events, Posted, Toast};

/// The notification's identifier.
pub type Ticket = String;

pub struct Service {
    events: Events,
}

impl Service {
    pub(super) fn new(events: Events) -> Self {
        Self { events }
    }

    pub(super) async fn post(&mut self, toast: &Toast) -> Option<Posted> {
        notify_rust::check_bundle().ok()?;
        if !notify_rust::request_auth().await.ok()? {
            return None;
        }
        let note = toast.notification();
        let handle = tokio::task::spawn_blocking(move || note.show().ok()).await.ok()??;
        let NotificationId::Mac(ticket) = handle.id() else { return None };
        await_click(handle, ticket.clone(), self.events.clone());
        Some(Posted { ticket, has_buttons: true })
    }

    /// Posting again would alert the person again, so a summary keeps its first count.
    pub async fn revise(&mut self, _: &Ticket, _: &Toast) {}

    /// notify-rust closes only through the handle, which the waiting thread holds.
    pub async fn withdraw(&mut self, ticket: &Ticket) {
        mac_usernotifications::close_delivered(ticket).await;
    }
}
