//! Stores what the person adds to a card.

use askfirst_inspect::secrets::Mask;
use askfirst_review::Evidence;
use askfirst_review::notes::{Example, approve, check_text};

use crate::gate::Gate;
use crate::state::Key;
use askfirst_api::{ExampleCall, SetExample, SetNotes};

impl Gate {
    pub(crate) fn set_notes(&self, request: SetNotes) -> Result<(), String> {
        let SetNotes { profile, server, owner, notes } = request;
        let (mask, key) = (self.mask_of(&profile)?, self.existing(profile, server)?);
        check_notes(owner.as_deref(), notes.as_deref(), &mask)?;
        self.update(&key, |record| {
            write_notes(&mut record.evidence, owner.as_deref(), notes.as_deref());
        })
    }

    pub(crate) fn plan_example(
        &self,
        request: &SetExample,
    ) -> Result<(Key, Option<Example>), String> {
        let key = self.existing(request.profile.clone(), request.server.clone())?;
        let (mask, terms) = (self.mask_of(&key.profile)?, self.state.lock().terms(&key));
        check_notes(request.owner.as_deref(), request.notes.as_deref(), &mask)?;
        let example = |call: ExampleCall| approve(call, &terms?, &mask);
        Ok((key, request.example.clone().map(example).transpose()?))
    }

    pub(crate) fn set_example(&self, request: &SetExample) -> Result<(), String> {
        let (key, example) = self.plan_example(request)?;
        let call = example.as_ref().map(|example| example.call.clone());
        self.update(&key, |record| {
            record.evidence.example = example;
            write_notes(&mut record.evidence, request.owner.as_deref(), request.notes.as_deref());
        })?;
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
}

fn check_notes(owner: Option<&str>, notes: Option<&str>, mask: &Mask) -> Result<(), String> {
    check_text("The owner", owner.unwrap_or_default(), mask)?;
    check_text("The notes", notes.unwrap_or_default(), mask)
}

fn write_notes(evidence: &mut Evidence, owner: Option<&str>, notes: Option<&str>) {
    for (kept, written) in [(&mut evidence.owner, owner), (&mut evidence.notes, notes)] {
        if let Some(written) = written {
            *kept = written.trim().replace("\r\n", "\n");
        }
    }
}
