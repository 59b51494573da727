//! Creates, edits, reloads and deletes profiles.

use askfirst_api::{
    ApplyEdit, Caller, CreateProfile, DeleteProfile, EditPlan, Page, PlanEdit, ProfileView, Reload,
    RestoreProfile, UndoAdd, WriteProfile,
};
use askfirst_core::names::ProfileName;
use askfirst_store::profiles::edit::{Draft, TEMPLATE};
use askfirst_store::profiles::{self, Backup};

use super::Handler;
use super::access::{Access, Confirm, Window};
use crate::editing::{self, Deletion};
use crate::error::{EditError, Result};
use crate::gate::Gate;
use crate::key::Key;

impl Handler for CreateProfile {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<ProfileName> {
        gate.with_stores(move |gate, stores| {
            let name: ProfileName = self.name.trim().parse()?;
            profiles::create(&stores.home, &name, TEMPLATE)?;
            gate.profiles.refresh_all(stores);
            Ok(name)
        })
        .await
    }
}

impl Handler for WriteProfile {
    fn access(&self) -> Access<Self> {
        // The text is not accepted by being written: the next reading of the file judges it.
        Access::harmless(Window::None)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |_, stores| {
            if profiles::read(&stores.home, &self.profile)? != self.read {
                return Err(EditError::EditedMeanwhile(self.profile).into());
            }
            Ok(Draft::from_text(&stores.home, &self.profile, &self.text)?.save()?)
        })
        .await
    }
}

impl Handler for RestoreProfile {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::None)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| {
            Backup::of_bytes(&stores.home, &self.profile, self.bytes).restore()?;
            gate.profiles.reload(stores);
            Ok(())
        })
        .await
    }
}

impl Handler for PlanEdit {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::Main)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<EditPlan> {
        gate.with_stores(move |gate, stores| {
            editing::preview(gate, stores, &self.profile, &self.edit)
        })
        .await
    }
}

impl Handler for ApplyEdit {
    fn access(&self) -> Access<Self> {
        match self.plan {
            // Without a plan, an edit that widens is refused.
            None => Access::harmless(Window::Main),
            Some(plan) => {
                Access::widening(Window::guarded(plan), |_, _, _| Ok(Confirm::On(Page::Home)))
            }
        }
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        gate.with_stores(move |gate, stores| editing::apply(gate, stores, &self)).await
    }
}

impl Handler for UndoAdd {
    fn access(&self) -> Access<Self> {
        Access::widening(Window::guarded("undo_add"), |Self { server, .. }, _, _| {
            Confirm::command(format!("take back the adding of {server}"), Vec::new())
        })
        .in_profile(&self.profile)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        editing::undo_add(gate, Key { profile: self.profile, server: self.server }).await
    }
}

impl Handler for Reload {
    fn access(&self) -> Access<Self> {
        Access::harmless(Window::None)
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<Vec<ProfileView>> {
        gate.with_stores(move |gate, stores| {
            gate.profiles.reload(stores);
            Ok(gate.profiles.views())
        })
        .await
    }
}

impl Handler for DeleteProfile {
    fn access(&self) -> Access<Self> {
        // It drops blocks, and makes whatever comes next a first listing.
        Access::widening(Window::guarded("delete_profile"), |Self { profile }, _, stores| {
            editing::spare_moved_keys(stores, profile, Deletion::Profile)?;
            let loss = "Its rules, approvals, blocks and secrets would be deleted.";
            Confirm::command(format!("delete the set-up {profile}"), vec![loss.to_owned()])
        })
    }

    async fn handle(self, gate: &Gate, _: Caller) -> Result<()> {
        let name = self.profile.clone();
        gate.with_stores(move |gate, stores| editing::delete_profile(gate, stores, &name)).await?;
        gate.accounts.delete(self.profile, None).await
    }
}
