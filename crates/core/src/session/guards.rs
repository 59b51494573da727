//! Gathers what makes a call ask whatever its grant, and says it to the person.

use askfirst_inspect::relay::without_choices;
use askfirst_inspect::secrets::Sought;

use super::calls::{Call, json};
use super::{Reached, Session};
use crate::consent::Guard;
use crate::coverage::Coverage;
use crate::terms::{Assessment, Terms};
use crate::text;

impl Session {
    /// The gravest first.
    pub(super) fn guards(
        &self,
        call: &Call,
        tool: &Assessment,
        coverage: &Coverage<'_>,
    ) -> Vec<Guard> {
        let Some(own) = &call.inspection else { return Vec::new() };
        let guards = [
            (Guard::MovesMasked, own.carried.moves().is_some()),
            (Guard::ChangesHost, matches!(own.reached(), Some(Reached::HostFile(_)))),
            (Guard::CarriesSecret, self.carries_secret(call, tool)),
        ];
        let guards = guards.into_iter().filter_map(|(guard, holds)| holds.then_some(guard));
        guards.chain(coverage.guards(call.aims(), self.alert().is_some())).collect()
    }

    fn carries_secret(&self, call: &Call, tool: &Assessment) -> bool {
        let holds_one = |arguments| self.mask.arguments(arguments, Sought::STRONG).is_some();
        self.mask.knows_strong()
            && holds_one(call.arguments())
            && holds_one(json(without_choices(call.arguments(), tool.tool.json()).as_bytes()))
    }

    pub(super) fn explain(&self, guard: Guard, call: &Call, terms: &Terms) -> String {
        let inspection = call.inspection.as_ref();
        match guard {
            Guard::MovesMasked => {
                let sentence = inspection.and_then(|own| own.carried.moves());
                self.mask.text(&sentence.unwrap_or_default()).into_owned()
            }
            Guard::ChangesHost => {
                let path = match inspection.and_then(|own| own.reached()) {
                    Some(Reached::HostFile(path)) => text::line(&self.mask.text(path), 300),
                    Some(Reached::Nothing | Reached::Home) | None => "a file".to_owned(),
                };
                format!("It may change {path}, which tells an AI app what programs to run.")
            }
            Guard::CarriesSecret => {
                "This call carries one of your secrets, shown here as [masked].".to_owned()
            }
            Guard::FillsPassword => "It sets or enters a password.".to_owned(),
            Guard::SendsCard => "It sends what looks like a payment card's number.".to_owned(),
            Guard::NewSource => "It passes on text that was read somewhere else.".to_owned(),
            Guard::OutsideProfile => {
                let outside = call.aims().targets.iter().filter(|own| terms.rules.excludes(own));
                let names = text::names(outside.map(|own| own.shown(&self.user)), 3);
                format!("Your rules for {} leave out {names}.", self.server)
            }
            Guard::AfterFlaggedResult => self.alert().map(|own| own.sentence()).unwrap_or_default(),
        }
    }
}
