//! Follows dark mode as the settings portal tells it, which GTK 3 does not do by itself. Tauri's
//! `dbus` feature would, but with a thread that wakes every five seconds.

use gtk::gio::{self, BusType, Cancellable, DBusCallFlags, DBusSignalFlags, SignalSubscription};
use gtk::glib::Variant;
use gtk::prelude::{GtkSettingsExt as _, ToVariant as _};

const PORTAL: &str = "org.freedesktop.portal.Desktop";
const PATH: &str = "/org/freedesktop/portal/desktop";
const SETTINGS: &str = "org.freedesktop.portal.Settings";
const COLOR_SCHEME: (&str, &str) = ("org.freedesktop.appearance", "color-scheme");
const PREFERS_DARK: u32 = 1;
const DEFAULT_TIMEOUT: i32 = -1;

/// Call it on the main thread. It follows until the result is dropped.
pub fn follow() -> Option<SignalSubscription> {
    let bus = gio::bus_get_sync(BusType::Session, Cancellable::NONE).ok()?;
    let changes = bus.subscribe_to_signal(
        Some(PORTAL),
        Some(SETTINGS),
        Some("SettingChanged"),
        Some(PATH),
        Some(COLOR_SCHEME.0),
        DBusSignalFlags::NONE,
        |signal| {
            if let Some((_, key, scheme)) = signal.parameters.get::<(String, String, Variant)>()
                && key == COLOR_SCHEME.1
            {
                apply(scheme);
            }
        },
    );
    bus.call(
        Some(PORTAL),
        PATH,
        SETTINGS,
        "Read",
        Some(&COLOR_SCHEME.to_variant()),
        None,
        DBusCallFlags::NONE,
        DEFAULT_TIMEOUT,
        Cancellable::NONE,
        |reply| {
            if let Some((scheme,)) = reply.ok().and_then(|reply| reply.get()) {
                apply(scheme);
            }
        },
    );
    Some(changes)
}

fn apply(scheme: Variant) {
    // `Read` wraps the number in one variant more than the signal does.
    let scheme = if scheme.is::<Variant>() { scheme.child_value(0) } else { scheme };
    if let (Some(scheme), Some(settings)) = (scheme.get::<u32>(), gtk::Settings::default()) {
        settings.set_gtk_application_prefer_dark_theme(scheme == PREFERS_DARK);
    }
}
