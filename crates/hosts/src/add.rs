//! Plans giving a host an entry for a server that a profile defines, and taking that entry out.

use askfirst_core::names::ServerName;
use serde_json::json;

use crate::backups::Backups;
use crate::entry::Entry;
use crate::format::Draft;
use crate::protected::Protected;
use crate::{Change, Config, Editor, Host, Place, Plan, Result, Scope, Server, Shim, State};

impl Editor<'_> {
    /// The entry goes into the user's own config, which is made if the host has none yet.
    pub fn add(&self, host: Host, shim: &Shim, name: &ServerName) -> Result<Plan> {
        let mut plan = Plan::new(Protected::load(&self.directory)?);
        let Some(place) = self.own_config(host) else { return Ok(plan) };
        let before = Config::read_or_empty(&place)?;
        let is_named = |server: &Server| server.project.is_none() && server.name == name.as_str();
        if let Some(taken) = before.servers().into_iter().find(is_named) {
            if !reaches(&taken, shim, name) {
                plan.leave(&before, &taken.path, "it has another server of that name", true);
            }
            return Ok(plan);
        }
        let dialect = host.dialect();
        let start = before.started(dialect.section)?;
        let mut draft = Draft::new(&[], &start.value);
        let entry = Entry::for_defined(host, shim, name);
        if start.value[dialect.section].is_object() {
            draft.set(&[dialect.section], name.as_str(), entry);
        } else {
            draft.set(&[], dialect.section, json!({ name.as_str(): entry }));
        }
        let after = start.changed(draft)?;
        plan.changes.push(self.change(before, after, name));
        Ok(plan)
    }

    pub fn take_out(&self, places: &[Place], shim: &Shim, name: &ServerName) -> Result<Plan> {
        let mut plan = Plan::new(Protected::load(&self.directory)?);
        for before in places.iter().flat_map(Config::read) {
            let mut draft = Draft::new(&[], &before.value);
            for server in before.servers().iter().filter(|server| reaches(server, shim, name)) {
                let table = server.path.iter().map(String::as_str).take(server.path.len() - 1);
                draft.remove(&table.collect::<Vec<_>>(), &server.name);
            }
            if draft.is_changed() {
                let after = before.changed(draft)?;
                plan.changes.push(self.change(before, after, name));
            }
        }
        Ok(plan)
    }

    /// The first of the host's files that exists, or whose folder does, or else the usual one.
    fn own_config(&self, host: Host) -> Option<Place> {
        let mut places = self.machine.fixed_places();
        places.retain(|place| place.host == host && place.scope == Scope::User);
        let has_folder = |place: &Place| place.path.parent().is_some_and(|folder| folder.is_dir());
        places.into_iter().min_by_key(|place| (!place.path.exists(), !has_folder(place)))
    }

    fn change(&self, before: Config, after: Config, name: &ServerName) -> Change {
        Change {
            // To the backups this is an edit made since, which unprotecting keeps.
            pair: Backups::new(&self.directory, &before.place).pair(),
            servers: vec![name.to_string()],
            ..Change::new(before, after)
        }
    }
}

fn reaches(server: &Server, shim: &Shim, name: &ServerName) -> bool {
    let State::Protected(route) = &server.state else { return false };
    route.is_defined()
        && (&route.home, &route.profile, &route.name) == (&shim.home, &shim.profile, name)
}
