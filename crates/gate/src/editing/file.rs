//! The one way in which the gate changes a profile's file. What it writes counts as accepted, so it
//! never carries along an outside edit that the person has not seen.

use askfirst_core::names::ProfileName;
use askfirst_store::profiles::edit::Draft;

use super::failed;
use crate::gate::Gate;

impl Gate {
    /// For an edit that the person has agreed to.
    pub(crate) fn edit_profile(
        &self,
        name: &ProfileName,
        edit: impl FnOnce(&mut Draft),
    ) -> Result<(), String> {
        let mut draft = self.open_accepted(name)?;
        let before = draft.text();
        edit(&mut draft);
        if draft.text() == before { Ok(()) } else { self.save_accepted(name, &draft) }
    }

    pub(super) fn open_accepted(&self, name: &ProfileName) -> Result<Draft, String> {
        let accepted = self.accepted_profile(name)?;
        let draft = Draft::open(&self.home, name).map_err(failed)?;
        if draft.profile().map_err(failed)? != accepted.profile {
            return Err(format!(
                "An edit of the profile {name} waits for you. Decide on it first."
            ));
        }
        Ok(draft)
    }

    /// Saves a draft from [`Self::open_accepted`], so that it does not wait for the person again.
    pub(super) fn save_accepted(&self, name: &ProfileName, draft: &Draft) -> Result<(), String> {
        draft.save().map_err(failed)?;
        if self.person_rules()? {
            self.store_accepted(name, &draft.text())?;
        }
        self.accepted_profile(name).map(drop)
    }
}
