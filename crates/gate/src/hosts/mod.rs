//! Protects and unprotects hosts' config files, for the commands and the window alike.

mod keys;
mod names;
mod preview;
mod search_path;
pub(crate) mod shim;
mod survey;
mod watch;

use std::collections::BTreeSet;

use askfirst_hosts::{Change, Editor, Machine, Place, Plan, Protect, Scope};
use askfirst_store::profiles;
pub use keys::{Deletion, supply_keys};

use crate::gate::{Face, Gate};
use askfirst_api::{
    ApplyHosts, HostsAction, HostsApplied, HostsPlan, HostsWish, Origin, WrittenFile,
};

fn machine(origin: Option<&Origin>) -> Result<Machine, String> {
    let mut machine = Machine::current().ok_or("This user has no home folder.")?;
    if let Some(origin) = origin {
        let set = |name: &str| Some((name.to_owned(), origin.variable(name)?.to_owned()));
        machine.variables = Machine::variable_names().filter_map(set).collect();
        machine.directory = Some(origin.directory.clone());
        let user = origin.variable(if cfg!(windows) { "USERPROFILE" } else { "HOME" });
        machine.user = user.filter(|user| !user.is_empty()).map_or(machine.user, Into::into);
    }
    Ok(machine)
}

fn chosen(editor: &Editor<'_>, wish: &HostsWish) -> Result<Vec<Place>, String> {
    let host = wish.host.as_ref().map(|id| id.as_str().parse()).transpose();
    let host = host.map_err(|known| format!("There is no such host: {known}."))?;
    let places = match &wish.file {
        Some(file) => editor.machine.place_of(file, host).map(|place| vec![place]),
        None => editor.places_of(host),
    };
    places.map_err(|error| error.to_string())
}

impl Gate {
    fn editor<'a>(&'a self, machine: &'a Machine) -> Editor<'a> {
        Editor { machine, directory: self.home.path().join("hosts"), keys: self }
    }

    fn plan_for(
        &self,
        editor: &Editor<'_>,
        wish: &HostsWish,
    ) -> Result<(Plan, Vec<Place>), String> {
        let places = chosen(editor, wish)?;
        let plan = match wish.action {
            HostsAction::Unprotect => editor.unprotect(&places),
            HostsAction::Protect => {
                let profile =
                    profiles::load(&self.home, &wish.profile).map_err(|e| e.to_string())?;
                let defined = profile.mcp_servers.into_iter().filter(|(_, s)| s.is_defined());
                // An administrator's file is edited only by someone who names it.
                let named = wish.file.iter().filter(|_| places[0].scope == Scope::Managed);
                let options = Protect {
                    shim: shim::of(&self.home, &wish.profile)?,
                    reserved: defined.map(|(name, _)| name).collect(),
                    move_keys: wish.move_keys,
                    confirmed: wish.confirmed.iter().chain(named).cloned().collect(),
                };
                editor.protect(&places, &options)
            }
        };
        Ok((plan.map_err(|error| error.to_string())?, places))
    }

    pub(crate) fn plan_hosts(&self, wish: &HostsWish) -> Result<HostsPlan, String> {
        let machine = machine(wish.origin.as_ref())?;
        let (plan, places) = self.plan_for(&self.editor(&machine), wish)?;
        Ok(preview::of(&plan, &places, wish.action, self))
    }

    /// Plans afresh, so that whatever else a host has written since the preview is kept.
    pub(crate) fn apply_hosts(&self, request: &ApplyHosts) -> Result<HostsApplied, String> {
        let machine = machine(request.wish.origin.as_ref())?;
        let editor = self.editor(&machine);
        let _lock = editor.lock().map_err(|error| error.to_string())?;
        let (plan, _) = self.plan_for(&editor, &request.wish)?;
        if plan.id() != request.plan {
            return Err(
                "A host's servers changed in the meantime, so nothing was written. Look at \
                        the changes again."
                    .to_owned(),
            );
        }
        let mut applied = HostsApplied::default();
        for change in &plan.changes {
            match self.apply_change(&editor, &plan, change, request.wish.action) {
                Ok(written) => applied.written.push(written),
                Err(error) => applied.errors.push(error),
            }
        }
        // An entry that got another name is under the rules of its own from its first start.
        self.state.lock().profiles.values_mut().for_each(|loaded| loaded.doubt());
        self.refresh_profiles();
        self.changed();
        Ok(applied)
    }

    /// A key is stored before it leaves the file, and deleted only after it is back.
    fn apply_change(
        &self,
        editor: &Editor<'_>,
        plan: &Plan,
        change: &Change,
        action: HostsAction,
    ) -> Result<WrittenFile, String> {
        let Place { host, path, .. } = change.before.place.clone();
        let leaving = if action == HostsAction::Protect { &change.keys[..] } else { &[] };
        let profiles: BTreeSet<_> = leaving.iter().map(|key| &key.route.profile).collect();
        let backup = self.all_or_nothing(profiles, &[], || {
            if action == HostsAction::Protect {
                shim::install(&self.home)?;
            }
            leaving.iter().try_for_each(|key| self.keep_key(key))?;
            editor.apply(plan, change).map_err(|error| error.to_string())
        })?;
        if action == HostsAction::Unprotect {
            self.release_keys(editor, &change.keys);
            let reason = format!("{host} no longer goes through Askfirst: {}", path.display());
            self.journal_profile(&Default::default(), "rules", "unprotected", &reason);
        }
        Ok(WrittenFile {
            host: askfirst_api::HostId::new(host.id()),
            host_name: host.to_string(),
            path,
            servers: change.servers.clone(),
            backup,
        })
    }

    /// With no gate running, a command may do to a host's file what any editor could. Taking a key
    /// out of the keyring is more than that.
    pub(crate) fn is_plain_file_edit(&self, request: &ApplyHosts) -> bool {
        let moves_no_key = |plan: HostsPlan| {
            plan.id == request.plan && plan.edits.iter().all(|edit| edit.keys.is_empty())
        };
        self.face == Face::Command && self.plan_hosts(&request.wish).is_ok_and(moves_no_key)
    }

    /// What a held command would do: the end of "A command wants to", and a line for each file.
    pub(crate) fn describe_wish(&self, wish: &HostsWish) -> Result<(String, Vec<String>), String> {
        let what = match wish.action {
            HostsAction::Protect => "protect servers and move their keys into the keyring",
            HostsAction::Unprotect => "let servers run without asking you",
        };
        Ok((what.to_owned(), self.plan_hosts(wish)?.edits.iter().map(preview::summary).collect()))
    }
}
