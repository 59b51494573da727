//! `doctor --self-test`: tries the keyring, a notification and a click for real.

use askfirst_api::{CheckDesktop, Client, StoreKind, Tried, TryNotification, TryStore};

use super::{Check, State};
use crate::commands::Context;
use crate::{output, start};

const KEYRING: &str = "self-test, keyring";
const CLICK: &str = "self-test, notification";

/// Returns the app, having started it if no gate ran.
pub(super) async fn app(context: &Context) -> Result<Client, Check> {
    let problem = |why: String| State::Problem.of("self-test", why);
    if !matches!(context.running_gate().await, Ok(Some(_))) {
        output::warn("Starting the Askfirst app.");
        start::gate(&context.home).await.map_err(problem)?;
    }
    let gate = context.running_gate().await.map_err(|stop| problem(stop.message))?;
    match gate {
        Some(gate) if matches!(gate.ask(CheckDesktop {}).await, Ok(Some(_))) => Ok(gate),
        Some(_) | None => Err(problem(
            "It needs the Askfirst app, and the gate that runs has no desktop. End it with \
             `askfirst quit`, open the app, and run this again."
                .to_owned(),
        )),
    }
}

pub(super) async fn checks(app: &Client) -> Vec<Check> {
    output::warn("1 of 2: the keyring. If it asks you something, allow it for good.");
    let keyring = match app.ask(TryStore {}).await {
        Ok(StoreKind::File) => State::Warning
            .of(KEYRING, "It was not tried, as this home uses a file. The file works."),
        Ok(StoreKind::Keyring | StoreKind::KeyringBesideFile) => {
            State::Ok.of(KEYRING, "An entry was stored, read back and deleted.")
        }
        Err(failure) => State::Problem.of(KEYRING, failure),
    };
    output::warn("2 of 2: a notification is on its way. Read it, and press one of its buttons.");
    let click = match app.ask(TryNotification {}).await {
        Ok(tried) => click(tried),
        Err(failure) => State::Problem.of(CLICK, failure),
    };
    vec![keyring, click]
}

fn click(tried: Tried) -> Check {
    let detail = match tried {
        Tried::ReadWhole => {
            return State::Ok.of(CLICK, "You read all of it, and your click arrived.");
        }
        Tried::CutOff => {
            "Your click arrived, but the text was cut off, so a question may hide whom a call is \
             for. Click a question's text to see all of it, and please send us the report."
        }
        Tried::PutAway => {
            "It was closed without one of its buttons. Run this again, and press one."
        }
        Tried::Unanswered => {
            "No click arrived. If you saw none, turn off Do Not Disturb or Focus, or make Askfirst \
             an exception. Until then each question opens a window after 15 seconds."
        }
        Tried::NotShown => {
            "The system did not take it, so each question opens a window. See \"notifications\" above."
        }
    };
    State::Problem.of(CLICK, detail)
}
