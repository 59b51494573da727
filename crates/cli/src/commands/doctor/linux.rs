//! Linux: asks the session bus whether notifications and a tray are there.

use std::time::Duration;

use askfirst_api::Notifications;
use tokio::time::timeout;
use zbus::Connection;

use super::{Check, State, desktop};

const PATIENCE: Duration = Duration::from_secs(3);
const NO_SESSION: &str = "No desktop session is in reach. Run this in one, or answer questions \
                          with `askfirst pending` and `askfirst answer`.";

async fn session() -> Option<Connection> {
    timeout(PATIENCE, Connection::session()).await.ok()?.ok()
}

pub(super) async fn notifications() -> Check {
    let Some(bus) = session().await else { return State::Warning.of("notifications", NO_SESSION) };
    let (name, path) = (Some("org.freedesktop.Notifications"), "/org/freedesktop/Notifications");
    let reply = timeout(PATIENCE, bus.call_method(name, path, name, "GetCapabilities", &())).await;
    let abilities =
        reply.ok().and_then(|reply| reply.ok()?.body().deserialize::<Vec<String>>().ok());
    desktop::notifications(match abilities {
        Some(all) if all.iter().any(|one| one == "actions") => Notifications::Working,
        Some(_) => Notifications::NoButtons,
        None => Notifications::NoService,
    })
}

pub(super) async fn tray() -> Check {
    let Some(bus) = session().await else { return State::Warning.of("tray", NO_SESSION) };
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
