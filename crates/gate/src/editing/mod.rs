//! Edits profiles for the person. An edit is planned first, and one that widens access is made
//! only with the id of the plan that was shown.

mod addition;
mod baseline;
mod changed_server;
mod choice;
mod intake;
mod new_server;
mod plan;
mod removal;
mod secret;
mod undo;

pub use addition::{add_undoably, undo_add};
use askfirst_api::{ApplyEdit, EditPlan, Origin, ProfileEdit, ReviewVerdict};
use askfirst_core::grant::Revocation;
use askfirst_core::names::{ProfileName, ServerName};
pub use changed_server::{existing_folder, form_of};
pub use intake::Intake;
pub use new_server::launch_line;
use plan::Plan;
pub use removal::{Deletion, check_removable, delete_profile, remove_server, spare_moved_keys};
pub use secret::change_secret;
use serde_json::json;
pub use undo::all_or_nothing;

use crate::error::{EditError, Result};
use crate::gate::Gate;
use crate::host_files::shim;
use crate::key::Key;
use crate::stores::Stores;
use crate::{acknowledge, grants, launch, servers};

pub fn preview(
    gate: &Gate,
    stores: &Stores,
    name: &ProfileName,
    edit: &ProfileEdit,
) -> Result<EditPlan> {
    work_out(gate, stores, name, edit)?.view()
}

pub fn apply(gate: &Gate, stores: &Stores, request: &ApplyEdit) -> Result<()> {
    let plan = work_out(gate, stores, &request.profile, &request.edit)?;
    let view = plan.view()?;
    match request.plan {
        None if !view.widens.is_empty() => return Err(EditError::Unconfirmed.into()),
        Some(shown) if shown != view.id => return Err(EditError::PlanOutdated.into()),
        None | Some(_) => {}
    }
    let acknowledged = plan.acknowledged.iter().map(|(key, _)| key);
    let given = plan.own_secrets.iter().map(|(key, _)| key);
    let keys: Vec<Key> = acknowledged.chain(given).chain(&plan.started).cloned().collect();
    let secrets = plan.secrets.iter().map(|(name, _)| name.clone()).collect();
    let apply = || {
        all_or_nothing(gate, stores, [&request.profile], &keys, || {
            carry_out(gate, stores, plan, &view)
        })
    };
    match (&request.edit, view.added.first()) {
        (ProfileEdit::Add(_), Some(server)) => {
            add_undoably(gate, stores, &Key::new(&request.profile, server), secrets, apply)
        }
        _ => apply(),
    }
}

fn carry_out(gate: &Gate, stores: &Stores, plan: Plan, view: &EditPlan) -> Result<()> {
    for (name, value) in &plan.secrets {
        change_secret(gate, stores, &plan.name, name, Some(value))?;
    }
    if !plan.added.is_empty() {
        shim::install(&gate.home)?;
    }
    if plan.draft.profile()? != plan.before {
        gate.profiles.save_draft(stores, &plan.name, &plan.draft)?;
    }
    if !view.widens.is_empty() {
        gate.audit.note_profile(&plan.name, "rules", "accepted", &view.widens.join(" "));
    }
    for (key, names) in plan.own_secrets {
        gate.records.update(stores, &key, |record| record.secrets.extend(names))?;
    }
    // A line that cannot be worked out, for lack of a variable, asks when a host starts it.
    if let Some(key) = plan.started
        && let Ok(resolved) = launch::resolve(gate, stores, &key.connect(Origin::here()))
    {
        gate.records.update(stores, &key, |record| record.accept_launch(&resolved.launch))?;
    }
    if let Some((key, tool)) = plan.revoke {
        grants::end(gate, stores, &key, &Revocation::Tool(tool))?;
    }
    if let Some((key, definitions)) = plan.acknowledged {
        acknowledge::by_id(gate, stores, &key, &definitions, ReviewVerdict::Accept)?;
    }
    Ok(())
}

fn work_out(gate: &Gate, stores: &Stores, name: &ProfileName, edit: &ProfileEdit) -> Result<Plan> {
    let mut plan = Plan::new(name, gate.profiles.open_draft(stores, name)?)?;
    let terms_of = |server: &ServerName| -> Result<_> {
        let key = servers::existing(gate, stores, name, server)?;
        Ok((gate.terms.of(&key)?, key))
    };
    match edit {
        ProfileEdit::Mode { mode } => plan.draft.set(&["mode"], &json!(mode)),
        ProfileEdit::Strict { strict } => plan.draft.set(&["strict"], &json!(strict)),
        ProfileEdit::Enabled { server, enabled } => {
            servers::find(gate, stores, Some(name), Some(server))?;
            let accepted = gate.profiles.get(stores, name)?;
            let namesakes = plan.before.namesakes(server, &accepted.aliases);
            if let Some((other, _)) = namesakes.iter().find(|(_, it)| *enabled && !it.enabled) {
                let (server, other) = (server.clone(), ServerName::clone(other));
                return Err(EditError::NamesakeDisabled { server, other }.into());
            }
            plan.draft.set_for(server, &["enabled"], &json!(enabled));
        }
        ProfileEdit::Tool { server, tool, choice } => {
            let (terms, key) = terms_of(server)?;
            choice::choose(&mut plan, key, &terms, tool, *choice)?;
        }
        ProfileEdit::Acknowledge { server, tool } => {
            let (terms, key) = terms_of(server)?;
            baseline::acknowledge_visible(&mut plan, key, &terms, tool.as_ref());
        }
        ProfileEdit::Add(server) => new_server::add(stores, &mut plan, server)?,
        ProfileEdit::Change(server) => changed_server::change(stores, &mut plan, server)?,
        ProfileEdit::Confine { server, folder } => {
            servers::find(gate, stores, Some(name), Some(server))?;
            changed_server::confine(&mut plan, server, folder.as_deref())?;
        }
        ProfileEdit::Import { text, only } => new_server::import(stores, &mut plan, text, only)?,
    }
    Ok(plan)
}
