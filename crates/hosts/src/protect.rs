//! Plans putting the shim in front of every server in some files.

use std::collections::BTreeSet;
use std::path::PathBuf;

use askfirst_core::names::ServerName;
use askfirst_core::profile::is_alike;

use crate::backups::{Backups, Pair};
use crate::format::Draft;
use crate::protected::Protected;
use crate::{
    Change, Config, Editor, Key, Place, Plan, Result, Scope, Shim, State, git, keys, unprotect,
};

pub struct Protect {
    pub shim: Shim,
    /// The servers that the profile defines, whose names no wrapped server may take.
    pub reserved: BTreeSet<ServerName>,
    pub move_keys: bool,
    /// The files to edit even though they are shared with teammates or other users.
    pub confirmed: Vec<PathBuf>,
}

impl Editor<'_> {
    pub fn protect(&self, places: &[Place], options: &Protect) -> Result<Plan> {
        let mut plan = Plan::new(Protected::load(&self.directory)?);
        for place in self.machine.places(None, &[&plan.protected.places, places].concat()) {
            if let Ok(config) = Config::read(&place) {
                plan.protected.learn(&config);
            }
        }
        for place in places {
            let planned =
                Config::read(place).and_then(|c| self.protect_file(&mut plan, c, options));
            plan.errors.extend(planned.err());
        }
        Ok(plan)
    }

    fn protect_file(&self, plan: &mut Plan, before: Config, options: &Protect) -> Result<()> {
        let place = &before.place;
        plan.warnings.extend(before.warnings().into_iter().map(|w| (place.path.clone(), w)));
        let mut protected = plan.protected.clone();
        let drafts = self.wrapping(plan, &mut protected, &before, options);
        let (wrapped, failed) = before.edited(&drafts)?;
        let keys = self.keys_to_move(&mut protected, &wrapped, options);
        let conceal = |config: &Config| config.edited(&keys::concealing(config, &keys));
        let (after, unmoved) = conceal(&wrapped)?;
        let servers = plan.settle(&before, &after, &[failed, unmoved].concat());
        if servers.is_empty() {
            return Ok(());
        }
        if !options.confirmed.contains(&place.path) {
            if place.scope == Scope::Managed {
                for draft in &drafts {
                    plan.leave(&before, &draft.path, "an administrator manages this file", false);
                }
                return Ok(());
            }
            if place.scope != Scope::User && git::is_tracked(&place.path) {
                plan.tracked.push(place.clone());
                return Ok(());
            }
        }
        protected.remember(place);
        plan.protected = protected;
        let earlier = Backups::new(&self.directory, place).pair();
        let unprotected =
            unprotect::restored(&before, earlier.as_ref(), &[], unprotect::Extent::Everything)?.0;
        let pair = Pair { unprotected: conceal(&unprotected)?.0, protected: after.clone() };
        let previous = conceal(&before)?.0;
        let change = Change::new(before, after);
        plan.changes.push(Change { servers, keys, previous, pair: Some(pair), ..change });
        Ok(())
    }

    fn wrapping(
        &self,
        plan: &mut Plan,
        protected: &mut Protected,
        config: &Config,
        Protect { shim, reserved, .. }: &Protect,
    ) -> Vec<Draft> {
        let mut drafts = Vec::new();
        for server in config.servers() {
            let entry = config.entry(&server.path);
            match &server.state {
                State::Uncoverable(reason) => plan.leave(config, &server.path, reason, false),
                State::Unprotected => {
                    match protected.claim(&shim.profile, reserved, config, &server) {
                        Some(name) => drafts.push(entry.wrap(&server.path, shim, &name, self.keys)),
                        None => plan.leave(config, &server.path, "no name is free for it", true),
                    }
                }
                State::Protected(route) => drafts.extend(entry.mend(&server.path, route, shim)),
            }
        }
        drafts
    }

    fn keys_to_move(
        &self,
        protected: &mut Protected,
        config: &Config,
        options: &Protect,
    ) -> Vec<Key> {
        let mut keys = Vec::new();
        for server in config.servers().into_iter().filter(|_| options.move_keys) {
            let State::Protected(route) = &server.state else { continue };
            let is_its_name = |defined| is_alike(defined, &route.name);
            if route.home != options.shim.home || options.reserved.iter().any(is_its_name) {
                continue;
            }
            for (variable, value) in server.plain_keys(self.keys).cloned() {
                let is_anothers = protected.is_shared(&route.profile, &route.name)
                    && self.keys.kept(route, &variable).is_ok_and(|kept| kept != value);
                if !is_anothers {
                    protected.set_has_keys(&route.profile, &route.name, true);
                    keys.push(Key {
                        route: route.clone(),
                        variable,
                        value,
                        path: server.path.clone(),
                    });
                }
            }
        }
        keys
    }
}
