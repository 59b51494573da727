//! Plans taking the shim out of every entry in some files, and the hook out of them too; or the shim
//! out of one server's entries alone.

use askfirst_core::names::{ProfileName, ServerName};
use serde_json::Value;

use crate::backups::{Backups, Pair};
use crate::format::{Draft, is_empty, lines};
use crate::protected::Protected;
use crate::{Change, Config, Editor, Key, Place, Plan, Result, Route, Server, State, hook, keys};

#[derive(Clone, Copy)]
pub enum Extent<'a> {
    Everything,
    Server(&'a ProfileName, &'a ServerName),
}

impl Extent<'_> {
    fn has(self, route: &Route) -> bool {
        match self {
            Self::Everything => true,
            Self::Server(profile, name) => (&route.profile, &route.name) == (profile, name),
        }
    }

    fn is_whole(self) -> bool {
        matches!(self, Self::Everything)
    }
}

impl Editor<'_> {
    pub fn unprotect(&self, places: &[Place], extent: Extent<'_>) -> Result<Plan> {
        let mut plan = Plan::new(Protected::load(&self.directory)?);
        for place in places {
            let planned =
                Config::read(place).and_then(|read| self.unprotect_file(&mut plan, read, extent));
            plan.errors.extend(planned.err());
        }
        Ok(plan)
    }

    fn unprotect_file(&self, plan: &mut Plan, before: Config, extent: Extent<'_>) -> Result<()> {
        let (mut keys, mut staying) = (Vec::new(), Vec::new());
        for server in before.servers() {
            let State::Protected(route) = &server.state else { continue };
            if !extent.has(route) {
                staying.push(server.path);
                continue;
            }
            if !extent.is_whole() && server.extension().is_some() {
                let reason = "it stands in for an extension; unprotect the whole of its AI app";
                plan.leave(&before, &server.path, reason, true);
                staying.push(server.path);
                continue;
            }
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
        let backups = Backups::new(&self.directory, &before.place);
        let pair = backups.pair();
        let (plain, failed) = restored(&before, pair.as_ref(), &staying, extent)?;
        let (after, unfilled) = plain.edited(&keys::revealing(&plain, &keys))?;
        if !unfilled.is_empty() {
            plan.settle(&before, &before, &unfilled);
            return Ok(());
        }
        let servers = plan.settle(&before, &after, &failed);
        if after.value == before.value {
            return Ok(());
        }
        // With the backups gone, a file for hooks that holds nothing else is taken for Askfirst's.
        let was_made = backups.was_missing() || (pair.is_none() && before.place.is_for_hooks());
        let is_blank = after.text.chars().all(|c| c.is_whitespace() || "{}".contains(c));
        let removes = was_made && is_blank && !before.place.path.is_symlink();
        let shown = if removes { String::new() } else { plain.text };
        let pair = pair.filter(|_| !extent.is_whole() || !staying.is_empty() || !failed.is_empty());
        let change = Change::new(before, after);
        plan.changes.push(Change { servers, keys, removes, shown, pair, ..change });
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

/// The config with no entry wrapped but those `staying`, and no hook if the extent is everything; and
/// the entries that could not be edited.
///
/// The entries decide what the file has to say. The backups only supply its old spelling, and are
/// used when merging them with the edits made since says the same.
pub(crate) fn restored(
    config: &Config,
    pair: Option<&Pair>,
    staying: &[Vec<String>],
    extent: Extent<'_>,
) -> Result<(Config, Vec<Vec<String>>)> {
    let unwrap = |server: Server| {
        let path = &server.path;
        let earlier =
            pair.map(|p| (p.unprotected.entry(path).value, p.protected.entry(path).value));
        let earlier = earlier.filter(|(original, _)| original.is_object());
        config.entry(path).unwrap(path, earlier).filter(|_| !staying.contains(path))
    };
    let drafts: Vec<_> = config.servers().into_iter().filter_map(unwrap).collect();
    if !extent.is_whole() {
        return config.edited(&drafts);
    }
    let mut meant = config.value.clone();
    for draft in &drafts {
        draft.put_into(&mut meant);
    }
    let original = pair.map_or(&Value::Null, |pair| &pair.unprotected.value);
    let meant = without_additions(config, &meant, original, staying).value;
    let merged = pair
        .filter(|_| meant != config.value)
        .and_then(|pair| lines::merge(&pair.protected.text, &config.text, &pair.unprotected.text))
        .and_then(|text| config.with_text(text).ok())
        .filter(|merged| merged.value == meant || (merged.value.is_null() && is_empty(&meant)));
    if let Some(merged) = merged {
        return Ok((merged, Vec::new()));
    }
    let (unwrapped, failed) = config.edited(&drafts)?;
    let draft = without_additions(config, &unwrapped.value, original, staying);
    Ok((unwrapped.changed(draft)?, failed))
}

/// Takes out of a whole file the hook, and the entries that stand in for extensions.
fn without_additions(
    config: &Config,
    file: &Value,
    original: &Value,
    staying: &[Vec<String>],
) -> Draft {
    let (host, mut draft) = (config.place.host, Draft::new(&[], file));
    let section = host.dialect().section;
    for server in config.servers().iter().filter(|it| it.extension().is_some()) {
        if server.path == [section, &server.name] && !staying.contains(&server.path) {
            draft.remove(&[section], &server.name);
        }
    }
    if draft.is_changed() && is_empty(&draft.value[section]) {
        draft.clear(&[], section, original);
    }
    hook::remove(&mut draft, host, original);
    draft
}
