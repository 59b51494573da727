//! macOS: the menu bar is always there, and notifications need the app bundle.

use super::{Check, State, tray_app};

pub(super) async fn checks() -> Vec<Check> {
    let own = std::env::current_exe().and_then(|own| own.canonicalize()).unwrap_or_default();
    let notifications = if own.parent().is_some_and(|folder| folder.ends_with("Contents/MacOS")) {
        let advice = "The app can send them. If none appears, allow Askfirst under System \
                      Settings, Notifications.";
        State::Ok.of("notifications", advice)
    } else {
        let advice = "They need the app bundle, so each question opens a window. Install \
                      Askfirst from its disk image.";
        State::Warning.of("notifications", advice)
    };
    vec![tray_app(), notifications]
}
