//! Adds a further edit to a plan, so that each file still has one diff and one backup.

use crate::backups::{Backups, Pair};
use crate::{Change, Config, Editor, Place, Plan, Result, unprotect};

impl Plan {
    /// The file as this plan would leave it. One that does not exist is empty.
    pub fn outcome(&self, place: &Place) -> Result<Config> {
        match self.position(place) {
            Some(index) => Ok(self.changes[index].after.clone()),
            None => Config::read_or_empty(place),
        }
    }

    fn position(&self, place: &Place) -> Option<usize> {
        self.changes.iter().position(|it| it.before.place.is_same_file(place))
    }

    /// A file is found at fault once, however many edits it was to have.
    pub(crate) fn note_failure(&mut self, outcome: Result<()>) {
        let error = outcome.err().filter(|error| !self.errors.contains(error));
        self.errors.extend(error);
    }
}

impl Editor<'_> {
    /// `before` is the file's [`Plan::outcome`] so far.
    pub(crate) fn amend<'p>(
        &self,
        plan: &'p mut Plan,
        before: Config,
        after: Config,
    ) -> Result<&'p mut Change> {
        let index = match plan.position(&before.place) {
            Some(index) => index,
            None => {
                let earlier = Backups::new(&self.directory, &before.place).pair();
                let unprotected = unprotect::restored(
                    &before,
                    earlier.as_ref(),
                    &[],
                    unprotect::Extent::Everything,
                )?
                .0;
                let pair = Some(Pair { unprotected, protected: after.clone() });
                plan.changes.push(Change { pair, ..Change::new(before, after.clone()) });
                plan.changes.len() - 1
            }
        };
        let change = &mut plan.changes[index];
        if let Some(pair) = &mut change.pair {
            pair.protected = after.clone();
        }
        change.shown.clone_from(&after.text);
        change.after = after;
        Ok(change)
    }
}
