//! Plans putting Askfirst's hook into hosts' files.

use crate::backups::Backups;
use crate::hook::{self, Line};
use crate::{Editor, Place, Plan, Result, Shim};

impl Editor<'_> {
    /// `places` are [`crate::Machine::hook_place`]s. A hook that is there keeps its home and its
    /// profile, as an entry does.
    pub fn install_hooks(&self, plan: &mut Plan, places: &[Place], shim: &Shim) {
        for place in places {
            let outcome = self.install_hook(plan, place, shim);
            plan.note_failure(outcome);
        }
    }

    fn install_hook(&self, plan: &mut Plan, place: &Place, shim: &Shim) -> Result<()> {
        let Some(hooks) = place.host.hooks() else { return Ok(()) };
        let before = plan.outcome(place)?;
        if hooks.own_name.is_some() {
            plan.warnings.extend(before.encoding_warning().map(|it| (place.path.clone(), it)));
        }
        let mut line = hook::line_in(&before).unwrap_or_else(|| Line::new(shim, place.host));
        if line.is_stranded() {
            line.program = shim.command();
        }
        let after = hook::added(&before, hooks, &line, self.machine.system)?;
        if after.value != before.value {
            self.amend(plan, before, after)?;
        }
        Ok(())
    }

    /// Whether the hook was in this file when Askfirst last wrote it.
    pub fn has_hooked(&self, place: &Place) -> bool {
        let pair = Backups::new(&self.directory, place).pair();
        pair.is_some_and(|pair| hook::line_in(&pair.protected).is_some())
    }
}
