//! What the tray app can tell of the desktop that it runs on.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct DesktopState {
    pub notifications: Notifications,
    /// Unless they work: what that means, and how to mend it.
    pub advice: Option<String>,
    pub starts_at_login: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Notifications {
    Working,
    /// macOS has not yet put it to the person.
    NotAsked,
    Refused,
    NoButtons,
    NoService,
    /// macOS serves only an app.
    NoBundle,
}

impl Notifications {
    pub fn advice(self) -> Option<String> {
        let settings = if cfg!(target_os = "macos") {
            "System Settings, Notifications, Askfirst"
        } else {
            "Settings, System, Notifications"
        };
        let (state, fix) = match self {
            Self::Working => return None,
            Self::NotAsked => ("are not allowed yet", "Allow them in Askfirst's window".to_owned()),
            Self::Refused => ("are off", format!("Turn them on under {settings}")),
            Self::NoButtons => {
                ("have no buttons here", "A service such as dunst has them".to_owned())
            }
            Self::NoService => {
                ("cannot be shown here", "Start a service for them, such as dunst".to_owned())
            }
            Self::NoBundle => ("need the app", "Install Askfirst from its disk image".to_owned()),
        };
        Some(format!("Notifications {state}, so each question opens a window. {fix}."))
    }
}

/// What came of the self-test's notification.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Tried {
    ReadWhole,
    CutOff,
    /// It was closed, or clicked anywhere but on a button.
    PutAway,
    Unanswered,
    NotShown,
}
