//! Stores what the person adds to a card.

use askfirst_api::{ExampleCall, SetExample, SetNotes};
use askfirst_inspect::secrets::Mask;
use askfirst_review::Evidence;
use askfirst_review::notes::{Example, approve, check_text};

use crate::error::{EvidenceError, Result};
use crate::gate::Gate;
use crate::key::Key;
use crate::servers;
use crate::stores::Stores;

pub fn set_notes(gate: &Gate, stores: &Stores, request: &SetNotes) -> Result<()> {
    let SetNotes { profile, server, owner, notes } = request;
    let (mask, key) =
        (gate.secrets.mask(stores, profile)?, servers::existing(gate, stores, profile, server)?);
    check_notes(owner.as_deref(), notes.as_deref(), &mask)?;
    gate.records.update(stores, &key, |record| {
        write_notes(&mut record.evidence, owner.as_deref(), notes.as_deref());
    })
}

pub fn plan_example(
    gate: &Gate,
    stores: &Stores,
    request: &SetExample,
) -> Result<(Key, Option<Example>)> {
    let key = servers::existing(gate, stores, &request.profile, &request.server)?;
    let (mask, terms) = (gate.secrets.mask(stores, &key.profile)?, gate.terms.of(&key));
    check_notes(request.owner.as_deref(), request.notes.as_deref(), &mask)?;
    let example = |call: ExampleCall| -> Result<Example> {
        Ok(approve(call, &terms?, &mask).map_err(EvidenceError::invalid)?)
    };
    Ok((key, request.example.clone().map(example).transpose()?))
}

pub fn set_example(gate: &Gate, stores: &Stores, request: &SetExample) -> Result<()> {
    let (key, example) = plan_example(gate, stores, request)?;
    let call = example.as_ref().map(|example| example.call.clone());
    gate.records.update(stores, &key, |record| {
        record.evidence.example = example;
        write_notes(&mut record.evidence, request.owner.as_deref(), request.notes.as_deref());
    })?;
    if let Some(ExampleCall { tool, arguments, .. }) = call {
        gate.audit.note(
            &key,
            Some(&tool),
            "grant",
            "granted",
            &format!("The example call: {arguments}"),
        );
    }
    Ok(())
}

fn check_notes(owner: Option<&str>, notes: Option<&str>, mask: &Mask) -> Result<()> {
    check_text("The owner", owner.unwrap_or_default(), mask).map_err(EvidenceError::invalid)?;
    Ok(check_text("The notes", notes.unwrap_or_default(), mask).map_err(EvidenceError::invalid)?)
}

fn write_notes(evidence: &mut Evidence, owner: Option<&str>, notes: Option<&str>) {
    for (kept, written) in [(&mut evidence.owner, owner), (&mut evidence.notes, notes)] {
        if let Some(written) = written {
            *kept = written.trim().replace("\r\n", "\n");
        }
    }
}
