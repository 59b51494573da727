//! Notifications through the session bus.
//!
//! notify-rust describes each notification, but it travels on a connection of our own. A service
//! reports a click only to the connection that posted, and notify-rust keeps its connection to
//! itself and takes a click from any sender.

use std::collections::HashMap;

use askfirst_api::Notifications;
use futures_lite::StreamExt as _;
use notify_rust::Urgency;
use parking_lot::Mutex;
use tauri::image::Image;
use zbus::message::Type;
use zbus::names::OwnedUniqueName;
use zbus::zvariant::Value;
use zbus::{Connection, MatchRule, Message, MessageStream};

use super::room::on_one_line;
use super::toast::BODY;
use super::{Event, Events, Posted, Toast};

const SERVICE: &str = "org.freedesktop.Notifications";
const PATH: &str = "/org/freedesktop/Notifications";
const BUS: &str = "org.freedesktop.DBus";
/// The package's, by which the desktop's settings know the app.
const DESKTOP_ENTRY: &str = "Askfirst";
const CLOSED_BY_PERSON: u32 = 2;
const ICON: Image = tauri::include_image!("icons/32x32.png");

/// The desktop's leave to raise one window, which came with a click on a notification.
static ACTIVATION_TOKEN: Mutex<Option<String>> = Mutex::new(None);

/// The bus itself stamps each message with its sender and never reuses a name, so a signal
/// from any program but the one that took the notification matches no ticket.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ticket {
    service: OwnedUniqueName,
    id: u32,
}

impl Ticket {
    fn from(message: &Message, id: u32) -> Option<Self> {
        Some(Self { service: message.header().sender()?.to_owned().into(), id })
    }
}

pub struct Service {
    events: Events,
    /// The connection, and the task that listens on it until it breaks.
    bus: Option<(Connection, tokio::task::JoinHandle<()>)>,
}

impl Service {
    pub(super) fn new(events: Events) -> Self {
        Self { events, bus: None }
    }

    pub(super) async fn state(&mut self) -> Notifications {
        let Ok(bus) = Connection::session().await else { return Notifications::NoService };
        match abilities(&bus, SERVICE).await {
            Some(all) if all.iter().any(|one| one == "actions") => Notifications::Working,
            Some(_) => Notifications::NoButtons,
            None => Notifications::NoService,
        }
    }

    pub(super) async fn post(&mut self, toast: &Toast) -> Option<Posted> {
        self.notify(SERVICE, 0, toast, urgency(toast)).await
    }

    pub async fn revise(&mut self, ticket: &Ticket, toast: &Toast) {
        self.notify(&ticket.service, ticket.id, toast, urgency(toast)).await;
    }

    /// GNOME shows one banner at a time, and keeps it up for as long as the person sits still. So
    /// there, news must go from the screen to the list before a question can be seen.
    pub(super) async fn shelve(&mut self, ticket: &Ticket, news: &Toast) -> Option<Posted> {
        if !is_gnome(&self.connect().await.ok()?, &ticket.service).await {
            return None;
        }
        self.withdraw(ticket).await;
        self.notify(&ticket.service, 0, news, Urgency::Low).await
    }

    pub async fn withdraw(&mut self, ticket: &Ticket) {
        if let Some((bus, _)) = &self.bus {
            let to = Some(ticket.service.as_str());
            let _ = bus.call_method(to, PATH, Some(SERVICE), "CloseNotification", &ticket.id).await;
        }
    }

    async fn notify(
        &mut self,
        to: &str,
        replaces: u32,
        toast: &Toast,
        urgency: Urgency,
    ) -> Option<Posted> {
        let bus = self.connect().await.ok()?;
        let abilities = abilities(&bus, to).await?;
        let can = |ability: &str| abilities.iter().any(|listed| listed == ability);

        let mut note = toast.notification();
        note.action(BODY, "Open");
        if !can("actions") {
            note.actions.clear();
        }
        if is_gnome(&bus, to).await {
            note.body = on_one_line(&note.body);
        }
        if can("body-markup") {
            note.body = escape(&note.body);
        }
        let (width, height) = (ICON.width() as i32, ICON.height() as i32);
        let pixels = (width, height, width * 4, true, 8, 4, ICON.rgba().to_vec());
        let mut hints = HashMap::from([
            ("image-data", Value::from(pixels)),
            ("desktop-entry", Value::from(DESKTOP_ENTRY)),
            ("urgency", Value::from(urgency as u8)),
        ]);
        if toast.asks {
            hints.insert("sound-name", Value::from("dialog-question"));
            // GNOME would take it down as soon as any window of the app's gets the keyboard.
            hints.insert("resident", Value::from(true));
        }
        let timeout = i32::from(note.timeout);
        let arguments = (
            note.appname,
            replaces,
            note.icon,
            note.summary,
            note.body,
            note.actions,
            hints,
            timeout,
        );
        let reply =
            bus.call_method(Some(to), PATH, Some(SERVICE), "Notify", &arguments).await.ok()?;
        let ticket = Ticket::from(&reply, reply.body().deserialize().ok()?)?;
        Some(Posted { ticket, has_buttons: can("actions") })
    }

    async fn connect(&mut self) -> zbus::Result<Connection> {
        if let Some((bus, listener)) = &self.bus
            && !listener.is_finished()
        {
            return Ok(bus.clone());
        }
        let bus = Connection::session().await?;
        let signals = || MatchRule::builder().msg_type(Type::Signal);
        let clicks = signals().interface(SERVICE)?.path(PATH)?.build();
        let owners = signals().sender(BUS)?.member("NameOwnerChanged")?.arg(0, SERVICE)?.build();
        let clicks = MessageStream::for_match_rule(clicks, &bus, None).await?;
        let owners = MessageStream::for_match_rule(owners, &bus, None).await?;
        let listener = tokio::spawn(listen(clicks.or(owners), self.events.clone()));
        self.bus = Some((bus.clone(), listener));
        Ok(bus)
    }
}

pub fn take_activation_token() -> Option<String> {
    ACTIVATION_TOKEN.lock().take()
}

/// No service here asks for the person's leave.
pub async fn ask_permission() {}

/// GNOME hides all but a critical one after four seconds, and shows no other under Do Not Disturb.
fn urgency(toast: &Toast) -> Urgency {
    if toast.asks { Urgency::Critical } else { Urgency::Normal }
}

async fn abilities(bus: &Connection, to: &str) -> Option<Vec<String>> {
    let reply = bus.call_method(Some(to), PATH, Some(SERVICE), "GetCapabilities", &()).await;
    reply.ok()?.body().deserialize().ok()
}

async fn is_gnome(bus: &Connection, to: &str) -> bool {
    let reply = bus.call_method(Some(to), PATH, Some(SERVICE), "GetServerInformation", &()).await;
    let about =
        reply.and_then(|reply| reply.body().deserialize::<(String, String, String, String)>());
    about.is_ok_and(|(name, ..)| name == "gnome-shell")
}

async fn listen(
    mut signals: impl futures_lite::Stream<Item = zbus::Result<Message>> + Unpin,
    events: Events,
) {
    while let Some(Ok(signal)) = signals.next().await {
        if let Some(event) = event(&signal) {
            let _ = events.send(event);
        }
    }
    let _ = events.send(Event::ServiceStopped);
}

fn event(signal: &Message) -> Option<Event> {
    let (header, body) = (signal.header(), signal.body());
    match header.member()?.as_str() {
        "ActionInvoked" => {
            let (id, key): (u32, String) = body.deserialize().ok()?;
            Some(Event::Clicked(Ticket::from(signal, id)?, key))
        }
        "NotificationClosed" => {
            let (id, reason): (u32, u32) = body.deserialize().ok()?;
            let ticket = Ticket::from(signal, id)?;
            Some(if reason == CLOSED_BY_PERSON {
                Event::Dismissed(ticket)
            } else {
                Event::Lost(ticket)
            })
        }
        // It comes just before the click. A forged one can only fail to raise a window.
        "ActivationToken" => {
            let (_id, token): (u32, String) = body.deserialize().ok()?;
            *ACTIVATION_TOKEN.lock() = Some(token).filter(|token| !token.contains('\0'));
            None
        }
        "NameOwnerChanged" if header.sender()?.as_str() == BUS => {
            let (_name, before, _now): (String, String, String) = body.deserialize().ok()?;
            Some(if before.is_empty() { Event::ServiceStarted } else { Event::ServiceStopped })
        }
        _ => None,
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_in_a_body_stays_text() {
        assert_eq!(super::escape("<b>a&amp;b</b>"), "&lt;b&gt;a&amp;amp;b&lt;/b&gt;");
    }
}
