//! Plans the entries that stand in for extensions, and the switches that go with them.

use serde_json::{Value, json};

use super::{Cover, Locate, Pairing};
use crate::config::EXTENSION_VARIABLE;
use crate::format::{Draft, is_empty};
use crate::hosts::extension::{Provided, StandIn};
use crate::{
    Change, Config, Editor, Extension, Host, Left, Place, Plan, Protect, Result, Scope, Server,
    Shim, State,
};

impl Editor<'_> {
    /// Also brings an entry up to date with its extension, and removes one that has outlived it.
    pub fn protect_extensions(
        &self,
        plan: &mut Plan,
        host: Host,
        options: &Protect,
        locate: Locate<'_>,
    ) {
        if (host.facts().extensions.folders)(self.machine).is_empty() {
            return;
        }
        let extensions = self.machine.extensions(host);
        let configs = self.machine.fixed_places().into_iter();
        for place in configs.filter(|it| it.host == host && it.scope == Scope::User) {
            let outcome = self.drop_orphans(plan, &place, &extensions);
            plan.note_failure(outcome);
        }
        for extension in &extensions {
            let Some(stand_in) = &extension.stand_in else { continue };
            for provided in &extension.servers {
                let outcome = plan.outcome(&stand_in.place(host)).and_then(|config| {
                    let pairing = self.pairing(Some(&config), extension, provided, locate);
                    self.cover(plan, config, (extension, stand_in, provided), pairing, options)
                });
                plan.note_failure(outcome);
            }
        }
    }

    fn drop_orphans(&self, plan: &mut Plan, place: &Place, extensions: &[Extension]) -> Result<()> {
        let before = plan.outcome(place)?;
        let mut draft = Draft::new(&[], &before.value);
        let mut orphans = before.servers();
        orphans.retain(|server| server.is_orphan(extensions));
        for server in &orphans {
            draft.remove(&[place.host.dialect().section], &server.name);
            let warning = "An entry is removed, because the extension that it started is gone.";
            plan.warnings.push((place.path.clone(), warning.to_owned()));
        }
        if draft.is_changed() {
            let after = before.changed(draft)?;
            self.amend(plan, before, after)?;
        }
        Ok(())
    }

    fn cover(
        &self,
        plan: &mut Plan,
        before: Config,
        (extension, stand_in, provided): (&Extension, &StandIn, &Provided),
        Pairing { written, wanted, cover }: Pairing,
        options: &Protect,
    ) -> Result<()> {
        if matches!(cover, Cover::Off | Cover::Entry { is_current: true, .. }) {
            return Ok(());
        }
        let place = before.place.clone();
        let leave = |plan: &mut Plan, reason: String| {
            let server = provided.name.clone();
            plan.left.push(Left { place: place.clone(), server, reason, is_failure: false });
            Ok(())
        };
        let mut entry = match wanted {
            Ok(entry) => entry,
            Err(reason) => return leave(plan, reason),
        };
        entry["env"][EXTENSION_VARIABLE] = extension.id.as_str().into();
        let section = place.host.dialect().section;
        let spare = stand_in.switch.as_ref().map(|_| format!("{} extension", provided.name));
        let mut names = [provided.name.clone()].into_iter().chain(spare);
        let free = names.find(|name| before.value[section].get(name).is_none());
        let Some(name) = written.as_ref().map(|server| server.name.clone()).or(free) else {
            return leave(plan, "another entry has its name".to_owned());
        };
        let shim = match written.map(|server| server.state) {
            Some(State::Protected(route)) => {
                Shim { home: route.home, profile: route.profile, ..options.shim.clone() }
            }
            Some(State::Unprotected | State::Uncoverable(_)) | None => options.shim.clone(),
        };
        let plain = with_entry(&before, &name, entry)?;
        let server = plain.servers().into_iter().find(|server| server.name == name);
        let claim =
            |it: &Server| plan.protected.claim(&shim.profile, &options.reserved, &plain, it);
        let Some(own_name) = server.as_ref().and_then(claim) else {
            return leave(plan, "no name is free for it".to_owned());
        };
        let path = [section.to_owned(), name.clone()];
        let after = plain.changed(plain.entry(&path).wrap(&path, &shim, &own_name, self.keys))?;
        let switch = self.switched(&place, stand_in, &name, false)?;
        plan.protected.remember(&place);
        let has_changed = after.value != before.value;
        if has_changed {
            self.amend(plan, before, after)?.servers.push(name);
        }
        let follows = has_changed.then_some(place.path);
        plan.changes.extend(switch.map(|change| Change { follows, ..change }));
        Ok(())
    }

    /// Switches on the extensions whose entries a plan for unprotecting takes out. With `only_says`
    /// it leaves that to the person.
    pub fn release_extensions(&self, plan: &mut Plan, only_says: bool) {
        let mut released = Vec::new();
        for Change { before, after, .. } in &plan.changes {
            let mut gone = before.servers();
            gone.retain(|it| it.extension().is_some() && after.entry(&it.path).value.is_null());
            released.extend(gone.into_iter().map(|server| (before.place.clone(), server)));
        }
        for (place, server) in released {
            let mut extensions = self.machine.extensions(place.host);
            extensions.retain(|extension| server.extension() == Some(&extension.id));
            let stand_ins = extensions.iter().filter_map(|it| it.stand_in.as_ref());
            for stand_in in stand_ins.filter(|it| it.place(place.host).is_same_file(&place)) {
                match self.switched(&place, stand_in, &server.name, true) {
                    Ok(Some(change)) if only_says => {
                        let warning = format!("It stays off. Switch it on in {}.", place.host);
                        plan.warnings.push((change.before.place.path, warning));
                    }
                    Ok(switch) => {
                        let follows = Some(place.path.clone());
                        plan.changes.extend(switch.map(|change| Change { follows, ..change }));
                    }
                    Err(error) => plan.note_failure(Err(error)),
                }
            }
        }
    }

    /// `None` if the extension has no switch, or it stands so already.
    fn switched(
        &self,
        config: &Place,
        stand_in: &StandIn,
        name: &str,
        is_on: bool,
    ) -> Result<Option<Change>> {
        let Some((path, key)) = &stand_in.switch else { return Ok(None) };
        let before = Config::read(&Place { path: path.clone(), ..config.clone() })?;
        let mut draft = Draft::new(&[], &before.value);
        draft.set(&[], key, is_on);
        if !draft.is_changed() {
            return Ok(None);
        }
        let after = before.changed(draft)?;
        Ok(Some(Change { switched: Some(name.to_owned()), ..Change::new(before, after) }))
    }
}

/// An entry that is there keeps the keys and variables that `entry` does not have.
fn with_entry(config: &Config, name: &str, entry: Value) -> Result<Config> {
    let section = config.place.host.dialect().section;
    let config = config.started(section)?;
    let mut draft = Draft::new(&[], &config.value);
    if is_empty(&config.value[section]) {
        draft.set(&[], section, json!({ name: entry }));
    } else if config.value[section][name].is_null() {
        draft.set(&[section], name, entry);
    } else {
        draft.set(&[section, name], "command", entry["command"].clone());
        draft.set(&[section, name], "args", entry.get("args").cloned().unwrap_or(json!([])));
        if let Some(cwd) = entry.get("cwd") {
            draft.set(&[section, name], "cwd", cwd.clone());
        }
        for (variable, value) in entry["env"].as_object().into_iter().flatten() {
            draft.set(&[section, name, "env"], variable, value.clone());
        }
    }
    config.changed(draft)
}
