//! Windows: the notification area is always there, and the registry says whether toasts are on.

use std::process::Command;

use super::{Check, State, tray_app};

const KEY: &str = r"HKCU\Software\Microsoft\Windows\CurrentVersion\PushNotifications";

pub(super) async fn checks() -> Vec<Check> {
    let setting = Command::new("reg").args(["query", KEY, "/v", "ToastEnabled"]).output();
    let notifications = match setting {
        Ok(output) if output.stdout.trim_ascii_end().ends_with(b"0x0") => State::Warning.of(
            "notifications",
            "They are off. Turn them on under Settings, System, Notifications.",
        ),
        Ok(_) => State::Ok.of("notifications", "They are on."),
        Err(error) => {
            State::Warning.of("notifications", format!("Their setting cannot be read: {error}."))
        }
    };
    vec![tray_app(), notifications]
}
