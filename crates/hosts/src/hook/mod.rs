//! Askfirst's hook among the others in a host's file: finding it, putting it in and taking it out.

mod line;
mod state;

pub(crate) use line::Line;
use serde_json::{Map, Value, json};
pub use state::{Hook, HookState};

use crate::format::{Draft, is_empty};
use crate::hosts::hooks::{Event, HOOKS, Hooks, Launch};
use crate::{Config, Host, HostsError, Result, System};

/// One of Askfirst's hooks in an event's list.
struct Found<'a> {
    index: usize,
    /// Its place in its group, for a host that has groups.
    within: Option<usize>,
    item: &'a Value,
    hook: &'a Value,
    line: Line,
}

impl Found<'_> {
    /// Its item of the list, as it would be without the others in its group.
    fn alone(&self) -> Value {
        let mut item = self.item.clone();
        if self.within.is_some() {
            item[HOOKS] = json!([self.hook]);
        }
        item
    }
}

fn found_in(list: &Value, host: Host) -> Vec<Found<'_>> {
    let mut found = Vec::new();
    for (index, item) in list.as_array().into_iter().flatten().enumerate() {
        let hooks = match item[HOOKS].as_array() {
            Some(group) => group.iter().enumerate().map(|(at, hook)| (Some(at), hook)).collect(),
            None => vec![(None, item)],
        };
        for (within, hook) in hooks {
            found.extend(Line::of(hook, host).map(|line| Found {
                index,
                within,
                item,
                hook,
                line,
            }));
        }
    }
    found
}

/// The line of Askfirst's hook in a file, if it has one for any event.
pub(crate) fn line_in(config: &Config) -> Option<Line> {
    let lists = config.value[HOOKS].as_object()?.values();
    lists.flat_map(|list| found_in(list, config.place.host)).map(|found| found.line).next()
}

/// What each event's list must hold.
fn wanted(hooks: &Hooks, line: &Line, system: System) -> Map<String, Value> {
    let launch = if system == System::Windows { hooks.on_windows } else { Launch::Posix };
    let item = |event: &Event| {
        let mut hook: Map<_, _> = hooks.labels.iter().map(|&(k, v)| (k.into(), v.into())).collect();
        hook.extend(line.keys(launch));
        hook.extend(hooks.timeout.map(|timeout| ("timeout".into(), timeout.into())));
        hook.extend(event.fail_closed.map(|key| (key.into(), true.into())));
        let mut item = Map::from_iter(event.matcher.map(|it| ("matcher".into(), it.into())));
        if hooks.is_grouped {
            item.insert(HOOKS.into(), json!([hook]));
        } else {
            item.extend(hook);
        }
        Value::Object(item)
    };
    let list = |name| hooks.events.iter().filter(|event| event.name == name).map(item).collect();
    hooks.events.iter().map(|event| (event.name.to_owned(), list(event.name))).collect()
}

/// Any other key could keep the hook from stopping a call, so none is allowed.
fn is_whole(config: &Config, hooks: &Hooks, line: &Line, system: System) -> bool {
    let is_there = |(event, items): (&String, &Value)| {
        let found = found_in(&config.value[HOOKS][event], config.place.host);
        found.iter().map(Found::alone).collect::<Value>() == *items
    };
    wanted(hooks, line, system).iter().all(is_there)
        && (hooks.version.is_none() || config.value.get("version").is_some())
}

/// The file with the hook in it once, after those of others.
pub(crate) fn added(config: &Config, hooks: &Hooks, line: &Line, system: System) -> Result<Config> {
    if is_whole(config, hooks, line, system) {
        return Ok(config.clone());
    }
    let (host, table) = (config.place.host, &config.value[HOOKS]);
    let wanted = wanted(hooks, line, system);
    let is_list = |event: &String| table[event].is_array() || table[event].is_null();
    if !(is_empty(table) || table.is_object() && wanted.keys().all(is_list)) {
        let line = config.text.lines().position(|line| line.contains(HOOKS)).unwrap_or(0) + 1;
        let problem = format!(
            "does not have a list for each event under `{HOOKS}`, on line {line}, as {host} \
             expects. Mend it and try again."
        );
        return Err(HostsError::new(&config.place.path, problem));
    }
    let config = config.started(HOOKS)?;
    let mut draft = Draft::new(&[], &config.value);
    remove(&mut draft, host, &Value::Null);
    if let Some(version) = hooks.version.filter(|_| draft.value.get("version").is_none()) {
        draft.set(&[], "version", version);
    }
    if is_empty(&draft.value[HOOKS]) {
        draft.set(&[], HOOKS, wanted);
        return config.changed(draft);
    }
    for (event, items) in wanted {
        if is_empty(&draft.value[HOOKS][&event]) {
            draft.set(&[HOOKS], &event, items);
            continue;
        }
        for item in items.as_array().into_iter().flatten() {
            draft.push(&[HOOKS], &event, item.clone());
        }
    }
    config.changed(draft)
}

/// Takes the hook out of a whole file, with whatever was made only to hold it. `original` is the
/// file before that, or null if it is not known.
pub(crate) fn remove(draft: &mut Draft, host: Host, original: &Value) {
    let table = draft.value[HOOKS].as_object().cloned().unwrap_or_default();
    let mut had_hook = false;
    for (event, list) in &table {
        for Found { index, within, .. } in found_in(list, host).into_iter().rev() {
            had_hook = true;
            let length = |list: &Value| list.as_array().map_or(0, Vec::len);
            let now = &draft.value[HOOKS][event];
            let within = within.filter(|_| length(&now[index][HOOKS]) > 1);
            if within.is_none() && length(now) == 1 {
                draft.clear(&[HOOKS], event, original);
            } else {
                draft.pull(&[HOOKS], event, index, within.map(|at| (HOOKS, at)));
            }
        }
    }
    if !had_hook {
        return;
    }
    if is_empty(&draft.value[HOOKS]) {
        draft.clear(&[], HOOKS, original);
    }
    // Hooks that others have added since need the version.
    let is_as_before = draft.value[HOOKS] == original[HOOKS] || is_empty(&draft.value[HOOKS]);
    let has_version = host.hooks().is_some_and(|hooks| hooks.version.is_some());
    if has_version && is_as_before && original.get("version").is_none() {
        draft.remove(&[], "version");
    }
}
