//! Plans taking the shim out of every entry in some files.

use crate::backups::{Backups, Pair};
use crate::format::lines;
use crate::protected::Protected;
use crate::{Change, Config, Editor, Key, Place, Plan, Result, Route, Server, State, keys};

impl Editor<'_> {
    pub fn unprotect(&self, places: &[Place]) -> Result<Plan> {
        let mut plan = Plan::new(Protected::load(&self.directory)?);
        for place in places {
            let planned = Config::read(place).and_then(|c| self.unprotect_file(&mut plan, c));
            plan.errors.extend(planned.err());
        }
        Ok(plan)
    }

    fn unprotect_file(&self, plan: &mut Plan, before: Config) -> Result<()> {
        let (mut keys, mut staying) = (Vec::new(), Vec::new());
        for server in before.servers() {
            let State::Protected(route) = &server.state else { continue };
            if before.entry(&server.path).unwrap(&server.path, None).is_none() {
                let reason = "only Askfirst knows how to reach it; remove its entry by hand";
                plan.leave(&before, &server.path, reason, false);
                continue;
            }
            match self.kept_keys(&server, route) {
                Ok(kept) => keys.extend(kept),
                Err(cause) => {
                    let reason = format!("it would not work without its key: {cause}");
                    plan.leave(&before, &server.path, &reason, true);
                    staying.push(server.path);
                }
            }
        }
        let pair = Backups::new(&self.directory, &before.place).pair();
        let (plain, failed) = restored(&before, pair.as_ref(), &staying)?;
        let (after, unfilled) = plain.edited(&keys::revealing(&plain, &keys))?;
        if !unfilled.is_empty() {
            plan.settle(&before, &before, &unfilled);
            return Ok(());
        }
        let servers = plan.settle(&before, &after, &failed);
        if !servers.is_empty() {
            let pair = pair.filter(|_| !staying.is_empty() || !failed.is_empty());
            plan.changes.push(Change {
                previous: before.clone(),
                shown: plain.text,
                before,
                after,
                servers,
                keys,
                pair,
            });
        }
        Ok(())
    }

    fn kept_keys(&self, server: &Server, route: &Route) -> Result<Vec<Key>, String> {
        let fetch = |variable: &str| {
            let (route, path) = (route.clone(), server.path.clone());
            let value = self.keys.kept(&route, variable)?;
            Ok(Key { route, variable: variable.to_owned(), value, path })
        };
        server.kept_keys().map(fetch).collect()
    }
}

/// The config with no entry wrapped but those `staying`, and the entries that could not be edited.
///
/// The entries decide what the file has to say. The backups only supply its old spelling, and are
/// used when merging them with the edits made since says the same.
pub(crate) fn restored(
    config: &Config,
    pair: Option<&Pair>,
    staying: &[Vec<String>],
) -> Result<(Config, Vec<Vec<String>>)> {
    let unwrap = |server: Server| {
        let path = &server.path;
        let earlier =
            pair.map(|p| (p.unprotected.entry(path).value, p.protected.entry(path).value));
        let earlier = earlier.filter(|(original, _)| original.is_object());
        config.entry(path).unwrap(path, earlier).filter(|_| !staying.contains(path))
    };
    let drafts: Vec<_> = config.servers().into_iter().filter_map(unwrap).collect();
    let mut meant = config.value.clone();
    for draft in &drafts {
        draft.put_into(&mut meant);
    }
    let merged = pair
        .filter(|_| !drafts.is_empty())
        .and_then(|pair| lines::merge(&pair.protected.text, &config.text, &pair.unprotected.text))
        .and_then(|text| config.with_text(text).ok());
    match merged {
        Some(merged) if merged.value == meant => Ok((merged, Vec::new())),
        Some(_) | None => config.edited(&drafts),
    }
}
