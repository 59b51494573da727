//! Stores what the person adds to a card.

use askfirst_core::evidence::notes::{Example, check_text};
use askfirst_core::mask::Mask;
use askfirst_core::names::ProfileName;

use crate::api::{ExampleCall, SetExample, SetNotes};
use crate::gate::Gate;
use crate::state::Key;

impl Gate {
    pub(crate) fn set_notes(&self, request: SetNotes) -> Result<(), String> {
        let SetNotes { profile, server, owner, notes } = request;
        let (mask, key) = (self.stored_mask(&profile)?, self.existing(profile, server)?);
        for (what, written) in [("The owner", &owner), ("The notes", &notes)] {
            check_text(what, written.as_deref().unwrap_or_default(), &mask)?;
        }
        self.update(&key, |record| {
            let evidence = &mut record.evidence;
            for (kept, written) in [(&mut evidence.owner, owner), (&mut evidence.notes, notes)] {
                written
                    .into_iter()
                    .for_each(|written| *kept = written.trim().replace("\r\n", "\n"));
            }
        })
    }

    pub(crate) fn plan_example(
        &self,
        request: &SetExample,
    ) -> Result<(Key, Option<Example>), String> {
        let key = self.existing(request.profile.clone(), request.server.clone())?;
        let (mask, terms) = (self.stored_mask(&key.profile)?, self.state.lock().terms(&key));
        let example = |call: ExampleCall| Example::new(call, &terms?, &mask);
        Ok((key, request.example.clone().map(example).transpose()?))
    }

    pub(crate) fn set_example(&self, request: &SetExample) -> Result<(), String> {
        let (key, example) = self.plan_example(request)?;
        let call = example.as_ref().map(|example| example.call.clone());
        self.update(&key, |record| record.evidence.example = example)?;
        if let Some(ExampleCall { tool, arguments, .. }) = call {
            self.journal(
                &key,
                Some(&tool),
                "grant",
                "granted",
                &format!("The example call: {arguments}"),
            );
        }
        Ok(())
    }

    fn stored_mask(&self, profile: &ProfileName) -> Result<Mask, String> {
        self.check_profile_exists(profile)?;
        Ok(Mask::new(self.secrets(profile)?.values()))
    }
}
