//! Checks that questions can reach the person.

use askfirst_api::{CheckDesktop, Client, Notifications, programs};

use super::{Check, State};

pub(super) async fn checks(gate: Option<&Client>) -> Vec<Check> {
    let mut checks = vec![tray_app()];
    let state = match gate {
        Some(gate) => gate.ask(CheckDesktop {}).await.ok().flatten(),
        None => None,
    };
    match &state {
        Some(state) => {
            checks.extend([notifications(state.notifications), login(state.starts_at_login)])
        }
        #[cfg(target_os = "linux")]
        None => checks.push(super::linux::notifications().await),
        #[cfg(not(target_os = "linux"))]
        None => {
            let advice =
                "Only the app can tell whether they are allowed. Open it, and run this again.";
            checks.push(State::Warning.of("notifications", advice));
        }
    }
    #[cfg(target_os = "linux")]
    checks.push(super::linux::tray().await);
    checks
}

pub(super) fn notifications(state: Notifications) -> Check {
    match state.advice() {
        Some(advice) => State::Warning.of("notifications", advice),
        None => State::Ok.of("notifications", "They are allowed, and have buttons."),
    }
}

fn login(is_on: bool) -> Check {
    let advice =
        "It is off, so the first host to connect has to start the app. Turn it on under Settings.";
    if is_on {
        State::Ok.of("start at login", "It is on.")
    } else {
        State::Warning.of("start at login", advice)
    }
}

fn tray_app() -> Check {
    if programs::app().is_ok_and(|app| app.is_file()) {
        return State::Ok.of("tray app", "It is installed.");
    }
    let advice = "It is not installed, so questions wait for `askfirst answer`. Install the app to \
                  be asked on the desktop.";
    State::Warning.of("tray app", advice)
}
