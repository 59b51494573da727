//! Waits for a click where notify-rust offers only a blocking wait: on macOS and Windows.

use notify_rust::{NotificationHandle, NotificationResponse};

use super::toast::BODY;
use super::{Event, Events, Ticket};

pub(super) fn await_click(handle: NotificationHandle, ticket: Ticket, events: Events) {
    let report = move |response: &NotificationResponse| {
        let _ = events.send(match response {
            NotificationResponse::Default => Event::Clicked(ticket, BODY.to_owned()),
            NotificationResponse::Action(key) => Event::Clicked(ticket, key.clone()),
            NotificationResponse::Reply(_) | NotificationResponse::Closed(_) => {
                Event::Closed(ticket)
            }
        });
    };
    std::thread::spawn(move || drop(handle.wait_for_response(report)));
}
