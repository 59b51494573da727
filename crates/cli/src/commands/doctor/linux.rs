//! Linux: asks the session bus whether notifications and a tray are there.

use std::time::Duration;

use tokio::time::timeout;
use zbus::Connection;

use super::{Check, State, tray_app};

const PATIENCE: Duration = Duration::from_secs(3);

pub(super) async fn checks() -> Vec<Check> {
    let bus = timeout(PATIENCE, Connection::session()).await.ok().and_then(Result::ok);
    let Some(bus) = bus else {
        let advice = "No desktop session is in reach. Run this in one, or answer questions with \
                      `askfirst pending` and `askfirst answer`.";
        return vec![
            tray_app(),
            State::Warning.of("notifications", advice),
            State::Warning.of("tray", advice),
        ];
    };
    vec![tray_app(), notifications(&bus).await, tray(&bus).await]
}

async fn notifications(bus: &Connection) -> Check {
    let (name, path) = (Some("org.freedesktop.Notifications"), "/org/freedesktop/Notifications");
    let reply = timeout(PATIENCE, bus.call_method(name, path, name, "GetCapabilities", &())).await;
    let abilities =
        reply.ok().and_then(|reply| reply.ok()?.body().deserialize::<Vec<String>>().ok());
    let (state, detail) = match abilities {
        Some(all) if all.iter().any(|one| one == "actions") => (State::Ok, "They have buttons."),
        Some(_) => (
            State::Warning,
            "They have no buttons here, so each question opens a window. A service such as dunst \
             has them.",
        ),
        None => (
            State::Warning,
            "No service runs, so each question opens a window. Start one, such as dunst.",
        ),
    };
    state.of("notifications", detail)
}

async fn tray(bus: &Connection) -> Check {
    let (name, path) = (Some("org.freedesktop.DBus"), "/org/freedesktop/DBus");
    let watcher = "org.kde.StatusNotifierWatcher";
    let reply =
        timeout(PATIENCE, bus.call_method(name, path, name, "NameHasOwner", &watcher)).await;
    if reply.ok().and_then(|reply| reply.ok()?.body().deserialize().ok()) == Some(true) {
        return State::Ok.of("tray", "The desktop has one.");
    }
    let advice = "The desktop has none. Start the app a second time to open its window. On GNOME, \
                  the AppIndicator extension adds a tray.";
    State::Warning.of("tray", advice)
}
