//! Notifications through macOS's user notification centre, which serves only an app bundle.
//!
//! Outside a bundle nothing is posted and the window opens instead. The older interface is no
//! way round that: a click on the title of its drop-down returns the first action, an approval.
//!
//! notify-rust describes each notification, and its own library for macOS sends it. notify-rust
//! can wait for a click only by blocking, which fails unless the main thread happens to be asleep.

use std::collections::BTreeMap;

use askfirst_api::Notifications;
use mac_usernotifications::{self as centre, AuthorizationStatus, NotificationSettingStatus};
use tokio::task::JoinHandle;

use super::toast::BODY;
use super::{Event, Events, Posted, Toast};

const SETTINGS: &str = "x-apple.systempreferences:com.apple.preference.notifications";

/// The notification's identifier.
pub type Ticket = String;

pub struct Service {
    events: Events,
    listeners: BTreeMap<Ticket, JoinHandle<()>>,
}

impl Service {
    pub(super) fn new(events: Events) -> Self {
        Self { events, listeners: BTreeMap::new() }
    }

    pub(super) async fn state(&mut self) -> Notifications {
        state().await
    }

    pub(super) async fn post(&mut self, toast: &Toast) -> Option<Posted> {
        let state = state().await;
        if state == Notifications::NotAsked {
            // The welcome was skipped. This question has the window, and the next one may not.
            tokio::spawn(centre::request_auth());
        }
        if state != Notifications::Working {
            return None;
        }
        let note = centre::Notification::from(&toast.notification());
        let ticket = self.send(if toast.asks { note.default_sound() } else { note }).await?;
        Some(Posted { ticket, has_buttons: true })
    }

    /// Sending again alerts the person again, so only one that is too late is replaced.
    pub async fn revise(&mut self, ticket: &Ticket, toast: &Toast) {
        if toast.is_late {
            self.stop_listening(ticket);
            self.send(centre::Notification::from(&toast.notification()).id(ticket)).await;
        }
    }

    pub async fn withdraw(&mut self, ticket: &Ticket) {
        self.stop_listening(ticket);
        centre::close_delivered(ticket).await;
    }

    async fn send(&mut self, note: centre::Notification) -> Option<Ticket> {
        let sent = note.send().await.ok()?;
        let ticket = sent.notification_id().to_owned();
        let (events, own) = (self.events.clone(), ticket.clone());
        let listen = async move {
            let _ = events.send(match sent.response().await {
                Ok(response) if response.is_default_action() => {
                    Event::Clicked(own, BODY.to_owned())
                }
                Ok(response) if response.is_dismiss_action() => Event::Dismissed(own),
                Ok(response) if response.is_timed_out() => Event::Lost(own),
                Ok(response) => Event::Clicked(own, response.action_identifier),
                // Its successor has taken over.
                Err(_) => return,
            });
        };
        self.listeners.insert(ticket.clone(), tokio::spawn(listen));
        Some(ticket)
    }

    fn stop_listening(&mut self, ticket: &Ticket) {
        if let Some(listener) = self.listeners.remove(ticket) {
            listener.abort();
        }
    }
}

async fn state() -> Notifications {
    let Ok(settings) = centre::get_notification_settings().await else {
        return Notifications::NoBundle;
    };
    match (settings.authorization_status, settings.alert_enabled) {
        (AuthorizationStatus::NotDetermined, _) => Notifications::NotAsked,
        (AuthorizationStatus::Authorized, NotificationSettingStatus::Enabled) => {
            Notifications::Working
        }
        _ => Notifications::Refused,
    }
}

/// macOS puts it to the person once. After that, only its settings can change the answer.
pub async fn ask_permission() {
    if state().await == Notifications::NotAsked {
        tokio::spawn(centre::request_auth());
    } else {
        let _ = open::that_detached(SETTINGS);
    }
}
