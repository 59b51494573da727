//! Adds findings up to a tool's effects and the reason for them.

use super::action::Finding;
use super::{Deeds, Effects};
use crate::text;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Classification {
    /// Never empty: `read` alone, or any of the others.
    pub effects: Effects,
    /// The evidence, as one short sentence.
    pub why: String,
}

#[derive(Default)]
pub(super) struct Evidence {
    pub sure: Effects,
    /// The sure findings that each brought a new effect, with where they were found.
    reasons: Vec<(&'static str, Finding)>,
    /// The first unsure finding.
    guess: Option<(&'static str, Finding)>,
    /// Of every sure finding.
    deeds: Deeds,
}

impl Evidence {
    pub(super) fn add(
        &mut self,
        source: &'static str,
        findings: impl IntoIterator<Item = Finding>,
    ) {
        for finding in findings {
            if !finding.is_sure {
                self.guess.get_or_insert((source, finding));
                continue;
            }
            self.deeds.add(&finding);
            if !finding.effects.within(self.sure) {
                self.sure = self.sure | finding.effects;
                self.reasons.push((source, finding));
            }
        }
    }

    pub(super) fn guess_first(&mut self, source: &'static str, finding: Option<Finding>) {
        self.guess = finding.map(|finding| (source, finding)).or(self.guess);
    }

    /// That `run_job` also "updates" something is no reason to think that it runs nothing.
    pub(super) fn keep_a_grave_guess(&mut self) {
        if let Some((source, guess)) = self.guess
            && !self.sure.is_consequential()
            && guess.effects.is_consequential()
        {
            self.add(source, [Finding { is_sure: true, ..guess }]);
        }
    }

    pub(super) fn best(&self) -> Effects {
        self.guess.filter(|_| self.sure.is_empty()).map_or(self.sure, |(_, guess)| guess.effects)
    }

    pub(super) fn deeds(mut self) -> Deeds {
        if let Some((_, guess)) = self.guess.filter(|_| self.sure.is_empty()) {
            self.deeds.add(&guess);
        }
        self.deeds
    }

    pub(super) fn conclude(mut self) -> Classification {
        let effects = self.best().of_one_tool();
        self.reasons.extend(self.guess.filter(|_| self.sure.is_empty()));
        self.reasons.retain(|(_, finding)| finding.effects.within(effects));
        let reasons = self.reasons.iter().map(|(source, finding)| match finding.object {
            Some(object) => format!("{source} \"{}\" with \"{object}\"", finding.word),
            None => format!("{source} \"{}\"", finding.word),
        });
        let why = match text::list(reasons) {
            none if none.is_empty() => UNPLACED.to_owned(),
            why => why,
        };
        Classification { effects, why }
    }
}

const UNPLACED: &str = "nothing in its definition says what it does";

impl Classification {
    /// False if it counts as `execute` only for want of any evidence.
    pub fn is_placed(&self) -> bool {
        self.why != UNPLACED
    }
}
