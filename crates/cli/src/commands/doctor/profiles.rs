//! Checks each profile's file, and that its rules are under names that servers have.

use askfirst_api::Client;
use askfirst_api::{GetStrayRules, Origin};
use askfirst_store::profiles;

use super::{Check, State};
use crate::commands::Context;

pub(super) async fn checks(context: &Context) -> Vec<Check> {
    let names = match profiles::list(&context.home) {
        Ok(names) => names,
        Err(error) => return vec![State::Problem.of("profiles", error)],
    };
    let request = GetStrayRules { origin: Some(Origin::here()) };
    let strays = Client::any(&context.home, crate::start::STAND_IN).ask(request).await;
    let check = |name| {
        let title = format!("profile {name}");
        if let Err(error) = profiles::load(&context.home, &name) {
            return vec![State::Problem.of(title, error)];
        }
        let strays = match &strays {
            Ok(strays) => strays.iter().filter(|stray| stray.profile == name),
            Err(failure) => {
                let detail = format!("The names in its rules could not be checked. {failure}");
                return vec![State::Warning.of(title, detail)];
            }
        };
        let checks: Vec<Check> = strays.map(|it| State::Warning.of(&title, &it.message)).collect();
        if checks.is_empty() { vec![State::Ok.of(title, "It has no mistake.")] } else { checks }
    };
    names.into_iter().flat_map(check).collect()
}
