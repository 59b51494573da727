//! Edits profiles for the person. An edit is planned first, and one that widens access is made
//! only with the id of the plan that was shown.

mod addition;
mod baseline;
mod choice;
mod detail;
mod file;
mod intake;
mod new_server;
mod removal;
mod undo;

pub use addition::Addition;
use askfirst_core::digest::Digest;
use askfirst_core::grant::Revocation;
use askfirst_core::names::{ProfileName, SecretName, ServerName, ToolName};
use askfirst_core::profile::Profile;
use askfirst_core::terms::Terms;
use askfirst_store::StoreError;
use askfirst_store::profiles::edit::{Draft, TEMPLATE};
pub use intake::{Intake, NameTaken};
use serde_json::json;

use crate::gate::Gate;
use crate::state::Key;
use askfirst_api::{ApplyEdit, EditPlan, ProfileEdit, Review, ReviewVerdict};

/// An edit that has not been made yet.
struct Plan {
    name: ProfileName,
    before: Profile,
    draft: Draft,
    /// The ways in which it widens access that a comparison of the files does not tell.
    widens: Vec<String>,
    notes: Vec<String>,
    added: Vec<ServerName>,
    secrets: Vec<(SecretName, String)>,
    /// The definitions that must be acknowledged for the edit to have its result.
    acknowledged: Option<(Key, Vec<Digest>)>,
    /// A tool whose grants must end for the edit to have its result.
    revoke: Option<(Key, ToolName)>,
}

impl Plan {
    fn view(&self) -> Result<EditPlan, String> {
        let mut widens = self.before.widenings(&self.draft.profile().map_err(failed)?);
        widens.extend(self.widens.iter().cloned());
        let definitions = self.acknowledged.as_ref().map(|(_, digests)| digests);
        let id = Digest::of(json!([self.name, self.draft.text(), widens, definitions]).to_string());
        Ok(EditPlan { id, widens, notes: self.notes.clone(), added: self.added.clone() })
    }
}

fn failed(error: StoreError) -> String {
    error.to_string()
}

impl Gate {
    pub(crate) fn create_profile(&self, name: &str) -> Result<ProfileName, String> {
        let name = name.trim().parse::<ProfileName>().map_err(|error| error.to_string())?;
        askfirst_store::profiles::create(&self.home, &name, TEMPLATE).map_err(failed)?;
        self.refresh_profiles();
        Ok(name)
    }

    pub(crate) fn plan_edit(
        &self,
        name: &ProfileName,
        edit: &ProfileEdit,
    ) -> Result<EditPlan, String> {
        self.work_out(name, edit)?.view()
    }

    /// A server of the plan's profile, read afresh.
    fn terms_in(&self, plan: &Plan, server: &ServerName) -> Result<(Key, Terms), String> {
        let key = self.existing(plan.name.clone(), server.clone())?;
        let terms = self.state.lock().terms(&key)?;
        Ok((key, terms))
    }

    pub(crate) fn apply_edit(&self, request: &ApplyEdit) -> Result<(), String> {
        let plan = self.work_out(&request.profile, &request.edit)?;
        let view = plan.view()?;
        match request.plan {
            None if !view.widens.is_empty() => {
                return Err(
                    "Nothing was changed: this would allow more, and needs confirming.".to_owned()
                );
            }
            Some(shown) if shown != view.id => {
                return Err(
                    "Nothing was changed: the profile or the server has changed since. Try again."
                        .to_owned(),
                );
            }
            None | Some(_) => {}
        }
        let key = plan.acknowledged.as_ref().map(|(key, _)| key.clone());
        let secrets = plan.secrets.iter().map(|(name, _)| name.clone()).collect();
        let apply = || {
            self.all_or_nothing([&request.profile], key.as_slice(), || {
                self.carry_out_edit(plan, &view)
            })
        };
        match (&request.edit, view.added.first()) {
            (ProfileEdit::Add(_), Some(server)) => {
                let added = Key { profile: request.profile.clone(), server: server.clone() };
                self.add_undoably(&added, secrets, apply)
            }
            _ => apply(),
        }
    }

    fn carry_out_edit(&self, plan: Plan, view: &EditPlan) -> Result<(), String> {
        for (name, value) in &plan.secrets {
            self.change_secret(&plan.name, name, Some(value))?;
        }
        if !plan.added.is_empty() {
            crate::hosts::shim::install(&self.home)?;
        }
        if plan.draft.profile().map_err(failed)? != plan.before {
            self.save_accepted(&plan.name, &plan.draft)?;
        }
        if !view.widens.is_empty() {
            self.journal_profile(&plan.name, "rules", "accepted", &view.widens.join(" "));
        }
        if let Some((key, tool)) = plan.revoke {
            self.end_grants(&key, &Revocation::Tool(tool))?;
        }
        if let Some((Key { profile, server }, changes)) = plan.acknowledged {
            self.review(Review { profile, server, changes, verdict: ReviewVerdict::Accept })?;
        }
        Ok(())
    }

    fn work_out(&self, name: &ProfileName, edit: &ProfileEdit) -> Result<Plan, String> {
        let draft = self.open_accepted(name)?;
        let mut plan = Plan {
            name: name.clone(),
            before: draft.profile().map_err(failed)?,
            draft,
            widens: Vec::new(),
            notes: Vec::new(),
            added: Vec::new(),
            secrets: Vec::new(),
            acknowledged: None,
            revoke: None,
        };
        match edit {
            ProfileEdit::Mode { mode } => plan.draft.set(&["mode"], &json!(mode)),
            ProfileEdit::Strict { strict } => plan.draft.set(&["strict"], &json!(strict)),
            ProfileEdit::Enabled { server, enabled } => {
                self.known_servers(Some(name), Some(server))?;
                let accepted = self.accepted_profile(name)?;
                let namesakes = plan.before.namesakes(server, &accepted.aliases);
                if let Some((other, _)) = namesakes.iter().find(|(_, it)| *enabled && !it.enabled) {
                    return Err(format!(
                        "{server} stays disabled, as the rules for {other} hold for it too. Enable \
                         {other}."
                    ));
                }
                plan.draft.set_for(server, &["enabled"], &json!(enabled));
            }
            ProfileEdit::Tool { server, tool, choice } => {
                self.choose(&mut plan, server, tool, *choice)?;
            }
            ProfileEdit::Acknowledge { server, tool } => {
                self.acknowledge_visible(&mut plan, server, tool.as_ref())?;
            }
            ProfileEdit::Add(server) => self.add(&mut plan, server)?,
            ProfileEdit::Import { text, only } => self.import(&mut plan, text, only)?,
        }
        Ok(plan)
    }
}
